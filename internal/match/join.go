package match

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// maxOverlaps bounds the matches between two joins. The largest come first.
const maxOverlaps = 12

// joins returns a match for each promising set of sides that two joins have in common.
func joins(added, referent *flow.Join) []Match {
	var matches []Match
	found := overlaps(added, referent)
	for _, pairs := range found[:min(len(found), maxOverlaps)] {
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
	inputs, aligned := alignInputs(addedInner, referentInner)
	if !aligned {
		return Match{}, false
	}
	conditions := expr.Common(referentInner.Conditions, addedInner.Conditions)
	first, firstValid := rules.FactorizeFilters(flow.AsJoin(addedInner.Over(inputs.added)), inputs.shared, conditions)
	second, secondValid := rules.FactorizeFilters(
		flow.AsJoin(referentInner.Over(inputs.referent)), inputs.shared, conditions)
	if !firstValid || !secondValid || flow.Unfiltered(first.Op).ID() != flow.Unfiltered(second.Op).ID() {
		return Match{}, false
	}
	return Match{
		Shared:   flow.Unfiltered(first.Op),
		New:      addedOuter.Refine(added, addedInner, first),
		Referent: referentOuter.Refine(referent, referentInner, second),
	}, true
}
