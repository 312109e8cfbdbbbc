package flow

import (
	"maps"
	"slices"
)

// Needs returns the columns that each operation must keep for its consumers.
func (g *Graph) Needs() map[ID]ColumnSet {
	ops, needs := g.Operations(), map[ID]ColumnSet{}
	for _, op := range ops {
		needs[op.ID()] = ColumnSet{}
	}
	for _, op := range slices.Backward(ops) {
		for i, reads := range op.Reads(needs[op.ID()]) {
			maps.Copy(needs[op.Inputs()[i].ID()], reads)
		}
	}
	return needs
}

// Users returns the requirements that each operation feeds, sorted.
func (g *Graph) Users() map[ID][]string {
	users := map[ID][]string{}
	for _, target := range g.Targets() {
		for _, op := range Operations(target) {
			if names := users[op.ID()]; len(names) == 0 || names[len(names)-1] != target.Requirement {
				users[op.ID()] = append(names, target.Requirement)
			}
		}
	}
	return users
}

// Slice returns the runnable design of the requirements that keep accepts. It computes no column or measure
// that only the others wanted, so it cannot fail on their account.
func (g *Graph) Slice(keep func(requirement string) bool) *Graph {
	kept := NewGraph(slices.DeleteFunc(g.Targets(), func(target *Target) bool { return !keep(target.Requirement) })...)
	needs := kept.Needs()
	narrow := Transform(func(op Operation, transform func(Operation) Rewrite) (Rewrite, bool) {
		wide, canNarrow := op.(narrower)
		if !canNarrow {
			return Rewrite{}, false
		}
		narrowed := wide.narrow(needs[op.ID()])
		if narrowed.ID() == op.Inputs()[0].ID() { // Nothing is left of it.
			return transform(narrowed), true
		}
		return Rebuild(narrowed, transform), true
	})
	slice := NewGraph()
	for _, target := range kept.Targets() {
		slice.Add(AsTarget(narrow(target)))
	}
	return slice
}
