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

// Slice returns the runnable design of the requirements that keep accepts. It computes no column or measure, and
// looks up no table, that only the others wanted.
func (g *Graph) Slice(keep func(requirement string) bool) *Graph {
	slice := NewGraph(slices.DeleteFunc(g.Targets(), func(target *Target) bool { return !keep(target.Requirement) })...)
	slice.Shed()
	return slice
}

// Shed takes out the columns, measures and lookups that no target needs.
func (g *Graph) Shed() {
	for again := true; again; {
		again = false
		needs := g.Needs()
		narrow := Transform(func(op Operation, transform func(Operation) Rewrite) (Rewrite, bool) {
			var narrowed Rewrite
			wanted := needs[op.ID()]
			switch op := op.(type) {
			case *Join:
				narrowed = op.Only(wanted)
				again = again || narrowed.Op != Operation(op) // The keys of what it has dropped are needed no longer.
			case narrower:
				narrowed = Keep(op.narrow(wanted))
			default:
				return Rewrite{}, false
			}
			if slices.Contains(op.Inputs(), narrowed.Op) { // Nothing is left of it.
				return narrowed.Then(transform(narrowed.Op)), true
			}
			return narrowed.Then(Rebuild(narrowed.Op, transform)), true
		})
		for _, target := range g.Targets() {
			g.replaceTarget(target, AsTarget(narrow(target)))
		}
	}
}
