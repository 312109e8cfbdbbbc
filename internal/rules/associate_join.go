package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// AssociateJoin joins some of a join's sides first. It also returns that inner join, in which sides over the same
// sources stand in the order given.
//
// Valid when one of them is required, and each optional one has with it all the sides that its ON reads. Nothing
// may be able to fail, as the order of joins decides which rows a condition sees.
func AssociateJoin(join *flow.Join, roles []flow.Role) (flow.Rewrite, *flow.Join, bool) {
	inside := func(id expr.ColumnID) bool { return slices.Contains(roles, flow.RoleOf(id)) }
	var first []flow.Side
	for _, role := range roles {
		first = append(first, join.Side(role))
	}
	complete := !slices.ContainsFunc(first, func(side flow.Side) bool { return !expr.AllOf(side.On...).ReadsOnly(inside) })
	anchored := slices.ContainsFunc(first, func(side flow.Side) bool { return !side.Optional })
	if len(first) < 2 || !complete || !anchored || !join.Movable() {
		return flow.Rewrite{}, nil, false
	}
	within, across := partition(join.Conditions, func(condition *expr.Expr) bool { return condition.ReadsOnly(inside) })
	inner := flow.NewJoin(first, within)
	if len(first) == len(join.Sides) {
		return inner, flow.AsJoin(inner), true
	}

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
	outer := flow.NewJoin(sides, flow.RenameAll(across, rename))
	rewrite := flow.NewRewrite(join, outer.Op, func(id expr.ColumnID) expr.ColumnID { return outer.Column(rename(id)) })
	return rewrite, flow.AsJoin(inner), true
}
