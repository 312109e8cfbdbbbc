// Package kettle runs the files that the Kettle engine generates, through Kettle's own kitchen.sh.
package kettle

import (
	"context"
	"errors"

	"coal.dev/coal/internal/runner/attempt"
)

// New returns an executor for the Kettle that is installed in pdiHome.
func New(pdiHome string) attempt.Executor { return executor{home: pdiHome} }

type executor struct{ home string }

func (executor) Close() error { return nil }

func (executor) Execute(context.Context, attempt.Attempt) (attempt.Result, error) {
	return attempt.Result{}, errors.New("the Kettle engine does not write any steps yet")
}
