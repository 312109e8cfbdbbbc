package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	// It will see the rows that the join drops.
	distributedFilterMovable = demand("a filter that is distributed over a join can neither fail nor vary")
	// Each reader of a WITH query must see the same pairs.
	filteredJoinStable = demand("no filter goes into a volatile join")
	// o.id IS NULL above a left join finds the rows with no match, and below it finds nothing.
	filteredSidesRequired = demand("a filter is distributed only to required sides")
	paddedRowsRejected    = demand("a filter makes a left join an inner one only if no padded row passes it")
	// The rows of the preserved side stay whether they pass or not.
	onReadsOwnSide = demand("a part of an ON goes only to the optional side, and only if it reads that alone")
	onPartMovable  = demand("a part of an ON that goes to the optional side can neither fail nor vary")
)

// DistributeFilter moves predicates into the join that feeds them: to a side if they read only it, and else to
// the join's conditions.
func DistributeFilter(filter *flow.Filter, join *flow.Join) (flow.Rewrite, bool) {
	if !filteredJoinStable.holds(!flow.Arbitrary(join)) {
		return flow.Rewrite{}, false
	}
	if !distributedFilterMovable.holds(filter.Movable()) {
		return distributeFallible(filter, join)
	}
	parts := partsOf(join)
	above := parts.absorb(filter.Predicates)
	rewrite := flow.NewJoin(parts.sides, parts.conditions).Filtered(above)
	return rewrite, rewrite.Op.ID() != filter.ID()
}

// DistributeOn moves conjuncts of a left join's ON to its optional side.
func DistributeOn(join *flow.Join) (flow.Rewrite, bool) {
	sides, changed := slices.Clone(join.Sides), false
	for i, side := range sides {
		own, rest := partition(side.On, func(e *expr.Expr) bool {
			return onPartMovable.holds(e.Movable()) && onReadsOwnSide.holds(taxonomy.Into(side.Role).Admits(e))
		})
		if len(own) > 0 {
			sides[i].Input, sides[i].On, changed = flow.NewFilter(side.Input, flow.RenameAll(own, flow.Inner)...), rest, true
		}
	}
	if !changed {
		return flow.Rewrite{}, false
	}
	return flow.NewJoin(sides, join.Conditions), true
}

// joinParts is a join that is being changed.
type joinParts struct {
	sides      []flow.Side
	conditions []*expr.Expr
}

func partsOf(join *flow.Join) joinParts {
	return joinParts{sides: slices.Clone(join.Sides), conditions: slices.Clone(join.Conditions)}
}

// required returns the passage to the sides that are not optional.
func (p *joinParts) required() taxonomy.Passage {
	return func(id expr.ColumnID) bool {
		return slices.ContainsFunc(p.sides, func(side flow.Side) bool { return !side.Optional && side.Role.Owns(id) })
	}
}

// absorb takes movable predicates into the join, and returns those that must stay above it.
func (p *joinParts) absorb(predicates []*expr.Expr) (above []*expr.Expr) {
	predicates, above = partition(p.requireSides(predicates), func(predicate *expr.Expr) bool {
		return filteredSidesRequired.holds(p.required().Admits(predicate))
	})
	across, _ := partition(predicates, func(predicate *expr.Expr) bool { return len(flow.RolesOf(predicate)) > 1 })
	p.conditions = append(p.conditions, across...)
	// Each side gets what the predicates imply of it alone, such as the nations that an OR of pairs names.
	for i, side := range p.sides {
		var own []*expr.Expr
		for _, predicate := range predicates {
			if implied := expr.Restrict(predicate, side.Role.Owns); !implied.IsTrue() && !p.ensures(implied) {
				own = append(own, expr.Conjuncts(implied.Rename(flow.Inner))...)
			}
		}
		if len(own) > 0 && filteredSidesRequired.holds(!side.Optional) {
			p.sides[i].Input = flow.NewFilter(side.Input, own...)
		}
	}
	return above
}

// ensures reports whether a predicate only asks that a key is not NULL, which matching on it sees to.
func (p *joinParts) ensures(predicate *expr.Expr) bool {
	return predicate.Op() == expr.Not && predicate.Args()[0].Op() == expr.IsNull && expr.Implies(p.conditions, predicate)
}

// requireSides makes each optional side required whose padded rows the predicates reject, and returns them with
// those sides' ON. An ON that can fail stays one, since it has no place among movable predicates.
func (p *joinParts) requireSides(predicates []*expr.Expr) []*expr.Expr {
	for {
		i := slices.IndexFunc(p.sides, func(side flow.Side) bool {
			rejects := func(predicate *expr.Expr) bool { return predicate.RejectsNull(side.Role.Owns) }
			return side.Optional && expr.AllMovable(side.On) &&
				paddedRowsRejected.holds(slices.ContainsFunc(predicates, rejects)) && p.canRequire(side, map[flow.Role]bool{})
		})
		if i < 0 {
			return predicates
		}
		predicates = slices.Concat(predicates, p.sides[i].On)
		p.sides[i].Optional, p.sides[i].Unread, p.sides[i].On = false, false, nil
	}
}

// canRequire reports whether a side's ON will read only required sides, as a condition must: each optional
// side that it reads has to be one that it rejects in turn.
func (p *joinParts) canRequire(side flow.Side, asked map[flow.Role]bool) bool {
	if asked[side.Role] { // Had the answer been no, nobody would ask again.
		return true
	}
	asked[side.Role] = true
	on := expr.AllOf(side.On...)
	return !slices.ContainsFunc(p.sides, func(other flow.Side) bool {
		if !other.Optional || other.Role == side.Role || !slices.Contains(flow.RolesOf(on), other.Role) {
			return false
		}
		return !expr.AllMovable(other.On) || !on.RejectsNull(other.Role.Owns) || !p.canRequire(other, asked)
	})
}
