package consolidate

import (
	"cmp"
	"maps"
	"slices"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// maxCounterparts bounds how many of the referent's operations one new operation is compared with in a state.
const maxCounterparts = 24

// candidate is an operation of the new flow, and one of the referent to compare it with.
type candidate struct{ added, referent flow.Operation }

// explore pairs each operation that the new flow has brought with those of its kind that stand on the same
// matched input, directly or behind filters that may move.
func (s *search) explore(design *flow.Graph) []candidate {
	var candidates []candidate
	others := s.usedByOthers(design)
	for _, added := range flow.Operations(design.TargetsOf(s.requirement)...) {
		if s.referent.Has(added) {
			continue
		}
		for _, referent := range counterparts(design, added, others) {
			candidates = append(candidates, candidate{added, referent})
		}
	}
	return candidates
}

// counterparts prefers operations that have many inputs in common with the new one, and then those most shared.
func counterparts(design *flow.Graph, added flow.Operation, usedByOthers func(flow.Operation) bool) []flow.Operation {
	ops, commonInputs := map[flow.ID]flow.Operation{}, map[flow.ID]int{}
	var visit func(flow.Operation)
	visit = func(input flow.Operation) {
		for _, consumer := range design.Node(input.ID()).Consumers {
			if consumer.Kind() == added.Kind() && consumer.ID() != added.ID() && usedByOthers(consumer) {
				ops[consumer.ID()] = consumer
				commonInputs[consumer.ID()]++
			}
			if filter, isFilter := consumer.(*flow.Filter); isFilter && filter.Movable() {
				visit(filter)
			}
		}
	}
	for _, input := range added.Inputs() {
		visit(flow.Unfiltered(input))
	}
	ranked := slices.SortedFunc(maps.Values(ops), func(a, b flow.Operation) int {
		return cmp.Or(
			cmp.Compare(commonInputs[b.ID()], commonInputs[a.ID()]),
			cmp.Compare(len(design.Node(b.ID()).Consumers), len(design.Node(a.ID()).Consumers)),
			cmp.Compare(a.ID(), b.ID()),
		)
	})
	return ranked[:min(len(ranked), maxCounterparts)]
}

// usedByOthers returns a test of whether an operation feeds a requirement other than the new one.
func (s *search) usedByOthers(design *flow.Graph) func(flow.Operation) bool {
	known := map[flow.ID]bool{}
	var used func(flow.Operation) bool
	used = func(op flow.Operation) bool {
		if target, isTarget := op.(*flow.Target); isTarget {
			return target.Requirement != s.requirement
		}
		answer, found := known[op.ID()]
		if !found {
			answer = slices.ContainsFunc(design.Node(op.ID()).Consumers, used)
			known[op.ID()] = answer
		}
		return answer
	}
	return used
}

// mergeFilters makes one filter of two that a reordering has stacked, if nothing else reads the lower.
func mergeFilters(design *flow.Graph) {
	merged := map[flow.ID]flow.Rewrite{}
	design.Changes(func(_, after flow.Node) {
		upper, isFilter := after.Op.(*flow.Filter)
		if !isFilter {
			return
		}
		if lower, stacked := upper.Input.(*flow.Filter); stacked && lower.Movable() &&
			len(design.Node(lower.ID()).Consumers) == 1 {
			if rewrite, valid := rules.SwapFilters(upper, lower); valid {
				merged[upper.ID()] = rewrite
			}
		}
	})
	design.Replace(merged)
}
