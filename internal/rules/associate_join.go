package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	associatedKeepTheirOn = demand("an optional side is associated only with all the sides that its ON reads")
	associatedHaveAnchor  = demand("one of the sides that are associated is a required one")
	// The order of joins decides which rows a condition sees.
	associatedJoinMovable = demand("a join that is associated can neither fail nor vary")
)

// JoinMaker returns something that stands for the join of some sides under some conditions, if it can.
type JoinMaker func(sides []flow.Side, conditions []*expr.Expr) (flow.Rewrite, bool)

// PlainJoin is the JoinMaker that makes that very join.
func PlainJoin(sides []flow.Side, conditions []*expr.Expr) (flow.Rewrite, bool) {
	return flow.NewJoin(sides, conditions), true
}

// AssociateJoin joins two or more of a join's sides first, by way of what a JoinMaker gives for them.
func AssociateJoin(join *flow.Join, roles []flow.Role, makeJoin JoinMaker) (flow.Rewrite, bool) {
	inside := taxonomy.Into(roles...)
	first := make([]flow.Side, len(roles))
	for i, role := range roles {
		first[i] = join.Side(role)
	}
	complete := !slices.ContainsFunc(first, func(side flow.Side) bool { return !inside.Admits(side.On...) })
	anchored := slices.ContainsFunc(first, func(side flow.Side) bool { return !side.Optional })
	if !associatedKeepTheirOn.holds(complete) || !associatedHaveAnchor.holds(anchored) ||
		!associatedJoinMovable.holds(join.Movable()) {
		return flow.Rewrite{}, false
	}
	within, across := partition(join.Conditions, func(condition *expr.Expr) bool { return inside.Admits(condition) })
	inner, made := makeJoin(first, within)
	if !made || len(first) == len(join.Sides) {
		return inner, made
	}

	innerRole := flow.RoleFor(inner.Op) // Its columns then need renaming only once.
	for slices.ContainsFunc(join.Sides, func(side flow.Side) bool { return side.Role == innerRole }) {
		innerRole += " "
	}
	rename := func(id expr.ColumnID) expr.ColumnID {
		if inside(id) {
			return innerRole.Column(inner.Column(id))
		}
		return id
	}
	sides := append(make([]flow.Side, 0, 1+len(join.Sides)-len(roles)), flow.Side{Role: innerRole, Input: inner.Op})
	for _, side := range join.Sides {
		if !slices.Contains(roles, side.Role) {
			side.On = flow.RenameAll(side.On, rename)
			sides = append(sides, side)
		}
	}
	return flow.NewRewrite(join, nil, rename).Then(flow.NewJoin(sides, flow.RenameAll(across, rename))), true
}
