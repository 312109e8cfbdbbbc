// Package match compares an operation of a new flow with one of the referent, and reorders both so that what
// they have in common is one operation.
package match

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// Match is a way to make two operations share work.
type Match struct {
	// Shared is the operation that both then are, or read.
	Shared flow.Operation
	// New and Referent stand for the two operations.
	New, Referent flow.Rewrite
}

// Full reports whether the two operations become one. Otherwise the match is partial: one of them, or each, does
// the rest of its work on the shared result.
func (m Match) Full() bool {
	return m.New.Op.ID() == m.Shared.ID() && m.Referent.Op.ID() == m.Shared.ID()
}

// Compare returns the matches between two operations. It finds one only where their inputs are the same already,
// but for filters that can be moved out of the way: that is the paper's invariant I2.
func Compare(added, referent flow.Operation) []Match {
	switch added := added.(type) {
	case *flow.Filter:
		return ofKind(added, referent, filters)
	case *flow.Function:
		return ofKind(added, referent, functions)
	case *flow.Join:
		return ofKind(added, referent, joins)
	case *flow.Union:
		return ofKind(added, referent, unions)
	case *flow.Aggregate:
		return ofKind(added, referent, aggregates)
	default:
		return nil // The others match only when they are equal, and then they are one already.
	}
}

func ofKind[Op flow.Operation](added Op, referent flow.Operation, compare func(added, referent Op) []Match) []Match {
	if same, ok := referent.(Op); ok {
		return compare(added, same)
	}
	return nil
}

// meet returns the last operation that two others are both filters of, or are.
func meet(a, b flow.Operation) (flow.Operation, bool) {
	below := flow.FilterChain(b)
	for _, op := range flow.FilterChain(a) {
		if slices.ContainsFunc(below, func(other flow.Operation) bool { return other.ID() == op.ID() }) {
			return op, true
		}
	}
	return nil, false
}

// align restates two filters of one operation as filters of the most that they have in common.
func align(added, referent flow.Operation) (Match, bool) {
	base, met := meet(added, referent)
	if !met {
		return Match{}, false
	}
	wanted, _ := flow.FiltersAbove(base, added)
	offered, _ := flow.FiltersAbove(base, referent)
	common := expr.Common(offered, wanted)
	shared := flow.NewFilter(base, common...)
	switch {
	case expr.ImpliesAll(wanted, offered):
		shared, common = referent, offered
	case expr.ImpliesAll(offered, wanted):
		shared, common = added, wanted
	}
	first, firstValid := rules.SplitFilter(wanted, shared, common)
	second, secondValid := rules.SplitFilter(offered, shared, common)
	return Match{Shared: shared, New: first, Referent: second}, firstValid && secondValid
}

// alignment is what align gives for each pair of inputs of two operations.
type alignment struct {
	shared          []flow.Operation
	added, referent []flow.Rewrite
}

func alignInputs(added, referent flow.Operation) (alignment, bool) {
	var all alignment
	for i, input := range referent.Inputs() {
		aligned, valid := align(added.Inputs()[i], input)
		if !valid {
			return alignment{}, false
		}
		all.shared = append(all.shared, aligned.Shared)
		all.added, all.referent = append(all.added, aligned.New), append(all.referent, aligned.Referent)
	}
	return all, true
}
