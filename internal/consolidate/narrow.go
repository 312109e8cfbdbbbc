package consolidate

import (
	"cmp"
	"slices"

	"coal.dev/coal/internal/flow"
)

// apply makes replacements, and returns the operations at or below them whose readers have changed.
func apply(design *flow.Graph, replacements []flow.Replacement) []flow.Operation {
	var roots []flow.Operation
	for _, r := range replacements {
		roots = append(roots, r.Old, r.By.Op)
	}
	ops := flow.Operations(roots...)
	before := make([][]flow.Operation, len(ops))
	for i, op := range ops {
		before[i] = design.Node(op.ID()).Consumers
	}
	design.Replace(replacements...)
	var touched []flow.Operation
	for i, op := range ops {
		if after := design.Node(op.ID()).Consumers; len(after) > 0 && !slices.Equal(before[i], after) {
			touched = append(touched, op)
		}
	}
	return touched
}

// narrowings gives the ways in which an operation may be narrowed.
type narrowings func(flow.Operation) [][]flow.Replacement

// narrow makes operations whose readers have changed no more general than those need, where that is cheaper, from the
// targets down. It returns the number of transitions.
func (r *Referent) narrow(design *flow.Graph, pending []flow.Operation, ways narrowings) (transitions int) {
	// Each step is estimated to save something, but estimates alone do not rule out going round in a circle.
	for limit := 8 * len(pending); len(pending) > 0 && transitions < limit; {
		slices.SortFunc(pending, func(a, b flow.Operation) int { return cmp.Or(a.Depth()-b.Depth(), flow.ByID(a, b)) })
		pending = slices.CompactFunc(pending, func(a, b flow.Operation) bool { return a.ID() == b.ID() })
		op := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !design.Has(op) || len(op.Inputs()) == 0 {
			continue
		}
		var best []flow.Replacement
		least := -r.pricer.Rows(op) * rounding
		for _, way := range ways(op) {
			if change := r.pricer.Preview(design, way); change < least {
				best, least = way, change
			}
		}
		if best != nil {
			pending, transitions = append(append(pending, op), apply(design, best)...), transitions+1
		}
	}
	return transitions
}
