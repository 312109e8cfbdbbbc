package rules

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// SwapFilterFunction moves predicates below the function that feeds them.
//
// Valid for those that read no generated column, or only ones that cannot fail, which they then compute
// themselves. Nothing goes below a volatile function, as each reader of a WITH query must see the same values.
func SwapFilterFunction(filter *flow.Filter, function *flow.Function) (flow.Rewrite, bool) {
	safe, _ := partition(function.Exprs, (*expr.Expr).Movable)
	below, above := inlined(filter.Predicates, safe, function.Input.Schema())
	if len(below) == 0 || anyVolatile(function.Exprs) {
		return flow.Rewrite{}, false
	}
	return around(function, below, above), true
}
