package match

import (
	"slices"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// unions unites once the branches that two unions both have, with the columns of both. Filters in which those
// branches differ must be able to move above the union.
func (m *Matcher) unions(added, referent *flow.Union) []Match {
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
	var branches []flow.Branch
	var addedInputs, referentInputs []flow.Rewrite
	for i, offered := range referentInner.Branches {
		wanted := addedInner.Branches[i]
		inputs, aligned := m.align(wanted.Input, offered.Input)
		if !aligned {
			return nil
		}
		columns := slices.Concat(wanted.Columns, offered.Columns)
		branches = append(branches, flow.Branch{Input: inputs.Shared, Columns: columns})
		addedInputs, referentInputs = append(addedInputs, inputs.New), append(referentInputs, inputs.Referent)
	}
	shared, _ := flow.NewUnion(branches)
	first, firstValid := readUnion(shared, addedInner.Over(addedInputs).Op)
	second, secondValid := readUnion(shared, referentInner.Over(referentInputs).Op)
	if !firstValid || !secondValid {
		return nil
	}
	return []Match{{
		Shared:   shared,
		New:      addedOuter.Substitute(addedInner, first),
		Referent: referentOuter.Substitute(referentInner, second),
	}}
}

// readUnion rewrites a union of filters of the shared union's inputs to read that one.
func readUnion(shared *flow.Union, op flow.Operation) (flow.Rewrite, bool) {
	union, isUnion := op.(*flow.Union)
	if !isUnion {
		return flow.Rewrite{}, false
	}
	factorized, valid := rules.FactorizeFilterUnion(union, shared.Inputs())
	if !valid {
		return flow.Rewrite{}, false
	}
	return factorized.Substitute(flow.Unfiltered(factorized.Op), flow.Keep(shared)), true
}
