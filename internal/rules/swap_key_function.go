package rules

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	keyIgnoresRaised = demand("a function that goes above a surrogate key generates nothing that the key reads")
	// Made anew, either would give its other readers other values.
	raisedOverKeyStable = demand("no function passes a surrogate key if either is volatile")
)

// SwapKeyFunction moves expressions above the surrogate key that they feed. It sees the same rows there, so flows that
// key the same rows share it, whatever each has derived from them before.
func SwapKeyFunction(key *flow.SurrogateKey, function *flow.Function) (flow.Rewrite, bool) {
	above, below := partition(function.Exprs, func(e *expr.Expr) bool {
		return keyIgnoresRaised.holds(taxonomy.Past(e).Admits(key.Key))
	})
	if len(above) == 0 || !raisedOverKeyStable.holds(!flow.Arbitrary(function) && !flow.Arbitrary(key)) {
		return flow.Rewrite{}, false
	}
	keyed := key.Over([]flow.Rewrite{flow.Keep(flow.NewFunction(function.Input, below...))})
	return keyed.Under(flow.NewFunction(keyed.Op, above...)), true
}
