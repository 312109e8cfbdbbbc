package rules

import (
	"slices"

	"coal.dev/coal/internal/flow"
)

// SwapFilters moves a filter below the filter that feeds it, or makes them one if both are free to move.
//
// Valid only when the upper one cannot fail: total / items > 5 must stay above items > 0. Nothing goes below
// a volatile filter, as each reader of a WITH query must see the same sample.
func SwapFilters(upper, lower *flow.Filter) (flow.Rewrite, bool) {
	switch {
	case !upper.Movable() || anyVolatile(lower.Predicates):
		return flow.Rewrite{}, false
	case lower.Movable():
		return flow.Keep(flow.NewFilter(lower.Input, slices.Concat(upper.Predicates, lower.Predicates)...)), true
	default:
		return flow.Keep(flow.NewFilter(flow.NewFilter(lower.Input, upper.Predicates...), lower.Predicates...)), true
	}
}
