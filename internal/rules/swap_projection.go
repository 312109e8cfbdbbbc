package rules

import "coal.dev/coal/internal/flow"

// Made anew, it would be another operation than the one that its other readers share.
var liftedPastStable = demand("no projection passes an operation whose result is arbitrary")

// LiftProjection moves a schema modification above the operation that it feeds, where it is in the way of no match:
// a swap, or a factorization over a join or a union. An operation that names all its columns needs none after it.
//
// The way down is taken for every column at once, when a design is run: each operation keeps what its readers need,
// and what it reads itself (flow.Graph.Needs).
func LiftProjection(op flow.Operation, projection *flow.Projection) (flow.Rewrite, bool) {
	if op.Kind() == flow.KindTarget || !liftedPastStable.holds(!flow.Arbitrary(op)) {
		return flow.Rewrite{}, false
	}
	lifted := flow.Rebuild(op, func(input flow.Operation) flow.Rewrite {
		if input.ID() == projection.ID() {
			return flow.Keep(projection.Input)
		}
		return flow.Keep(input)
	})
	return lifted.Under(flow.NewProjection(lifted.Op, lifted.Columns(op.Schema().IDs())...)), true
}
