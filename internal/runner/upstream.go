package runner

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"coal.dev/coal/internal/planner"
	"coal.dev/coal/internal/runner/attempt"
	"coal.dev/coal/internal/runner/warehouse"
)

// waves divides requirements so that each comes in a later wave than all of the run's that it reads.
func (o outcomes) waves(names []string) [][]string {
	depths := map[string]int{}
	var depthOf func(name string) int
	depthOf = func(name string) int {
		depth, known := depths[name]
		if !known {
			for _, upstream := range o.upstreams(name) {
				depth = max(depth, depthOf(upstream.Name)+1)
			}
			depths[name] = depth
		}
		return depth
	}
	var waves [][]string
	for _, name := range names {
		for len(waves) <= depthOf(name) {
			waves = append(waves, nil)
		}
		waves[depthOf(name)] = append(waves[depthOf(name)], name)
	}
	return waves
}

// upstreams returns those of the run's requirements whose tables one reads.
func (o outcomes) upstreams(name string) (upstreams []*outcome) {
	for _, read := range o[name].reads {
		if upstream := o[read]; upstream != nil {
			upstreams = append(upstreams, upstream)
		}
	}
	return upstreams
}

// followUpstreams fails a reader of a requirement that has failed, and reports whether it did. The message says
// where the trouble starts, however long the chain between them.
func (o outcomes) followUpstreams(name string) bool {
	for _, upstream := range o.upstreams(name) {
		if upstream.Message == "" {
			continue
		}
		reader := o[name]
		if reader.blocker = upstream.blocker; reader.blocker == nil {
			reader.blocker = upstream
		}
		reader.Message = fmt.Sprintf("warehouse.%s cannot be read, because requirement %q failed: %s",
			upstream.Table, reader.blocker.Name, reader.blocker.Message)
		return true
	}
	return false
}

// discardOrphans forgets what an attempt staged for readers of a table that it did not stage. That table will be
// computed again, perhaps with other rows.
func (o outcomes) discardOrphans(names []string) {
	for _, name := range slices.Concat(o.waves(names)...) {
		if slices.ContainsFunc(o.upstreams(name), func(upstream *outcome) bool { return upstream.staged == nil }) {
			o[name].staged = nil
		}
	}
}

// remaining returns the design for the next attempt, which reads the tables that earlier ones staged.
func (r *run) remaining() *planner.Design {
	staged := planner.Staged{}
	for _, outcome := range r.outcomes {
		if outcome.staged != nil {
			staged[outcome.Table] = outcome.area
		}
	}
	return r.design.After(staged)
}

// withinWarehouse turns a staging area into its location as a source of the warehouse's connection.
func (r *run) withinWarehouse(area string) (string, error) {
	if folder := r.connections.warehouse.Folder; folder != "" {
		return filepath.Rel(folder, area)
	}
	return area, nil
}

// reachTable returns where to read an upstream's table. A table of that name that anyone else made will not do.
func (r *run) reachTable(ctx context.Context, upstream planner.Requirement) (attempt.Endpoint, error) {
	if outcome := r.outcomes[upstream.Name]; outcome == nil || outcome.staged == nil {
		owned, err := r.warehouse.Owned(ctx)
		if err != nil {
			return attempt.Endpoint{}, fmt.Errorf("warehouse: %w", err)
		}
		if !slices.Contains(owned, warehouse.Holding{Table: upstream.Table, Requirement: upstream.Name}) {
			return attempt.Endpoint{}, fmt.Errorf("warehouse.%s cannot be read, because requirement %q has not published it",
				upstream.Table, upstream.Name)
		}
	}
	// It needs no snapshot: while the run holds the design's lock, no other writes these tables.
	return r.connections.warehouse, nil
}
