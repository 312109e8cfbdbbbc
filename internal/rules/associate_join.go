package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var (
	associatedKeepTheirOn = demand("an optional side is associated only with all the sides that its ON reads")
	associatedHaveAnchor  = demand("one of the sides that are associated is a required one")
	// The order of joins decides which rows a condition sees.
	associatedJoinMovable = demand("a join that is associated can neither fail nor vary")
)

// AssociateJoin joins two or more of a join's sides first. It also returns that inner join, and the IDs that their
// columns have in it.
func AssociateJoin(join *flow.Join, roles []flow.Role) (outer, inner flow.Rewrite, valid bool) {
	inside := func(id expr.ColumnID) bool { return slices.Contains(roles, flow.RoleOf(id)) }
	var first []flow.Side
	for _, role := range roles {
		first = append(first, join.Side(role))
	}
	complete := !slices.ContainsFunc(first, func(side flow.Side) bool { return !readOnly(side.On, inside) })
	anchored := slices.ContainsFunc(first, func(side flow.Side) bool { return !side.Optional })
	if !associatedKeepTheirOn.holds(complete) || !associatedHaveAnchor.holds(anchored) ||
		!associatedJoinMovable.holds(join.Movable()) {
		return flow.Rewrite{}, flow.Rewrite{}, false
	}
	if len(first) == len(join.Sides) {
		return flow.Keep(join), flow.Keep(join), true
	}
	within, across := partition(join.Conditions, func(condition *expr.Expr) bool { return condition.ReadsOnly(inside) })
	inner = flow.NewJoin(first, within)

	const innerRole flow.Role = " inner" // No role that NewJoin gives has a space.
	rename := func(id expr.ColumnID) expr.ColumnID {
		if inside(id) {
			return innerRole.Column(inner.Column(id))
		}
		return id
	}
	sides := []flow.Side{{Role: innerRole, Input: inner.Op}}
	for _, side := range join.Sides {
		if !slices.Contains(roles, side.Role) {
			side.On = flow.RenameAll(side.On, rename)
			sides = append(sides, side)
		}
	}
	return flow.NewRewrite(join, nil, rename).Then(flow.NewJoin(sides, flow.RenameAll(across, rename))), inner, true
}
