package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// cluster is an initialized data folder, with the programs and the account that serve it.
type cluster struct {
	programs string
	home     string
	// account is nil unless this process is root, as whom PostgreSQL refuses to run.
	account *syscall.Credential
}

func newCluster(ctx context.Context) (*cluster, error) {
	programs, err := findPrograms()
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", "coal-postgres-")
	if err != nil {
		return nil, err
	}
	c := &cluster{programs: programs, home: home}
	if err := c.initialize(ctx); err != nil {
		return nil, errors.Join(err, os.RemoveAll(home))
	}
	return c, nil
}

func (c *cluster) initialize(ctx context.Context) error {
	if os.Geteuid() == 0 {
		c.account = unprivilegedAccount()
		if err := os.Chown(c.home, int(c.account.Uid), int(c.account.Gid)); err != nil {
			return err
		}
	}
	initdb := c.command(ctx, "initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
	said, err := initdb.CombinedOutput()
	if errors.Is(err, os.ErrPermission) && c.account != nil {
		return fmt.Errorf("%w: PostgreSQL cannot run as root, so other users must be able to reach %s and %s",
			err, c.programs, c.home)
	}
	if err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, said)
	}
	return nil
}

func (c *cluster) data() string { return filepath.Join(c.home, "data") }

func (c *cluster) command(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, filepath.Join(c.programs, program), append(arguments, "-D", c.data())...)
	command.Dir = c.home
	// In a group of its own, the server outlasts a Ctrl-C for as long as its clients need to clean up.
	command.SysProcAttr = &syscall.SysProcAttr{Credential: c.account, Setpgid: true}
	return command
}

func findPrograms() (string, error) {
	if folder := os.Getenv("COAL_POSTGRES_BIN"); folder != "" {
		return filepath.Abs(folder)
	}
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
		return filepath.Dir(initdb), err
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", errors.New("found no PostgreSQL server: install one, or set COAL_POSTGRES_BIN to the folder of initdb")
}

func unprivilegedAccount() *syscall.Credential {
	for _, name := range []string{"postgres", "nobody"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
		if uidErr == nil && gidErr == nil {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		}
	}
	const nobody = 65534
	return &syscall.Credential{Uid: nobody, Gid: nobody}
}
