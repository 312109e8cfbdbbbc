package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	loweredFunctionReadsGroups = demand("a function that goes below an aggregate reads groups alone")
	// A global aggregate gives a row for no input, and one grouped by a constant does not.
	loweredFunctionHasGroup  = demand("no function goes below a global aggregate")
	regroupedAggregateStable = demand("no function goes below a volatile aggregate")
	absorbedFunctionStable   = demand("no aggregate passes a volatile function")
)

// SwapFunctionAggregate computes a function of an aggregate's groups below it, as more groups.
func SwapFunctionAggregate(function *flow.Function, aggregate *flow.Aggregate) (flow.Rewrite, bool) {
	groups := define(aggregate.Groups)
	passage := taxonomy.Across(aggregate).Carrying(groups.has)
	moves := func(e *expr.Expr) bool {
		_, small := groups.inline(e)
		return small && e.Movable() && loweredFunctionReadsGroups.holds(passage.Admits(e))
	}
	moved, staying := partition(function.Exprs, moves)
	if len(moved) == 0 || !loweredFunctionHasGroup.holds(len(groups) > 0) ||
		!regroupedAggregateStable.holds(!anyVolatile(aggregate.Exprs())) {
		return flow.Rewrite{}, false
	}
	more, _ := groups.split(moved, moves)
	regrouped := aggregate.Restate(aggregate.Input, slices.Concat(aggregate.Groups, more), aggregate.Measures)
	rest := regrouped.Exprs(staying)
	return renaming(function, regrouped.Under(flow.NewFunction(regrouped.Op, rest...)),
		columnsOf(slices.Concat(moved, staying)), columnsOf(slices.Concat(more, rest))), true
}

// SwapAggregateFunction is the reverse: the aggregate computes for itself what it reads of the function that feeds it.
func SwapAggregateFunction(aggregate *flow.Aggregate, function *flow.Function) (flow.Rewrite, bool) {
	defined, allSmall := define(function.Exprs), true
	inline := func(e *expr.Expr) *expr.Expr {
		inlined, small := defined.inline(e)
		allSmall = allSmall && small
		return inlined
	}
	groups, measures := make([]*expr.Expr, len(aggregate.Groups)), make([]flow.Measure, len(aggregate.Measures))
	for i, group := range aggregate.Groups {
		groups[i] = inline(group)
	}
	for i, measure := range aggregate.Measures {
		measures[i] = measure.Map(inline)
	}
	// An aggregate that can fail is shared less than one above a function that can.
	if !allSmall || slices.ContainsFunc(function.Exprs, (*expr.Expr).Fallible) ||
		!absorbedFunctionStable.holds(!anyVolatile(function.Exprs)) {
		return flow.Rewrite{}, false
	}
	return aggregate.Restate(function.Input, groups, measures), true
}
