package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// AssociateUnion unites two or more of a union's branches first, given by position, and also returns that inner
// union. It is always valid, since a flow's unions all keep duplicates: UNION is an aggregate above one.
func AssociateUnion(union *flow.Union, positions []int) (flow.Rewrite, *flow.Union) {
	var first, rest []flow.Branch
	for _, position := range positions {
		first = append(first, union.Branches[position])
	}
	for position, branch := range union.Branches {
		if !slices.Contains(positions, position) {
			rest = append(rest, branch)
		}
	}
	inner, columns := flow.NewUnion(first)
	if len(rest) == 0 {
		return union.As(inner, columns), inner
	}
	return union.As(flow.NewUnion(append(rest, flow.Branch{Input: inner, Columns: columns}))), inner
}

// FlattenUnion is association undone: it makes one union of a union and one that is a branch of it.
func FlattenUnion(outer, inner *flow.Union) flow.Rewrite {
	var branches []flow.Branch
	for _, branch := range outer.Branches {
		if branch.Input.ID() != inner.ID() {
			branches = append(branches, branch)
			continue
		}
		for _, nested := range inner.Branches {
			columns := make([]expr.ColumnID, len(branch.Columns))
			for i, id := range branch.Columns {
				columns[i] = counterpart(inner.Columns, nested.Columns)(id)
			}
			branches = append(branches, flow.Branch{Input: nested.Input, Columns: columns})
		}
	}
	return outer.As(flow.NewUnion(branches))
}
