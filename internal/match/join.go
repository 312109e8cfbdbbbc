package match

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// joins returns a match for each promising set of sides that two joins have in common.
func joins(added, referent *flow.Join) []Match {
	var matches []Match
	for _, pairs := range overlaps(added, referent) {
		if match, valid := shareSides(added, referent, pairs); valid {
			matches = append(matches, match)
		}
	}
	return matches
}

// shareSides joins the paired sides first in both joins, and then moves above that join whatever filters and
// conditions are not common to both.
func shareSides(added, referent *flow.Join, pairs pairing) (Match, bool) {
	addedRoles, referentRoles := pairs.roles()
	addedOuter, addedInner, addedValid := rules.AssociateJoin(added, addedRoles)
	referentOuter, referentInner, referentValid := rules.AssociateJoin(referent, referentRoles)
	if !addedValid || !referentValid {
		return Match{}, false
	}
	// The inner joins now have their paired sides at the same positions, under the same roles.
	var inputs []flow.Operation
	var addedInputs, referentInputs []flow.Rewrite
	for i, side := range referentInner.Sides {
		aligned, valid := align(addedInner.Sides[i].Input, side.Input)
		if !valid {
			return Match{}, false
		}
		inputs = append(inputs, aligned.Shared)
		addedInputs, referentInputs = append(addedInputs, aligned.New), append(referentInputs, aligned.Referent)
	}
	conditions := expr.Common(referentInner.Conditions, addedInner.Conditions)
	first, firstValid := rules.FactorizeFilters(flow.AsJoin(addedInner.Over(addedInputs)), inputs, conditions)
	second, secondValid := rules.FactorizeFilters(flow.AsJoin(referentInner.Over(referentInputs)), inputs, conditions)
	if !firstValid || !secondValid {
		return Match{}, false
	}
	shared, met := meet(first.Op, second.Op)
	if !met {
		return Match{}, false
	}
	chain := flow.FilterChain(shared)
	return Match{
		Shared:   chain[len(chain)-1],
		New:      addedOuter.Refine(added, addedInner, first),
		Referent: referentOuter.Refine(referent, referentInner, second),
	}, true
}
