// Package format writes designs out, for storage and for people, and reads stored ones.
package format

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Operation is one operation of the merged flow in design.json. Only the fields of its kind are set.
type Operation struct {
	ID     string    `json:"id"`
	Kind   flow.Kind `json:"kind"`
	Inputs []string  `json:"inputs,omitempty"`

	Source string `json:"source,omitempty"`
	// Exprs are a filter's predicates, a function's expressions, a join's conditions, an aggregate's groups, a
	// window's partition, a series' length or a surrogate key's natural key.
	Exprs    []expr.Stored     `json:"exprs,omitempty"`
	Kept     []expr.ColumnID   `json:"kept,omitempty"`
	Sides    []Side            `json:"sides,omitempty"`
	Branches [][]expr.ColumnID `json:"branches,omitempty"`
	Measures []Measure         `json:"measures,omitempty"`
	Order    []flow.SortKey    `json:"order,omitempty"`
	Offset   int64             `json:"offset,omitempty"`
	Count    int64             `json:"count,omitempty"`
	Ordering []Ordering        `json:"ordering,omitempty"`
	Calls    []Call            `json:"calls,omitempty"`
	Rows     [][]expr.Stored   `json:"rows,omitempty"`
	Lookup   string            `json:"lookup,omitempty"`
	Origin   string            `json:"origin,omitempty"`
	// Requirement and Replica are a splitter's, and Table is a voter's.
	Requirement string `json:"requirement,omitempty"`
	Replica     int    `json:"replica,omitempty"`
	Table       string `json:"table,omitempty"`
	// Load is a target's, or that of the target whose result is read.
	Load *flow.Load `json:"load,omitempty"`
	// Hash is a target's flow.ID. It covers all that feeds the target, and so shows whether that was read as written.
	Hash flow.ID `json:"hash,omitempty"`
}

// Side is a stored flow.Side.
type Side struct {
	Role     flow.Role     `json:"role"`
	Optional bool          `json:"optional,omitempty"`
	On       []expr.Stored `json:"on,omitempty"`
	Trusted  bool          `json:"trusted,omitempty"`
	Unread   bool          `json:"unread,omitempty"`
}

// Measure is a stored flow.Measure.
type Measure struct {
	Summary   flow.Summary `json:"summary"`
	Arg       *expr.Stored `json:"arg,omitempty"`
	Distinct  bool         `json:"distinct,omitempty"`
	Type      expr.Type    `json:"type"`
	Parameter *expr.Stored `json:"parameter,omitempty"`
	Ordering  []Ordering   `json:"ordering,omitempty"`
}

// Ordering is a stored flow.Ordering.
type Ordering struct {
	Value      expr.Stored `json:"value"`
	Descending bool        `json:"descending,omitempty"`
	NullsFirst bool        `json:"nullsFirst,omitempty"`
}

// Call is a stored flow.Call.
type Call struct {
	Summary flow.Summary `json:"summary"`
	Arg     *expr.Stored `json:"arg,omitempty"`
	Nth     int64        `json:"nth,omitempty"`
	Frame   flow.Frame   `json:"frame,omitzero"`
	Type    expr.Type    `json:"type"`
}

// Store returns a design's operations, inputs first.
func Store(graph *flow.Graph) []Operation {
	labels, stored := graph.Labels(), []Operation{}
	for _, op := range graph.Operations() {
		entry := content(op)
		entry.ID, entry.Kind, entry.Inputs = labels[op.ID()], op.Kind(), inputLabels(op, labels)
		stored = append(stored, entry)
	}
	return stored
}

func inputLabels(op flow.Operation, labels map[flow.ID]string) []string {
	inputs := make([]string, len(op.Inputs()))
	for i, input := range op.Inputs() {
		inputs[i] = labels[input.ID()]
	}
	return inputs
}

func content(op flow.Operation) Operation {
	var stored Operation
	switch op := op.(type) {
	case *flow.Source:
		stored.Source = op.Table.Name
	case *flow.Filter:
		stored.Exprs = storeAll(op.Predicates)
	case *flow.Function:
		stored.Exprs = storeAll(op.Exprs)
	case *flow.Projection:
		stored.Kept = op.Kept
	case *flow.Join:
		stored.Exprs = storeAll(op.Conditions)
		for _, side := range op.Sides {
			stored.Sides = append(stored.Sides, Side{side.Role, side.Optional, storeAll(side.On), side.Trusted, side.Unread})
		}
	case *flow.Union:
		stored.Branches = storeBranches(op.Branches)
	case *flow.SurrogateKey:
		stored.Lookup, stored.Origin, stored.Exprs = op.Lookup, op.Origin, []expr.Stored{op.Key.Store()}
	case *flow.Splitter:
		stored.Requirement, stored.Replica = op.Requirement, op.Replica
	case *flow.Voter:
		stored.Table, stored.Branches = op.Table, storeBranches(op.Replicas)
	case *flow.Aggregate:
		stored.Exprs = storeAll(op.Groups)
		for _, measure := range op.Measures {
			stored.Measures = append(stored.Measures, Measure{
				Summary: measure.Summary, Arg: storeOptional(measure.Arg), Distinct: measure.Distinct, Type: measure.Type,
				Parameter: storeOptional(measure.Parameter), Ordering: storeOrder(measure.Order),
			})
		}
	case *flow.Window:
		stored.Exprs, stored.Ordering = storeAll(op.Partition), storeOrder(op.Order)
		for _, call := range op.Calls {
			stored.Calls = append(stored.Calls, Call{call.Summary, storeOptional(call.Arg), call.Nth, call.Frame, call.Type})
		}
	case *flow.Values:
		for _, row := range op.Rows {
			stored.Rows = append(stored.Rows, storeAll(row))
		}
	case *flow.Series:
		stored.Exprs = []expr.Stored{op.Length.Store()}
	case *flow.Result:
		stored.Load = &flow.Load{Requirement: op.Requirement, Table: op.Table, Outputs: op.Outputs}
	case *flow.Limit:
		stored.Order, stored.Offset, stored.Count = op.Order, op.Offset, op.Count
	case *flow.Target:
		stored.Load, stored.Hash = &op.Load, op.ID()
	}
	return stored
}

func storeBranches(branches []flow.Branch) [][]expr.ColumnID {
	stored := make([][]expr.ColumnID, len(branches))
	for i, branch := range branches {
		stored[i] = branch.Columns
	}
	return stored
}

func storeAll(exprs []*expr.Expr) []expr.Stored {
	stored := make([]expr.Stored, len(exprs))
	for i, e := range exprs {
		stored[i] = e.Store()
	}
	return stored
}

func storeOptional(e *expr.Expr) *expr.Stored {
	if e == nil {
		return nil
	}
	return new(e.Store())
}

func storeOrder(order []flow.Ordering) []Ordering {
	var stored []Ordering
	for _, by := range order {
		stored = append(stored, Ordering{by.Value.Store(), by.Descending, by.NullsFirst})
	}
	return stored
}
