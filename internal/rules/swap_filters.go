package rules

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var (
	// total / items > 5 must stay above items > 0.
	upperFilterMovable = demand("a filter that passes another can neither fail nor vary")
	// Each reader of a WITH query must see the same sample.
	lowerFilterStable = demand("no filter passes a volatile filter")
)

// SwapFilters moves a filter below the filter that feeds it, or makes them one if both are free to move.
func SwapFilters(upper, lower *flow.Filter) (flow.Rewrite, bool) {
	switch {
	case !upperFilterMovable.holds(upper.Movable()) || !lowerFilterStable.holds(!anyVolatile(lower.Predicates)):
		return flow.Rewrite{}, false
	case lower.Movable():
		both := append(expr.NotImplied(upper.Predicates, lower.Predicates), upper.Predicates...)
		return flow.Keep(flow.NewFilter(lower.Input, both...)), true
	default:
		return flow.Keep(flow.NewFilter(flow.NewFilter(lower.Input, upper.Predicates...), lower.Predicates...)), true
	}
}
