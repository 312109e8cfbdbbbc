package rules

import (
	"slices"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	functionsIndependent = demand("a function that passes another reads nothing that it generates")
	passedFunctionsAlike = demand("no function passes a volatile function")
)

// SwapFunctions makes one function of two that could stand in either order. Any part of it can then go first.
func SwapFunctions(upper, lower *flow.Function) (flow.Rewrite, bool) {
	if !functionsIndependent.holds(taxonomy.Across(lower).Admits(upper.Exprs...)) ||
		!passedFunctionsAlike.holds(!anyVolatile(lower.Exprs)) {
		return flow.Rewrite{}, false
	}
	return flow.Keep(flow.NewFunction(lower.Input, slices.Concat(upper.Exprs, lower.Exprs)...)), true
}
