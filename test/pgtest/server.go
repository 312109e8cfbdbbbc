// Package pgtest starts a throwaway PostgreSQL server on the loopback address, for tests and the demo.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// Server is a running PostgreSQL with the encoding UTF8, the locale C.UTF-8 and the time zone UTC.
type Server struct {
	// URI reaches the database postgres as the superuser postgres, who needs no password.
	URI string

	cluster   *cluster
	port      int
	process   *process
	databases atomic.Int64
}

// Start makes a database cluster in a temporary folder and serves it. The context bounds only the start.
//
// The server's programs come from $COAL_POSTGRES_BIN, then from PATH, then from /usr/lib/postgresql/*/bin.
func Start(ctx context.Context) (*Server, error) {
	cluster, err := newCluster(ctx)
	if err != nil {
		return nil, err
	}
	server := &Server{cluster: cluster}
	// Another process can take a free port before PostgreSQL binds it.
	for range 3 {
		if err = server.serve(ctx); err == nil {
			return server, nil
		}
	}
	return nil, errors.Join(err, os.RemoveAll(cluster.home))
}

// Stop ends the server and removes its files. It may be called more than once.
func (s *Server) Stop() {
	s.process.stop(syscall.SIGQUIT)
	_ = os.RemoveAll(s.cluster.home) // What remains is in the temporary folder.
}

// NewDatabase creates an empty database and returns its URI.
func (s *Server) NewDatabase(ctx context.Context) (string, error) {
	conn, err := pgx.Connect(ctx, s.URI)
	if err != nil {
		return "", err
	}
	defer func() { _ = conn.Close(ctx) }()
	name := fmt.Sprintf("test%d", s.databases.Add(1))
	if _, err := conn.Exec(ctx, "create database "+name); err != nil {
		return "", err
	}
	return s.uriOf(name), nil
}

func (s *Server) uriOf(database string) string {
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/%s?sslmode=disable", s.port, database)
}

func (s *Server) serve(ctx context.Context) (err error) {
	if s.port, err = freePort(ctx); err != nil {
		return err
	}
	s.URI = s.uriOf("postgres")
	log, err := os.Create(filepath.Join(s.cluster.home, "log"))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()

	command := s.cluster.command(context.WithoutCancel(ctx), "postgres", "-p", strconv.Itoa(s.port),
		"-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories=", "-c", "timezone=UTC",
		"-c", "fsync=off", "-c", "synchronous_commit=off", "-c", "full_page_writes=off", "-c", "jit=off",
		"-c", "max_connections=200")
	command.Stdout, command.Stderr = log, log
	if s.process, err = startProcess(command); err != nil {
		return err
	}
	if err := s.awaitReady(ctx); err != nil {
		s.process.stop(syscall.SIGQUIT)
		said, _ := os.ReadFile(log.Name())
		return fmt.Errorf("start PostgreSQL: %w\n%s", err, said)
	}
	return nil
}

// awaitReady reads the status line of postmaster.pid, as pg_ctl does: whatever answers on the port may not be ours.
func (s *Server) awaitReady(ctx context.Context) error {
	for {
		status, _ := os.ReadFile(filepath.Join(s.cluster.data(), "postmaster.pid"))
		if strings.Contains(string(status), "\nready") {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.process.exited:
			return errors.New("the server exited")
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func freePort(ctx context.Context) (int, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
