package planner

import (
	"slices"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// unsteady names the columns of one of the entry's tables that two runs may fill differently from the same rows of
// its source: those that come from now() or a function that is not deterministic, here or in a table that it reads.
// In a star's fact table, so may those that are looked up, and the others tell its rows apart.
func (e *entry) unsteady(target *flow.Target) (names []string) {
	t := tracer{reader: e, known: map[place]bool{}}
	for _, output := range target.Outputs {
		if t.varies(target.Input, output.Column) {
			names = append(names, output.Name)
		}
	}
	return names
}

// tracer follows the columns of one requirement's flow back to what they are made from.
type tracer struct {
	reader *entry
	known  map[place]bool
}

type place struct {
	op     flow.ID
	column expr.ColumnID
}

func (t tracer) varies(op flow.Operation, column expr.ColumnID) bool {
	at := place{op.ID(), column}
	if _, found := t.known[at]; !found {
		t.known[at] = t.trace(op, column)
	}
	return t.known[at]
}

func (t tracer) trace(op flow.Operation, column expr.ColumnID) bool {
	wanted := flow.ColumnSet{}.Add(column)
	switch op := op.(type) {
	case *flow.Result:
		return t.variesUpstream(op, op.Wanted(wanted)[0].Name)
	case *flow.Join:
		side := op.Sides[op.SideOf(column)]
		return t.reader.Generated && side.Optional || t.varies(side.Input, flow.Inner(column))
	case *flow.Voter:
		return t.varies(op.Replicas[0].Input, op.Replicas[0].Columns[slices.Index(op.Columns, column)])
	}
	if inputs := op.Inputs(); len(inputs) == 1 && flow.ScopeOf(inputs[0]).Has(column) {
		return t.varies(inputs[0], column)
	}
	for i, read := range op.Reads(wanted) {
		for from := range read {
			if t.varies(op.Inputs()[i], from) {
				return true
			}
		}
	}
	return slices.ContainsFunc(flow.ExpressionsFor(op, wanted), isComputedAnew)
}

func (t tracer) variesUpstream(result *flow.Result, column string) bool {
	for _, upstream := range t.reader.upstreams {
		// These modes never write a row again.
		if mode := upstream.ModeOf(result.Table); upstream.Name == result.Requirement &&
			mode != v1alpha1.ModeAppend && mode != v1alpha1.ModeHistory {
			target := targetOf(upstream.own, result.Table)
			value, err := outputOf(target, column)
			return err == nil && tracer{upstream, t.known}.varies(target.Input, value.Column())
		}
	}
	return false
}

func isComputedAnew(e *expr.Expr) (found bool) {
	e.Walk(func(part *expr.Expr) { found = found || part.Op() == expr.Now || part.Volatile() })
	return found
}
