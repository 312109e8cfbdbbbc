package rules

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	// Each reader of a WITH query must see the same values.
	passedFunctionStable = demand("no filter passes a volatile function")
	// The filter computes them itself, perhaps on its way below their guards.
	filterReadsSafeColumns = demand("a filter that passes a function reads no generated column that can fail")
	// 100 / items must stay above items > 0.
	loweredFunctionMovable = demand("a function that passes a filter can neither fail nor vary")
	passedFilterStable     = demand("no function passes a volatile filter")
)

// SwapFilterFunction moves predicates below the function that feeds them.
func SwapFilterFunction(filter *flow.Filter, function *flow.Function) (flow.Rewrite, bool) {
	safe, _ := partition(function.Exprs, (*expr.Expr).Movable)
	defined := define(safe)
	passage := taxonomy.Across(function).Carrying(defined.has)
	below, above := defined.split(filter.Predicates, func(predicate *expr.Expr) bool {
		return predicate.Movable() && filterReadsSafeColumns.holds(passage.Admits(predicate))
	})
	if len(below) == 0 || !passedFunctionStable.holds(!anyVolatile(function.Exprs)) {
		return flow.Rewrite{}, false
	}
	return around(function, below, above), true
}

// SwapFunctionFilter is the reverse: it moves a function below the filter that feeds it.
func SwapFunctionFilter(function *flow.Function, filter *flow.Filter) (flow.Rewrite, bool) {
	if !loweredFunctionMovable.holds(expr.AllMovable(function.Exprs)) ||
		!passedFilterStable.holds(!anyVolatile(filter.Predicates)) {
		return flow.Rewrite{}, false
	}
	return flow.Keep(flow.NewFunction(filter.Input, function.Exprs...)).Filtered(filter.Predicates), true
}
