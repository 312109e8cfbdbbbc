package match

import (
	"slices"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// unions unites once the branches that two unions both have, with the columns of both. Filters in which those
// branches differ must be able to move above the union.
func unions(added, referent *flow.Union) []Match {
	var addedPositions, referentPositions []int
	for r, offered := range referent.Branches {
		for a, wanted := range added.Branches {
			if _, met := meet(wanted.Input, offered.Input); met && !slices.Contains(addedPositions, a) {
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
	inputs, aligned := alignInputs(addedInner, referentInner)
	if !aligned {
		return nil
	}
	branches := make([]flow.Branch, len(inputs.shared))
	for i, input := range inputs.shared {
		columns := slices.Concat(addedInner.Branches[i].Columns, referentInner.Branches[i].Columns)
		branches[i] = flow.Branch{Input: input, Columns: columns}
	}
	shared, _ := flow.NewUnion(branches)
	first, firstValid := readUnion(shared, addedInner.Over(inputs.added).Op)
	second, secondValid := readUnion(shared, referentInner.Over(inputs.referent).Op)
	if !firstValid || !secondValid {
		return nil
	}
	return []Match{{
		Shared:   shared,
		New:      addedOuter.Refine(added, addedInner, first),
		Referent: referentOuter.Refine(referent, referentInner, second),
	}}
}

// readUnion rewrites a union of filters of the shared union's inputs to read that one.
func readUnion(shared *flow.Union, op flow.Operation) (flow.Rewrite, bool) {
	union, isUnion := op.(*flow.Union)
	if !isUnion {
		return flow.Rewrite{}, false
	}
	factorized, valid := rules.FactorizeOverUnion(union, shared.Inputs())
	if !valid {
		return flow.Rewrite{}, false
	}
	return factorized.Refine(union, flow.Unfiltered(factorized.Op), flow.Keep(shared)), true
}
