package match

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// maxPairings bounds the ways of pairing sides that read the same table, which grow as a factorial.
const maxPairings = 48

// pair is a side of the new join, and the side of the referent's join that it is to be.
type pair struct{ added, referent flow.Side }

// pairing is in the order of the referent's sides.
type pairing []pair

func (p pairing) roles() (added, referent []flow.Role) {
	for _, pair := range p {
		added, referent = append(added, pair.added.Role), append(referent, pair.referent.Role)
	}
	return added, referent
}

func (p pairing) has(referent flow.Role) bool {
	return slices.ContainsFunc(p, func(pair pair) bool { return pair.referent.Role == referent })
}

func (p pairing) without(drop func(pair) bool) pairing {
	return slices.DeleteFunc(slices.Clone(p), drop)
}

func (p pairing) equal(other pairing) bool {
	return slices.EqualFunc(p, other, func(a, b pair) bool {
		return a.added.Role == b.added.Role && a.referent.Role == b.referent.Role
	})
}

// inReferent restates those of the new join's predicates that read only paired sides.
func (p pairing) inReferent(predicates []*expr.Expr) []*expr.Expr {
	roles := map[flow.Role]flow.Role{}
	for _, pair := range p {
		roles[pair.added.Role] = pair.referent.Role
	}
	var restated []*expr.Expr
	for _, predicate := range predicates {
		if predicate.ReadsOnly(func(id expr.ColumnID) bool { return roles[flow.RoleOf(id)] != "" }) {
			restated = append(restated, predicate.Rename(func(id expr.ColumnID) expr.ColumnID {
				return roles[flow.RoleOf(id)].Column(flow.Inner(id))
			}))
		}
	}
	return expr.Set(restated...)
}

// overlaps returns the sets of sides worth sharing: each largest connected one, and since sharing a side can cost
// the early use of its filter, also each of those less one side, or less all the sides that are filtered differently.
func overlaps(added, referent *flow.Join) []pairing {
	var found []pairing
	add := func(pairings []pairing) {
		for _, candidate := range pairings {
			if !slices.ContainsFunc(found, candidate.equal) {
				found = append(found, candidate)
			}
		}
	}
	for _, whole := range pairings(added.Sides, referent.Sides) {
		links := commonLinks(whole, added, referent)
		add(whole.components(links))
	}
	largest := slices.DeleteFunc(slices.Clone(found), func(p pairing) bool { return slices.ContainsFunc(found, p.within) })
	found = slices.Clone(largest)
	for _, whole := range largest[:min(len(largest), maxOverlaps)] {
		links := commonLinks(whole, added, referent)
		differs := func(p pair) bool { return p.added.Input.ID() != p.referent.Input.ID() }
		add(whole.without(differs).components(links))
		for _, left := range whole {
			if differs(left) {
				add(whole.without(func(p pair) bool { return p.added.Role == left.added.Role }).components(links))
			}
		}
	}
	return found
}

// within reports whether the other pairing has all of this one's pairs, and more.
func (p pairing) within(other pairing) bool {
	return len(p) < len(other) && other.without(func(pair pair) bool { return !p.has(pair.referent.Role) }).equal(p)
}

// pairings returns the ways to pair as many sides as have a counterpart.
func pairings(added, referent []flow.Side) []pairing {
	if len(referent) == 0 {
		return []pairing{nil}
	}
	var all []pairing
	offered, counterparts := referent[0], 0
	for i, wanted := range added {
		if !canPair(wanted, offered) || len(all) >= maxPairings {
			continue
		}
		counterparts++
		for _, rest := range pairings(slices.Delete(slices.Clone(added), i, i+1), referent[1:]) {
			all = append(all, append(pairing{{wanted, offered}}, rest...))
		}
	}
	// A side goes unpaired only if it must, or if that leaves a counterpart for a later side of the same table.
	rivals := 0
	for _, later := range referent[1:] {
		if canPair(later, offered) {
			rivals++
		}
	}
	if counterparts <= rivals && len(all) < maxPairings {
		all = append(all, pairings(added, referent[1:])...)
	}
	return all[:min(len(all), maxPairings)]
}

func canPair(a, b flow.Side) bool {
	if a.Optional || b.Optional {
		return a.Optional == b.Optional && a.Input.ID() == b.Input.ID()
	}
	_, met := meet(a.Input, b.Input)
	return met
}

// link is a predicate that both joins have: the referent's sides that it reads, and the optional side that it is the
// ON of, if any.
type link struct {
	roles    []flow.Role
	optional flow.Role
}

func commonLinks(pairs pairing, added, referent *flow.Join) []link {
	var links []link
	for _, condition := range pairs.inReferent(added.Conditions) {
		if expr.Contains(referent.Conditions, condition) {
			links = append(links, link{roles: flow.RolesOf(condition)})
		}
	}
	for _, pair := range pairs {
		on := pairs.inReferent(pair.added.On)
		if pair.added.Optional && len(on) == len(pair.added.On) && slices.EqualFunc(on, pair.referent.On, expr.Same) {
			links = append(links, link{roles: flow.RolesOf(on...), optional: pair.referent.Role})
		}
	}
	return links
}

// components splits a pairing into the sets of two or more sides that links hold together.
func (p pairing) components(links []link) []pairing {
	var components []pairing
	for _, start := range p {
		if start.referent.Optional ||
			slices.ContainsFunc(components, func(c pairing) bool { return c.has(start.referent.Role) }) {
			continue
		}
		if reached := p.reach(start.referent.Role, links); len(reached) > 1 {
			components = append(components, p.without(func(pair pair) bool { return !reached[pair.referent.Role] }))
		}
	}
	return components
}

func (p pairing) reach(start flow.Role, links []link) map[flow.Role]bool {
	reached := map[flow.Role]bool{start: true}
	for size := 0; size < len(reached); {
		size = len(reached)
		for _, link := range links {
			if link.joins(p, reached) {
				for _, role := range link.roles {
					reached[role] = true
				}
			}
		}
	}
	return reached
}

// joins reports whether the link brings its sides to those reached: a condition from any one of them, and an ON
// only once all that its optional side depends on are there.
func (l link) joins(pairs pairing, reached map[flow.Role]bool) bool {
	if slices.ContainsFunc(l.roles, func(role flow.Role) bool { return !pairs.has(role) }) {
		return false
	}
	if l.optional == "" {
		return slices.ContainsFunc(l.roles, func(role flow.Role) bool { return reached[role] })
	}
	return !slices.ContainsFunc(l.roles, func(role flow.Role) bool { return role != l.optional && !reached[role] })
}
