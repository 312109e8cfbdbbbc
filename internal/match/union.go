package match

import (
	"slices"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// unions unites once the branches that two unions both have, with the columns of both.
func unions(added, referent *flow.Union) []Match {
	var addedPositions, referentPositions []int
	for r, offered := range referent.Branches {
		for a, wanted := range added.Branches {
			if wanted.Input.ID() == offered.Input.ID() && !slices.Contains(addedPositions, a) {
				addedPositions, referentPositions = append(addedPositions, a), append(referentPositions, r)
				break
			}
		}
	}
	if len(addedPositions) < 2 {
		return nil
	}
	addedOuter, addedInner := rules.AssociateUnion(added, addedPositions)
	referentOuter, referentInner := rules.AssociateUnion(referent, referentPositions)
	branches := slices.Clone(referentInner.Branches)
	for i := range branches {
		branches[i].Columns = slices.Concat(branches[i].Columns, addedInner.Branches[i].Columns)
	}
	shared, _ := flow.NewUnion(branches)
	return []Match{{
		Shared:   shared,
		New:      addedOuter.Refine(added, addedInner, flow.Keep(shared)),
		Referent: referentOuter.Refine(referent, referentInner, flow.Keep(shared)),
	}}
}
