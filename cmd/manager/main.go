// Command manager is the operator. It links no engine and no database driver.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"time"
	_ "time/tzdata" // A design's time zone must not depend on the image having the database.

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"

	"coal.dev/coal/controllers"
)

func main() {
	var (
		manager = ctrl.Options{LeaderElectionID: "manager.etl.coal.dev", LeaderElectionReleaseOnCancel: true}
		options controllers.Options
	)
	flag.StringVar(&options.RunnerImage, "runner-image", "coal-runner:dev", "the image of Jobs on DuckDB")
	flag.StringVar(&options.KettleImage, "kettle-image", "coal-runner-kettle:dev", "the image of Jobs on Kettle")
	flag.DurationVar(&options.SettleTime, "settle-time", 2*time.Second,
		"how long a design and its requirements must stay unchanged before they are consolidated")
	flag.IntVar(&options.History, "history", 3, "how many finished Jobs to keep for each design, with their revisions")
	flag.IntVar(&options.JobRetries, "job-retries", 3, "how often a Job tries again after a run fails as a whole")
	flag.BoolVar(&manager.LeaderElection, "leader-elect", false, "act only while holding the lease")
	flag.StringVar(&manager.Metrics.BindAddress, "metrics-bind-address", "0", "where to serve metrics; 0 for nowhere")
	flag.StringVar(&manager.HealthProbeBindAddress, "health-probe-bind-address", "0",
		"where to serve /healthz and /readyz; 0 for nowhere")
	flag.Parse()
	logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, nil))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)

	if err := run(manager, options); err != nil {
		fmt.Fprintln(os.Stderr, "manager:", err)
		os.Exit(1)
	}
}

func run(managerOptions ctrl.Options, options controllers.Options) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("find the API server: %w", err)
	}
	ctx := ctrl.SetupSignalHandler()
	manager, err := controllers.NewManager(ctx, config, managerOptions, options)
	if err != nil {
		return err
	}
	err = errors.Join(manager.AddHealthzCheck("ping", healthz.Ping), manager.AddReadyzCheck("ping", healthz.Ping))
	if err != nil {
		return err
	}
	return manager.Start(ctx)
}
