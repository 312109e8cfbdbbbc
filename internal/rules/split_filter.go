package rules

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// SplitFilter applies predicates to an input by way of a weaker filter of that input, whose own predicates are
// given, and then only what is left to check.
//
// Valid when the predicates imply the weaker ones in three-valued logic: x > 5 OR x <= 5 is not weaker than no
// filter at all, since it drops NULL.
func SplitFilter(predicates []*expr.Expr, weaker flow.Operation, weakerPredicates []*expr.Expr) (flow.Rewrite, bool) {
	if !expr.AllMovable(predicates) || !expr.ImpliesAll(predicates, weakerPredicates) {
		return flow.Rewrite{}, false
	}
	return flow.Keep(flow.NewFilter(weaker, expr.NotImplied(weakerPredicates, predicates)...)), true
}
