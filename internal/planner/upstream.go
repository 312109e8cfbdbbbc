package planner

import (
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/engine/sql"
	"coal.dev/coal/internal/flow"
)

// A reader's own flow has a flow.Result for each table that it reads, over a scan of that table. The functions here
// put the Result over the upstream's flow, to merge it, and back over a scan, for a run that leaves the upstream out.

// stagedSuffix tells a table's staging area from the table, since a scan is identified by name alone. No table's own
// name has a dot.
const stagedSuffix = ".staged"

func (e *entry) scanNames() []string { return []string{e.stored.Name, e.stored.Name + stagedSuffix} }

// standIn returns a target that copies an accepted requirement's table. Translating readers over it keeps their
// own flows small, however long the chain that they end.
func (s *site) standIn(e *entry, sizes *cost.Estimator) (*flow.Target, error) {
	if e.stored == nil {
		result := flow.ResultOf(e.own)
		e.stored = result.AsTable()
		e.stored.Connection, e.stored.Location = s.tables.Name, e.wantedTable()
		e.stored.Rows = int64(sizes.Rows(result))
		if files := s.tables.Files; files != nil {
			e.stored.Location = sql.EscapeGlob(e.wantedTable()) + "." + strings.ToLower(string(files.Format))
		}
	}
	for _, name := range e.scanNames() {
		if _, taken := s.catalog.Sources[name]; taken {
			return nil, fmt.Errorf("%s cannot be read while the design has a source named %q", e.stored.Name, name)
		}
	}
	return e.scan(e.stored), nil
}

// scan returns a target that copies a table with the entry's columns, in order and under any names.
func (e *entry) scan(table *flow.Table) *flow.Target {
	load := flow.Load{Requirement: e.Name, Table: e.own.Table}
	for i, output := range e.own.Outputs {
		load.Outputs = append(load.Outputs, flow.Output{Name: output.Name, Column: table.ColumnID(table.Columns[i].Name)})
	}
	if e.Ephemeral { // Its readers compute it, so they must check what it relies on.
		load.TrustedKeys = e.own.TrustedKeys
	}
	return flow.NewTarget(flow.NewSource(table), load)
}

// tablesConnection returns the warehouse under a name that no connection has. A run reads its sources as they were
// when it began, but must see what it has staged since.
func (s *site) tablesConnection() engine.Connection {
	connection := s.warehouse()
	for taken := true; taken; _, taken = s.connections[connection.Name] {
		connection.Name += "-tables"
	}
	return connection
}

// relink returns a function that puts each Result of a flow over the target that upstream gives. Where that gives
// nil, the Result stays over the flow that it has.
func relink(upstream func(requirement string) *flow.Target) func(*flow.Target) *flow.Target {
	transform := flow.Transform(func(op flow.Operation, _ func(flow.Operation) flow.Rewrite) (flow.Rewrite, bool) {
		if result, isResult := op.(*flow.Result); isResult {
			if target := upstream(result.Requirement); target != nil {
				return flow.Keep(flow.ResultOf(target)), true
			}
		}
		return flow.Rewrite{}, false
	})
	return func(target *flow.Target) *flow.Target { return flow.AsTarget(transform(target)) }
}

// linked returns a requirement's own flow over the operations that load its upstreams in the design as it stands.
func (d *Design) linked(e *entry) *flow.Target {
	if len(e.upstreams) == 0 {
		return e.own
	}
	for _, upstream := range e.upstreams {
		d.widenResult(d.graph.TargetsOf(upstream.Name)[0])
	}
	return relink(func(name string) *flow.Target { return d.graph.TargetsOf(name)[0] })(e.own)
}

// widenResult gives back to a target's Result the columns that slicing took from it, so that a new reader shares it
// with the earlier ones.
func (d *Design) widenResult(target *flow.Target) {
	whole := flow.ResultOf(target)
	if d.graph.Has(whole) {
		return
	}
	for _, consumer := range d.graph.Node(target.Input.ID()).Consumers {
		if result, isResult := consumer.(*flow.Result); isResult && result.Requirement == target.Requirement {
			d.graph.Replace(flow.Replacement{Old: result, By: flow.Keep(whole)})
			return
		}
	}
}

// Staged says, by table, where a run has already put the rows that it will publish. In PostgreSQL that is a table
// of the warehouse's schema with the columns c1, c2, ..., and otherwise a file's path within the warehouse's folder.
type Staged map[string]string

// scanOf returns a target that reads a requirement's rows from the warehouse: as staged, or else as published.
func (d *Design) scanOf(e *entry) *flow.Target {
	area, isStaged := d.staged[e.Table]
	if !isStaged {
		return e.scan(e.stored)
	}
	table := *e.stored
	table.Name, table.Location, table.Columns = table.Name+stagedSuffix, area, slices.Clone(table.Columns)
	if d.site.tables.Postgres != nil {
		for i := range table.Columns {
			table.Columns[i].Name = fmt.Sprint("c", i+1)
		}
	}
	return e.scan(&table)
}

// After returns the design for a run that has staged some tables. Its Work and WorkAlone read those where they are:
// computing one again might give other rows than those to be published.
func (d *Design) After(staged Staged) *Design {
	after := *d
	after.staged = staged
	return &after
}

// Upstream returns the requirement whose table a scan reads, unless it reads one of the design's sources.
func (d *Design) Upstream(scanned *flow.Table) (Requirement, bool) {
	if scanned.Connection != d.site.tables.Name {
		return Requirement{}, false
	}
	at := slices.IndexFunc(d.entries, func(e *entry) bool {
		return e.Accepted && e.stored != nil && slices.Contains(e.scanNames(), scanned.Name)
	})
	return d.entries[at].Requirement, true
}

// inherit sets what an accepted requirement takes from its upstreams, which must have had their turn.
func (s *site) inherit(e *entry) {
	e.Fingerprint, e.Connections = s.fingerprint(e), s.connectionsOf(e.own)
	for _, upstream := range e.upstreams {
		if upstream.Ephemeral {
			e.Reads, e.Connections = append(e.Reads, upstream.Reads...), append(e.Connections, upstream.Connections...)
		} else {
			e.Reads = append(e.Reads, upstream.Name)
		}
	}
	slices.Sort(e.Reads)
	slices.Sort(e.Connections)
	e.Reads, e.Connections = slices.Compact(e.Reads), slices.Compact(e.Connections)
}
