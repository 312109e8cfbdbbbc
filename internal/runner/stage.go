package runner

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/runner/attempt"
	"coal.dev/coal/internal/runner/warehouse"
)

func (r *run) stageMerged(ctx context.Context, names []string) (setback, error) {
	work := r.remaining().Work(names)
	files, failures := r.storedFiles(names), []attempt.Failure(nil)
	if files == nil {
		files, failures = r.generate(work)
	}
	if failures == nil {
		var err error
		if failures, err = r.try(ctx, work, files); err != nil {
			return setback{}, err
		}
	}
	unfinished := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return r.outcomes[name].staged != nil })
	if len(unfinished) == 0 {
		return setback{}, nil
	}
	if len(names) == 1 && r.isOwnFlow(names[0], files) {
		r.blame(names[0], failures)
		return setback{}, nil
	}
	r.logf("%s did not finish, and will be run again: %s", describe(unfinished), causes(failures))
	return setback{unfinished: unfinished, fed: fedByFailures(work.Plan, failures)}, nil
}

func (r *run) stageAlone(ctx context.Context, name string) (err error) {
	work := r.remaining().WorkAlone(name)
	files, failures := r.generate(work)
	if failures == nil {
		if failures, err = r.try(ctx, work, files); err != nil {
			return err
		}
	}
	if r.outcomes[name].staged == nil {
		r.blame(name, failures)
	}
	return nil
}

func (r *run) blame(name string, failures []attempt.Failure) {
	r.outcomes[name].Message = causes(failures)
}

// storedFiles returns the revision's own files, if they are for these requirements.
func (r *run) storedFiles(names []string) map[string][]byte {
	if len(names) < len(r.design.Loading()) || len(r.options.Stored) == 0 {
		return nil
	}
	return r.options.Stored
}

func (r *run) generate(work engine.Work) (map[string][]byte, []attempt.Failure) {
	files, err := r.design.Engine().Generate(work)
	if err != nil {
		return nil, []attempt.Failure{{Message: oneLine(err)}}
	}
	return files, nil
}

// isOwnFlow reports whether running a requirement alone would execute the same files again.
func (r *run) isOwnFlow(name string, files map[string][]byte) bool {
	own, failures := r.generate(r.remaining().WorkAlone(name))
	return failures == nil && maps.EqualFunc(own, files, slices.Equal)
}

// try makes one attempt, and records the requirements that it staged.
func (r *run) try(ctx context.Context, work engine.Work, files map[string][]byte) ([]attempt.Failure, error) {
	next := attempt.Attempt{Work: work, Files: files, At: r.options.At, Log: r.options.Log}
	if failures := r.prepare(ctx, &next); len(failures) > 0 {
		return failures, ctx.Err()
	}
	var err error
	if next.Scratch, err = os.MkdirTemp("", "coal-"); err != nil {
		return nil, fmt.Errorf("create a scratch folder: %w", err)
	}
	defer func() { r.warn("remove the scratch folder", os.RemoveAll(next.Scratch)) }()

	loads := work.Plan.Loads()
	r.logf("running %s on %s", describe(requirementsOf(loads)), r.design.Engine().Name())
	started := time.Now()
	result, err := r.executor.Execute(ctx, next)
	if err != nil {
		return nil, err
	}
	for _, load := range loads {
		outcome := r.outcomes[load.Requirement]
		outcome.Seconds += time.Since(started).Seconds()
		if rows, complete := result.Rows[load.Table]; complete {
			outcome.staged = &warehouse.Staged{Target: r.targetOf(load), Rows: rows}
		}
	}
	r.outcomes.discardOrphans(requirementsOf(loads))
	return result.Failures, ctx.Err()
}

// prepare gives an attempt its endpoints and staging areas. A source out of reach fails the step that reads it,
// and a table that may not be written the step that loads it, so both are isolated like any failure.
func (r *run) prepare(ctx context.Context, next *attempt.Attempt) (failures []attempt.Failure) {
	next.Endpoints = map[string]attempt.Endpoint{next.Work.Warehouse.Name: r.connections.warehouse}
	next.Staging = map[string]string{}
	for _, step := range next.Work.Plan.Steps {
		var err error
		switch action := step.Action.(type) {
		case *physical.Read:
			name := action.Table.Connection
			if upstream, isTable := r.design.Upstream(action.Table); isTable {
				next.Endpoints[name], err = r.reachTable(ctx, upstream)
			} else {
				next.Endpoints[name], err = r.connections.source(ctx, next.Work.Connections[name])
			}
		case *physical.Load:
			if next.Staging[action.Table], err = r.warehouse.Stage(ctx, r.targetOf(action)); err == nil {
				r.outcomes[action.Requirement].area, err = r.withinWarehouse(next.Staging[action.Table])
			}
		}
		if err != nil {
			failures = append(failures, attempt.Failure{Step: step.Name, Message: oneLine(err)})
		}
	}
	return failures
}

func (r *run) targetOf(load *physical.Load) warehouse.Target {
	return warehouse.Target{
		Holding: warehouse.Holding{Table: load.Table, Requirement: load.Requirement},
		Columns: load.Columns,
		Adopt:   r.outcomes[load.Requirement].adopt,
	}
}

func fedByFailures(plan *physical.Plan, failures []attempt.Failure) [][]string {
	var fed [][]string
	for _, step := range plan.Steps {
		if slices.ContainsFunc(failures, func(failure attempt.Failure) bool { return failure.Step == step.Name }) {
			fed = append(fed, step.Requirements)
		}
	}
	return fed
}

func requirementsOf(loads []*physical.Load) []string {
	names := make([]string, len(loads))
	for i, load := range loads {
		names[i] = load.Requirement
	}
	return names
}

// causes joins the first few different messages.
func causes(failures []attempt.Failure) string {
	const most = 3
	var messages []string
	for _, failure := range failures {
		if len(messages) < most && failure.Message != "" && !slices.Contains(messages, failure.Message) {
			messages = append(messages, failure.Message)
		}
	}
	if len(messages) == 0 {
		return "the engine stopped without saying why"
	}
	return strings.Join(messages, "; ")
}

func describe(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return fmt.Sprintf("%d requirements", len(names))
}
