package match

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// functions computes once the expressions that two functions of one input both have. Two calls of random() are
// never the same expression.
func functions(added, referent *flow.Function) []Match {
	common := expr.Without(added.Exprs, expr.Without(added.Exprs, referent.Exprs))
	if added.Input.ID() != referent.Input.ID() || len(common) == 0 {
		return nil
	}
	shared := flow.NewFunction(added.Input, common...)
	return []Match{{
		Shared:   shared,
		New:      flow.Keep(flow.NewFunction(shared, added.Exprs...)),
		Referent: flow.Keep(flow.NewFunction(shared, referent.Exprs...)),
	}}
}
