package rules

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// SwapFilterFunction moves predicates below the function that feeds them.
//
// Valid for those that read no column that the function generates. Nothing goes below a volatile function,
// as each reader of a WITH query must see the same values.
func SwapFilterFunction(filter *flow.Filter, function *flow.Function) (flow.Rewrite, bool) {
	below, above := partition(filter.Predicates, func(predicate *expr.Expr) bool {
		return predicate.Movable() && predicate.ReadsOnly(function.Input.Schema().Has)
	})
	if len(below) == 0 || anyVolatile(function.Exprs) {
		return flow.Rewrite{}, false
	}
	return filtered(function.Over([]flow.Rewrite{flow.Keep(flow.NewFilter(function.Input, below...))}), above), true
}
