package taxonomy

import (
	"slices"

	"coal.dev/coal/internal/flow"
)

// Classify returns the class of each operation of a design. That is ClassOf, except for the filters that part one
// stream among a requirement's tables: together they are a router. To keep a quarantine is still to filter.
func Classify(graph *flow.Graph) map[flow.ID]Class {
	classes, tables := map[flow.ID]Class{}, map[string][]*flow.Target{}
	for _, op := range graph.Operations() {
		classes[op.ID()] = ClassOf(op)
		if target, isTarget := op.(*flow.Target); isTarget && !target.Quarantines() {
			tables[target.Requirement] = append(tables[target.Requirement], target)
		}
	}
	for _, targets := range tables {
		for _, route := range routes(targets) {
			classes[route] = Router
		}
	}
	return classes
}

// routes returns each filter that has a sibling on the same stream, where each feeds a table that the other does not.
func routes(targets []*flow.Target) (found []flow.ID) {
	fed, siblings := map[flow.ID][]*flow.Target{}, map[flow.ID][]flow.ID{}
	for _, target := range targets {
		for _, op := range flow.Operations(target) {
			filter, isFilter := op.(*flow.Filter)
			if isFilter && fed[op.ID()] == nil {
				stream := flow.Unfiltered(filter.Input).ID()
				siblings[stream] = append(siblings[stream], op.ID())
			}
			fed[op.ID()] = append(fed[op.ID()], target)
		}
	}
	feedsMore := func(a, b flow.ID) bool {
		return slices.ContainsFunc(fed[a], func(target *flow.Target) bool { return !slices.Contains(fed[b], target) })
	}
	for _, filters := range siblings {
		for _, one := range filters {
			if slices.ContainsFunc(filters, func(other flow.ID) bool { return feedsMore(one, other) && feedsMore(other, one) }) {
				found = append(found, one)
			}
		}
	}
	return found
}
