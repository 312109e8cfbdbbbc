package rules

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// x > 5 OR x <= 5 is not weaker than no filter at all, since it drops NULL.
var weakerIsImplied = demand("a filter implies the one that it reads, in three-valued logic")

// SplitFilter applies movable predicates to an input by way of a weaker filter of that input, whose own predicates are
// given, and then only what is left to check.
func SplitFilter(predicates []*expr.Expr, weaker flow.Operation, weakerPredicates []*expr.Expr) (flow.Rewrite, bool) {
	if !weakerIsImplied.holds(expr.ImpliesAll(predicates, weakerPredicates)) {
		return flow.Rewrite{}, false
	}
	return flow.Keep(flow.NewFilter(weaker, expr.NotImplied(weakerPredicates, predicates)...)), true
}
