package rules

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var (
	// Any other filter changes the ranks and sums of the rows that it keeps.
	filterReadsPartition = demand("a filter that passes a window keeps or drops whole partitions")
	// Each reader of a WITH query must see the same row numbers among ties.
	passedWindowStable = demand("no filter passes a window whose result is arbitrary")
)

// SwapFilterWindow moves predicates below the window that feeds them.
func SwapFilterWindow(filter *flow.Filter, window *flow.Window) (flow.Rewrite, bool) {
	below, above := partition(filter.Predicates, func(predicate *expr.Expr) bool {
		return predicate.Movable() && filterReadsPartition.holds(Follows(predicate, window.Partition))
	})
	if len(below) == 0 || !passedWindowStable.holds(!flow.Arbitrary(window)) {
		return flow.Rewrite{}, false
	}
	return around(window, below, above), true
}
