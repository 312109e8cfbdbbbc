package runner

import (
	"fmt"
	"os"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/runner/attempt"
	"coal.dev/coal/internal/runner/duckdb"
	"coal.dev/coal/internal/runner/kettle"
)

var executors = map[v1alpha1.Engine]func() attempt.Executor{
	v1alpha1.EngineDuckDB: duckdb.New,
	v1alpha1.EngineKettle: func() attempt.Executor { return kettle.New(os.Getenv("PDI_HOME")) },
}

func newExecutor(engine string) (attempt.Executor, error) {
	create, ok := executors[v1alpha1.Engine(engine)]
	if !ok {
		return nil, fmt.Errorf("this release of coal cannot run the engine %s", engine)
	}
	return create(), nil
}
