package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// It will see the rows that the filters removed.
var generalJoinMovable = demand("a join that is generalized can neither fail nor vary")

// Generalize restates a join, given by its parts, as a filter of a more general join. Its sides have the roles of their
// counterparts there. The two may differ by three transitions: filters factorized, left joins in place of inner ones,
// and lookups added.
func Generalize(sides []flow.Side, conditions []*expr.Expr, general *flow.Join) (flow.Operation, bool) {
	g := generalization{conditions: conditions, holding: slices.Clone(general.Conditions)}
	for _, wide := range general.Sides {
		var valid bool
		switch i := slices.IndexFunc(sides, func(side flow.Side) bool { return side.Role == wide.Role }); {
		case i < 0:
			valid = addsLookup(general, wide)
		case sides[i].Trusted && !wide.Trusted || sides[i].Unread != wide.Unread:
		case sides[i].Optional:
			valid = keepsOptional(sides[i], wide)
		default:
			valid = g.factorize(sides[i], wide) && (!wide.Optional || g.loosen(general, wide))
		}
		if !valid {
			return nil, false
		}
	}
	if !g.factorizeConditions(general) || !generalJoinMovable.holds(general.Movable() && expr.AllMovable(conditions)) {
		return nil, false
	}
	return flow.NewFilter(general, g.above...), true
}

// generalization is a join on its way to being a filter of a more general one.
type generalization struct {
	conditions []*expr.Expr
	// above is what must be checked after the general join, and holding what then holds besides.
	above, holding []*expr.Expr
}
