package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	// A padded row counts as one, and has no partial count to say so.
	aggregatedSideRequired    = demand("an aggregate is distributed only to a required side")
	distributedMeasuresLocal  = demand("the measures that are distributed over a join read one side")
	distributedMeasuresRollUp = demand("no measure that is distributed over a join is DISTINCT, or ordered")
	// They will see the rows that the join drops.
	distributedMeasuresMovable = demand("the measures that are distributed over a join can neither fail nor vary")
	distributedHasGroup        = demand("an aggregate that is distributed over a join has a group there")
)

// DistributeAggregate aggregates one side of a join before the join, by all that is read of it later, and rolls that
// up afterwards. The other sides need no key: a row that they repeat brings its partial results each time.
func DistributeAggregate(aggregate *flow.Aggregate, join *flow.Join, role flow.Role) (flow.Rewrite, bool) {
	side, arguments := join.Side(role), aggregate.Exprs()[len(aggregate.Groups):]
	whole, mixed := partition(aggregate.Groups, func(group *expr.Expr) bool {
		return group.Movable() && belongsTo(role, group)
	})
	finer := whole
	for _, id := range expr.Columns(slices.Concat(mixed, join.Predicates())...) {
		if role.Owns(id) {
			finer = append(finer, flow.ScopeOf(join).Ref(id))
		}
	}
	if !aggregatedSideRequired.holds(!side.Optional) ||
		!distributedMeasuresLocal.holds(taxonomy.Into(role).Admits(arguments...)) ||
		!distributedMeasuresRollUp.holds(canRollUp(aggregate.Measures...)) || !distributedHasGroup.holds(len(finer) > 0) ||
		!distributedMeasuresMovable.holds(expr.AllMovable(arguments)) || flow.Arbitrary(aggregate) || flow.Arbitrary(join) {
		return flow.Rewrite{}, false
	}
	inner := func(e *expr.Expr) *expr.Expr { return e.Rename(flow.Inner) }
	partials := make([]flow.Measure, len(aggregate.Measures))
	for i, measure := range aggregate.Measures {
		partials[i] = measure.Map(inner)
	}
	fine := flow.NewAggregate(side.Input, flow.RenameAll(finer, flow.Inner), partials)
	joined := withInput(join, role, flow.Keep(fine)).Op
	ref := func(id expr.ColumnID) *expr.Expr { return flow.ScopeOf(joined).Ref(role.Column(id)) }
	groups, measures := slices.Clone(aggregate.Groups), make([]flow.Measure, len(partials))
	for i, group := range groups {
		if expr.Contains(whole, group) {
			groups[i] = ref(flow.ColumnOf(inner(group)))
		}
	}
	for i, partial := range partials {
		measures[i] = rolledUp(partial, ref(fine.ColumnOf(partial)))
	}
	return aggregate.Restate(joined, groups, measures), true
}
