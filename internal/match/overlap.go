package match

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// maxGrowths bounds the ways of pairing sides that read the same table, which grow as a factorial.
const maxGrowths = 64

// parts is a join, or any other operation taken as a join of one side.
type parts struct {
	sides      []flow.Side
	conditions []*expr.Expr
}

// pair is a side of the new join, and the side of the referent's join that it is to be.
type pair struct{ added, referent *flow.Side }

func (p pair) required() bool { return !p.added.Optional && !p.referent.Optional }

// overlap is a connected set of pairs. Each is linked to those before it, and the first is required in both joins.
type overlap []pair

// referentRole returns the counterpart of a side of the new join, or nothing.
func (o overlap) referentRole(added flow.Role) flow.Role {
	if i := slices.IndexFunc(o, func(p pair) bool { return p.added.Role == added }); i >= 0 {
		return o[i].referent.Role
	}
	return ""
}

func (o overlap) hasReferent(role flow.Role) bool {
	return slices.ContainsFunc(o, func(p pair) bool { return p.referent.Role == role })
}

func (o overlap) within(other overlap) bool {
	return !slices.ContainsFunc(o, func(p pair) bool { return other.referentRole(p.added.Role) != p.referent.Role })
}

// has reports whether a list of the referent's predicates has one of the new join's. It compares equalities of columns,
// which most are, without restating them.
func (o overlap) has(referent []*expr.Expr, added *expr.Expr) bool {
	if !added.ReadsOnly(func(id expr.ColumnID) bool { return o.referentRole(flow.RoleOf(id)) != "" }) {
		return false
	}
	same := func(added, referent expr.ColumnID) bool {
		return flow.Inner(added) == flow.Inner(referent) && o.referentRole(flow.RoleOf(added)) == flow.RoleOf(referent)
	}
	if a, b, plain := flow.EquatedColumns(added); plain {
		return slices.ContainsFunc(referent, func(e *expr.Expr) bool {
			x, y, plain := flow.EquatedColumns(e)
			return plain && (same(a, x) && same(b, y) || same(a, y) && same(b, x))
		})
	}
	return expr.Contains(referent, added.Rename(func(id expr.ColumnID) expr.ColumnID {
		return o.referentRole(flow.RoleOf(id)).Column(flow.Inner(id))
	}))
}

// overlapping finds the overlaps of two joins.
type overlapping struct {
	added, referent parts
	possible        []pair
	found           []overlap
	growths         int
}

// overlaps returns the overlaps that no other contains, the largest first.
func overlaps(added, referent parts) []overlap {
	search := overlapping{added: added, referent: referent}
	for offered := range referent.sides {
		for wanted := range added.sides {
			if p := (pair{&added.sides[wanted], &referent.sides[offered]}); canPair(p) {
				search.possible = append(search.possible, p)
			}
		}
	}
	for _, start := range search.possible {
		if start.required() && !slices.ContainsFunc(search.found, overlap{start}.within) {
			search.grow(overlap{start})
		}
	}
	slices.SortStableFunc(search.found, func(a, b overlap) int { return len(b) - len(a) })
	var largest []overlap
	for _, found := range search.found {
		if !slices.ContainsFunc(largest, found.within) {
			largest = append(largest, found)
		}
	}
	return largest
}

func canPair(p pair) bool {
	a, b := p.added, p.referent
	if a.Optional {
		a, b = b, a
	}
	switch {
	case a.Unread != b.Unread || flow.Unfiltered(a.Input).ID() != flow.Unfiltered(b.Input).ID():
		return false
	case a.Optional:
		return a.Input.ID() == b.Input.ID()
	default:
		return !b.Optional || expr.ImpliesAll(flow.Filters(a.Input), flow.Filters(b.Input))
	}
}

func (s *overlapping) spent() bool { return s.growths > maxGrowths+2*len(s.added.sides) }

// grow adds one linked pair after another. Where two such pairs want the same side, it tries each.
func (s *overlapping) grow(o overlap) {
	if s.growths++; s.spent() {
		return
	}
	var first *pair
	for i, p := range s.possible {
		if first != nil && s.spent() {
			return
		}
		rival := first == nil || first.added.Role == p.added.Role || first.referent.Role == p.referent.Role
		if !rival || o.referentRole(p.added.Role) != "" || o.hasReferent(p.referent.Role) {
			continue
		}
		if grown := append(slices.Clip(o), p); s.links(grown) {
			if s.grow(grown); first == nil {
				first = &s.possible[i]
			}
		}
	}
	if first == nil {
		s.found = append(s.found, o)
	}
}

// links reports whether both joins link the last pair of an overlap to the others in the same way.
func (s *overlapping) links(o overlap) bool {
	last := o[len(o)-1]
	count := func(added, referent []*expr.Expr) (n int) {
		for _, e := range added {
			if o.has(referent, e) {
				n++
			}
		}
		return n
	}
	switch on, theirs := last.added.On, last.referent.On; {
	case last.added.Optional && last.referent.Optional:
		return len(on) == len(theirs) && count(on, theirs) == len(on)
	case last.added.Optional:
		return len(on) > 0 && count(on, s.referent.conditions) == len(on)
	case last.referent.Optional:
		return len(theirs) > 0 && count(s.added.conditions, theirs) == len(theirs)
	}
	required := slices.DeleteFunc(slices.Clone(o), func(p pair) bool { return !p.required() })
	return slices.ContainsFunc(s.added.conditions, func(condition *expr.Expr) bool {
		return !condition.ReadsOnly(func(id expr.ColumnID) bool { return !last.added.Role.Owns(id) }) &&
			condition.ReadsOnly(func(id expr.ColumnID) bool { return required.referentRole(flow.RoleOf(id)) != "" }) &&
			o.has(s.referent.conditions, condition)
	})
}

// without returns what stays linked to one another of an overlap, once some pairs are left out.
func without(o overlap, drop func(pair) bool, added, referent parts) []overlap {
	only := func(join parts, role func(pair) flow.Role) parts {
		join.sides = slices.DeleteFunc(slices.Clone(join.sides), func(side flow.Side) bool {
			return !slices.ContainsFunc(o, func(p pair) bool { return role(p) == side.Role && !drop(p) })
		})
		return join
	}
	return overlaps(
		only(added, func(p pair) flow.Role { return p.added.Role }),
		only(referent, func(p pair) flow.Role { return p.referent.Role }))
}
