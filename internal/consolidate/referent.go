// Package consolidate is the CoAl algorithm of Jovanovic, Romero, Simitsis and Abelló: it merges a new
// requirement's flow into the referent design. It also takes one out again.
package consolidate

import (
	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/match"
)

// Limits bound a search by counts, never by time, so that its result is the same on every machine.
type Limits struct {
	// States is the budget: how many designs it may price.
	States int
	// Patience is how many states in a row it may explore without finding a clearly cheaper one.
	Patience int
	// Counterparts is how many of the referent's operations it compares one operation with, in one state.
	Counterparts int
	// WithoutR1 switches the paper's rule R1 off: every operation is reordered and compared in every state, whether or
	// not there is a full match.
	WithoutR1 bool
	// Exhaustive explores every state that the budget allows, however unpromising.
	Exhaustive bool
}

// DefaultLimits returns those that designs are planned with.
func DefaultLimits() Limits { return Limits{States: 1000, Patience: 3, Counterparts: 3} }

// Referent is a design that requirements are merged into, and taken out of. It is for one goroutine.
type Referent struct {
	graph   *flow.Graph
	limits  Limits
	pricer  *cost.Pricer
	matcher *match.Matcher
}

// NewReferent takes over a graph, and a pricer for its sources.
func NewReferent(graph *flow.Graph, pricer *cost.Pricer, limits Limits) *Referent {
	return &Referent{graph: graph, limits: limits, pricer: pricer, matcher: match.NewMatcher(pricer)}
}

// Graph returns the design as it stands.
func (r *Referent) Graph() *flow.Graph { return r.graph }

// Pricer returns the pricer, which knows the design's operations.
func (r *Referent) Pricer() *cost.Pricer { return r.pricer }

// Price prices a design over the same sources.
func (r *Referent) Price(design *flow.Graph) float64 {
	r.forget()
	return r.pricer.Total(design)
}

// Outcome says what merging a requirement came to.
type Outcome struct {
	// Operations counts those of the requirement's flow once merged, and Reused those that others use too.
	Operations, Reused int
	// States counts the designs that the search priced. Exhausted is set if the budget ended it.
	States    int
	Exhausted bool
	Effort
}

// Effort is what the paper's experiment counts of a search, besides its states.
type Effort struct {
	// Matches counts those that comparisons found, Transitions the reorderings that were applied to a state, and
	// Solutions the list of alternatives.
	Matches, Transitions, Solutions int
}

// Merge adds the targets of one requirement, by the cheapest set of matches that it finds. The design never grows
// dearer than by leaving their flow as it is.
func (r *Referent) Merge(targets ...*flow.Target) Outcome {
	s := newSearch(r, targets[0].Requirement)
	s.run(targets)
	outcome := s.integrate()
	r.forget()
	return outcome
}

// scratch is how many operations outside the design may be remembered, whatever its size.
const scratch = 4096

// forget drops what is known of the states that were not chosen, once that outweighs the design.
func (r *Referent) forget() {
	if r.pricer.Remembered() > 2*r.graph.Len()+scratch {
		*r = *NewReferent(r.graph, r.pricer.For(r.graph), r.limits)
	}
}

// Remove takes requirements out, and narrows again what was generalized for them.
func (r *Referent) Remove(requirements ...string) {
	var used []flow.Operation
	for _, name := range requirements {
		used = append(used, flow.Operations(r.graph.TargetsOf(name)...)...)
		r.graph.Remove(name)
	}
	r.narrow(r.graph, used, func(op flow.Operation) [][]flow.Replacement { return r.matcher.Narrowings(r.graph, op) })
	r.graph.Shed()
	r.forget()
}

// Shared counts the operations of a requirement's flow, and those of them that feed another requirement too. Behind
// the result of another requirement, nothing counts.
func (r *Referent) Shared(requirement string) (operations, shared, sharedSources int) {
	known := map[flow.ID]bool{}
	var feedsOthers func(flow.Operation) bool
	feedsOthers = func(op flow.Operation) bool {
		if target, isTarget := op.(*flow.Target); isTarget {
			return target.Requirement != requirement
		}
		answer, found := known[op.ID()]
		for _, consumer := range r.graph.Node(op.ID()).Consumers {
			if found || answer {
				break
			}
			answer = feedsOthers(consumer)
		}
		known[op.ID()] = answer
		return answer
	}
	for _, op := range ownOperations(r.graph, requirement) {
		if operations++; feedsOthers(op) {
			if shared++; op.Kind() == flow.KindSource {
				sharedSources++
			}
		}
	}
	return operations, shared, sharedSources
}

// ownOperations returns a requirement's flow, inputs first, as far as the results of other requirements.
func ownOperations(design *flow.Graph, requirement string) []flow.Operation {
	var ops []flow.Operation
	seen := map[flow.ID]bool{}
	var visit func(flow.Operation)
	visit = func(op flow.Operation) {
		if seen[op.ID()] {
			return
		}
		if seen[op.ID()] = true; op.Kind() != flow.KindResult {
			for _, input := range op.Inputs() {
				visit(input)
			}
		}
		ops = append(ops, op)
	}
	for _, target := range design.TargetsOf(requirement) {
		visit(target)
	}
	return ops
}
