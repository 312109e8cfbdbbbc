package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// DistributeFilter moves predicates into the join that feeds them: to a side if they read only it, and else to
// the join's conditions.
//
// Valid for required sides only: o.id IS NULL above a left join finds the rows with no match, and below it finds
// nothing. But a predicate that no padded row can pass makes its optional side a required one.
func DistributeFilter(filter *flow.Filter, join *flow.Join) (flow.Rewrite, bool) {
	if !filter.Movable() {
		return distributeFallible(filter, join)
	}
	parts := partsOf(join)
	above := parts.absorb(filter.Predicates)
	rewrite := filtered(flow.NewJoin(parts.sides, parts.conditions), above)
	return rewrite, rewrite.Op.ID() != filter.ID()
}

// DistributeOn moves the conjuncts of a left join's ON that read only the optional side to that side.
//
// Not valid for those that read the preserved side, whose rows stay whether they pass or not.
func DistributeOn(join *flow.Join) (flow.Rewrite, bool) {
	sides, changed := slices.Clone(join.Sides), false
	for i, side := range sides {
		own, rest := partition(side.On, func(e *expr.Expr) bool { return e.Movable() && e.ReadsOnly(side.Role.Owns) })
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

func (p *joinParts) required(id expr.ColumnID) bool {
	return slices.ContainsFunc(p.sides, func(side flow.Side) bool { return !side.Optional && side.Role.Owns(id) })
}

// absorb takes movable predicates into the join, and returns those that must stay above it.
func (p *joinParts) absorb(predicates []*expr.Expr) (above []*expr.Expr) {
	for _, predicate := range p.requireSides(predicates) {
		if !predicate.ReadsOnly(p.required) {
			above = append(above, predicate)
			continue
		}
		if len(flow.RolesOf(predicate)) > 1 {
			p.conditions = append(p.conditions, predicate)
		}
		// Each side also gets what the predicate implies of it alone, such as the nations that an OR of pairs names.
		for i, side := range p.sides {
			if !side.Optional {
				own := expr.Conjuncts(expr.Restrict(predicate, side.Role.Owns))
				p.sides[i].Input = flow.NewFilter(side.Input, flow.RenameAll(own, flow.Inner)...)
			}
		}
	}
	return above
}

// requireSides makes each optional side required whose padded rows the predicates reject, and returns them with
// those sides' ON. An ON that can fail stays one, since it has no place among movable predicates.
func (p *joinParts) requireSides(predicates []*expr.Expr) []*expr.Expr {
	for {
		all := expr.AllOf(predicates...)
		i := slices.IndexFunc(p.sides, func(side flow.Side) bool {
			return side.Optional && expr.AllMovable(side.On) && all.RejectsNull(side.Role.Owns) && p.canRequire(side)
		})
		if i < 0 {
			return predicates
		}
		predicates = slices.Concat(predicates, p.sides[i].On)
		p.sides[i].Optional, p.sides[i].On = false, nil
	}
}

// canRequire reports whether a side's ON will read only required sides, as a condition must: each optional
// side that it reads has to be one that it rejects in turn.
func (p *joinParts) canRequire(side flow.Side) bool {
	on := expr.AllOf(side.On...)
	return !slices.ContainsFunc(p.sides, func(other flow.Side) bool {
		if !other.Optional || other.Role == side.Role || !slices.Contains(flow.RolesOf(on), other.Role) {
			return false
		}
		return !expr.AllMovable(other.On) || !on.RejectsNull(other.Role.Owns) || !p.canRequire(other)
	})
}
