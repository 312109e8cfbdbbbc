package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	// Any other filter changes the ranks and sums of the rows that it keeps.
	filterReadsPartition = demand("a filter that passes a window keeps or drops whole partitions")
	// Each reader of a WITH query must see the same row numbers among ties.
	passedWindowStable   = demand("no filter passes a window whose result is arbitrary")
	raisedReadsPartition = demand("a filter that goes above a window keeps or drops whole partitions")
	// It will see the rows that the filter removed.
	widenedWindowMovable = demand("a window that passes a filter can neither fail nor vary")
)

// SwapFilterWindow moves predicates below the window that feeds them.
func SwapFilterWindow(filter *flow.Filter, window *flow.Window) (flow.Rewrite, bool) {
	below, above := partition(filter.Predicates, func(predicate *expr.Expr) bool {
		return predicate.Movable() && filterReadsPartition.holds(taxonomy.Follows(predicate, window.Partition))
	})
	if len(below) == 0 || !passedWindowStable.holds(!flow.Arbitrary(window)) {
		return flow.Rewrite{}, false
	}
	return around(window, below, above), true
}

// SwapWindowFilter is the reverse: it moves a filter above the window that it feeds.
func SwapWindowFilter(window *flow.Window, filter *flow.Filter) (flow.Rewrite, bool) {
	splits := func(predicate *expr.Expr) bool { return !taxonomy.Follows(predicate, window.Partition) }
	if !raisedReadsPartition.holds(!slices.ContainsFunc(filter.Predicates, splits)) ||
		!widenedWindowMovable.holds(filter.Movable() && expr.AllMovable(window.ExprsFor(window.Calls))) {
		return flow.Rewrite{}, false
	}
	return window.Over([]flow.Rewrite{flow.Keep(filter.Input)}).Filtered(filter.Predicates), true
}
