// Package consolidate is the CoAl algorithm of Jovanovic, Romero, Simitsis and Abelló: it merges a new
// requirement's flow into the referent design.
package consolidate

import (
	"cmp"
	"slices"
	"strings"

	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/match"
)

// The search is bounded by counts, never by time, so that its result is the same on every machine.
const (
	maxStates = 1000
	// patience is how many states in a row may be explored without finding a cheaper one.
	patience = 6
	// minSaving is the share of a requirement's own cost below which a saving is rounding, not worth a reordering.
	minSaving = 1e-9
)

// Outcome says what merging a requirement came to.
type Outcome struct {
	// Operations counts those of the requirement's flow once merged, and Reused those that others use too.
	Operations, Reused int
	// States counts the designs that the search priced.
	States int
}

// state is the referent and the new flow, both reordered for the matches made so far. Operations are interned, so
// the matched area is simply what they share.
type state struct {
	design *flow.Graph
	// cost is what the state adds to the cost of the referent.
	cost float64
}

type search struct {
	referent    *flow.Graph
	requirement string
	pricer      *cost.Pricer
	// queue has the states whose matched area may grow, cheapest first. Every state is a whole, runnable design, so
	// each is also an alternative; of the paper's list of those only the cheapest is kept.
	queue    []state
	cheapest state
	margin   float64
	seen     map[string]bool
}

// Merge adds a requirement's flow to the referent, by the cheapest set of matches that it finds. The referent
// never grows dearer than by leaving the flow as it is.
func Merge(referent *flow.Graph, target *flow.Target, pricer *cost.Pricer) Outcome {
	s := &search{referent: referent, requirement: target.Requirement, pricer: pricer, seen: map[string]bool{}}
	s.matchLeaves(target)
	for idle := 0; len(s.queue) > 0 && idle < patience && len(s.seen) < maxStates; idle++ {
		current, best := s.queue[0], s.cheapest.cost
		s.queue = s.queue[1:]
		for _, found := range s.compare(s.explore(current.design)) {
			s.enqueue(reorder(current.design, found))
		}
		if s.cheapest.cost < best {
			idle = -1
		}
	}
	return s.integrate()
}

// matchLeaves starts the search. Interning matches the sources, and with them every operation that is equal as it
// stands.
func (s *search) matchLeaves(target *flow.Target) {
	design := s.referent.Draft()
	design.Add(target)
	s.cheapest = state{design: design, cost: s.pricer.Delta(design)}
	s.margin = s.cheapest.cost * minSaving
	s.queue, s.seen[signature(design)] = []state{s.cheapest}, true
}

// found is a match, with the operations that it is between.
type found struct {
	match.Match
	candidate
}

// compare follows the paper's rule R1: while there is a full match, it looks no further.
func (s *search) compare(candidates []candidate) []found {
	var full, partial []found
	for _, pair := range candidates {
		for _, m := range match.Compare(pair.added, pair.referent) {
			if m.Full() && m.Shared.ID() == pair.referent.ID() {
				full = append(full, found{m, pair})
			} else {
				partial = append(partial, found{m, pair})
			}
		}
	}
	if len(full) > 0 {
		return full
	}
	return partial
}

// reorder applies one match (the paper's invariant I1), for every consumer of the two operations.
func reorder(design *flow.Graph, f found) *flow.Graph {
	next := design.Draft()
	next.Replace(map[flow.ID]flow.Rewrite{f.added.ID(): f.New, f.referent.ID(): f.Referent})
	mergeFilters(next)
	return next
}

// enqueue takes partial matches too, where the paper stops at them: once the rest of an operation is split off,
// the part that is shared is a full match, and the operations above it may match in turn.
func (s *search) enqueue(design *flow.Graph) {
	key := signature(design)
	if s.seen[key] || len(s.seen) >= maxStates {
		return
	}
	s.seen[key] = true
	next := state{design: design, cost: s.pricer.Delta(design)}
	at, _ := slices.BinarySearchFunc(s.queue, next, func(a, b state) int { return cmp.Compare(a.cost, b.cost) })
	s.queue = slices.Insert(s.queue, at, next)
	if next.cost < s.cheapest.cost-s.margin {
		s.cheapest = next
	}
}

func signature(design *flow.Graph) string {
	var ids strings.Builder
	for _, target := range design.ChangedTargets() {
		ids.WriteString(string(target.ID()))
	}
	return ids.String()
}

func (s *search) integrate() Outcome {
	s.cheapest.design.Commit()
	outcome, others := Outcome{States: len(s.seen)}, s.usedByOthers(s.referent)
	for _, op := range flow.Operations(s.referent.TargetsOf(s.requirement)...) {
		outcome.Operations++
		if others(op) {
			outcome.Reused++
		}
	}
	return outcome
}
