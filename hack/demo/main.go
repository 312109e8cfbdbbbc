// Command demo takes the paper's five requirements through the operator. Run it with make demo.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/cluster"
	"coal.dev/coal/test/pgtest"
	"coal.dev/coal/test/tpch"
)

// folder keeps the logs and the last revision's files, to look at afterwards.
const folder = ".demo"

func main() {
	scale := flag.Float64("scale", 0.01, "the TPC-H scale factor")
	flag.Parse()
	log.SetLogger(logr.Discard())
	// SIGPIPE too, so that a closed pipe does not leave the servers running.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	err := run(ctx, *scale)
	stop()
	if err != nil {
		fmt.Fprintf(os.Stderr, "demo: %v\nThe logs are in %s/.\n", err, folder)
		os.Exit(1)
	}
	fmt.Printf("\nEverything has stopped. The logs and the last revision's files are in %s/.\n", folder)
}

func run(ctx context.Context, scale float64) (err error) {
	d := &demo{engine: v1alpha1.EngineDuckDB}
	if os.Getenv("PDI_HOME") == "" {
		fmt.Println("Engine: DuckDB (set PDI_HOME to use Kettle)")
	} else {
		d.engine = v1alpha1.EngineKettle
		fmt.Println("Engine: Kettle, in", os.Getenv("PDI_HOME"))
	}

	fmt.Printf("Starting PostgreSQL with TPC-H at scale %g\n", scale)
	postgres, err := pgtest.Start(ctx)
	if err != nil {
		return err
	}
	defer postgres.Stop()
	d.database = postgres.URI
	if err := tpch.Load(ctx, d.database, scale); err != nil {
		return err
	}

	fmt.Println("Starting etcd, the API server, the Job controller and the operator")
	if d.cluster, err = startCluster(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.cluster.Stop()) }()
	return d.show(ctx)
}

func startCluster(ctx context.Context) (*cluster.Cluster, error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700)); err != nil {
		return nil, err
	}
	return cluster.Start(ctx, cluster.Options{
		Config: filepath.Join(root, "config"), Programs: filepath.Join(root, "bin"), Folder: filepath.Join(root, folder),
		ManagerFlags: []string{"--settle-time=200ms", "--job-retries=0"},
	})
}
