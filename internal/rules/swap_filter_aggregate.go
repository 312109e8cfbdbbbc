package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	loweredFilterReadsGroups = demand("a filter that goes below an aggregate reads groups alone")
	raisedFilterReadsGroups  = demand("a filter that goes above an aggregate reads groups alone")
	// A global aggregate gives a row even for no input, so WHERE false must stay on its side of it.
	loweredFilterHasGroup = demand("no filter goes below a global aggregate")
	raisedFilterHasGroup  = demand("no filter goes above a global aggregate")
	passedAggregateStable = demand("no filter goes below a volatile aggregate")
	// It will see the rows that the filter removed.
	widenedAggregateMovable = demand("an aggregate that passes a filter can neither fail nor vary")
)

// SwapFilterAggregate moves predicates below the aggregate that feeds them.
func SwapFilterAggregate(filter *flow.Filter, aggregate *flow.Aggregate) (flow.Rewrite, bool) {
	// A group that can fail sees the same rows in the filter as it did in the aggregate.
	groups := define(aggregate.Groups)
	passage := taxonomy.Across(aggregate).Carrying(groups.has)
	below, above := groups.split(filter.Predicates, func(predicate *expr.Expr) bool {
		return predicate.Movable() && loweredFilterReadsGroups.holds(passage.Admits(predicate))
	})
	if len(below) == 0 || !loweredFilterHasGroup.holds(len(groups) > 0) ||
		!passedAggregateStable.holds(!anyVolatile(aggregate.Exprs())) {
		return flow.Rewrite{}, false
	}
	return around(aggregate, below, above), true
}

// SwapAggregateFilter is the reverse: it moves a filter above the aggregate that it feeds.
func SwapAggregateFilter(aggregate *flow.Aggregate, filter *flow.Filter) (flow.Rewrite, bool) {
	predicates, readGroups := overGroups(filter.Predicates, aggregate.Groups)
	if !raisedFilterReadsGroups.holds(readGroups) || !raisedFilterHasGroup.holds(len(aggregate.Groups) > 0) ||
		!widenedAggregateMovable.holds(expr.AllMovable(slices.Concat(aggregate.Exprs(), filter.Predicates))) {
		return flow.Rewrite{}, false
	}
	return aggregate.Over([]flow.Rewrite{flow.Keep(filter.Input)}).Filtered(predicates), true
}
