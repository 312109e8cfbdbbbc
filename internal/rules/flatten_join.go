package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var (
	// In orders LEFT JOIN (customer JOIN country), a customer with no country leaves the order unmatched, and does not
	// drop it.
	flattenedSideRequired = demand("only a required side is flattened into a join")
	flattenedJoinsMovable = demand("joins that are flattened can neither fail nor vary")
)

// FlattenJoin is association undone: it makes one join of a join and the join that is one of its sides. Left joins
// that can repeat rows stay binary.
func FlattenJoin(outer *flow.Join, role flow.Role) (flow.Rewrite, bool) {
	side := outer.Side(role)
	inner, isJoin := side.Input.(*flow.Join)
	if !isJoin || !isNary(outer) || !flattenedSideRequired.holds(!side.Optional) ||
		!flattenedJoinsMovable.holds(outer.Movable() && inner.Movable()) || side.Trusted {
		return flow.Rewrite{}, false
	}
	return inline(outer, role, inner)
}

func isNary(join *flow.Join) bool {
	return !slices.ContainsFunc(join.Sides, func(side flow.Side) bool {
		return side.Optional && !join.ToOne(side, func(flow.Role) bool { return true })
	})
}

func inline(outer *flow.Join, role flow.Role, inner *flow.Join) (flow.Rewrite, bool) {
	const mark = " " // It keeps the inner join's roles apart from the outer's, which have no space.
	fromInner := func(id expr.ColumnID) expr.ColumnID { return mark + id }
	fromOuter := func(id expr.ColumnID) expr.ColumnID {
		if role.Owns(id) {
			return fromInner(flow.Inner(id))
		}
		return id
	}
	parts := joinParts{conditions: flow.RenameAll(inner.Conditions, fromInner)}
	for _, side := range inner.Sides {
		side.Role, side.On = mark+side.Role, flow.RenameAll(side.On, fromInner)
		parts.sides = append(parts.sides, side)
	}
	for _, side := range outer.Sides {
		if side.Role != role {
			side.On = flow.RenameAll(side.On, fromOuter)
			parts.sides = append(parts.sides, side)
		}
	}
	// A condition left above the join would turn it into a cross product.
	if above := parts.absorb(flow.RenameAll(outer.Conditions, fromOuter)); len(above) > 0 {
		return flow.Rewrite{}, false
	}
	flat := flow.NewJoin(parts.sides, parts.conditions)
	return flow.NewRewrite(outer, nil, fromOuter).Then(flat), isNary(flow.AsJoin(flat))
}
