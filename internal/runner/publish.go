package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"coal.dev/coal/internal/planner"
	"coal.dev/coal/internal/runner/warehouse"
)

func (r *run) publish(ctx context.Context) error {
	var staged []warehouse.Staged
	for _, name := range slices.Concat(r.outcomes.waves(r.outcomes.names())...) {
		if table := r.outcomes[name].staged; table != nil {
			for _, upstream := range r.outcomes.upstreams(name) {
				table.Reads = append(table.Reads, upstream.Table)
			}
			staged = append(staged, *table)
		}
	}
	if len(staged) == 0 {
		return nil
	}
	publication, err := r.warehouse.Publish(ctx, warehouse.Run{ID: r.options.RunID, At: r.options.At}, staged)
	if err != nil {
		return err
	}
	for _, table := range staged {
		if r.outcomes.followUpstreams(table.Requirement) {
			continue
		}
		outcome := r.outcomes[table.Requirement]
		if err := publication.Failed[table.Table]; err != nil {
			outcome.Message = fmt.Sprintf("publish table %q: %s", table.Table, oneLine(err))
		} else {
			outcome.Published, outcome.Rows = true, publication.Rows[table.Table]
		}
	}
	return nil
}

// prune drops the design's tables that no requirement needs any more.
func (r *run) prune(ctx context.Context) error {
	owned, err := r.warehouse.Prunable(ctx)
	if err != nil {
		return fmt.Errorf("prune: %w", err)
	}
	requirements := r.design.Requirements()
	var failures []error
	for _, holding := range owned {
		if slices.ContainsFunc(requirements, func(each planner.Requirement) bool { return r.needs(each, holding) }) {
			continue
		}
		if err := r.warehouse.Drop(ctx, holding.Table); err != nil {
			failures = append(failures, fmt.Errorf("prune table %q: %w", holding.Table, err))
		} else {
			r.logf("pruned table %q", holding.Table)
		}
	}
	r.pruneErr = errors.Join(failures...)
	return nil
}

// needs keeps a requirement's target, and also its former target until the new one has been published: until
// then, that is its last good table.
func (r *run) needs(requirement planner.Requirement, holding warehouse.Holding) bool {
	if requirement.Ephemeral {
		return false
	}
	if requirement.Table == holding.Table {
		return true
	}
	outcome := r.outcomes[requirement.Name]
	return requirement.Name == holding.Requirement && (outcome == nil || !outcome.Published)
}
