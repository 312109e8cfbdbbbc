package flowtest

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

func (in *Interpreter) join(join *flow.Join) []Row {
	rows, joined := []Row{{}}, map[flow.Role]bool{}
	ready := func(id expr.ColumnID) bool { return joined[flow.RoleOf(id)] }
	for _, side := range join.Sides {
		if !side.Optional {
			joined[side.Role] = true
			// Testing early what cannot fail keeps the product small.
			early := slices.DeleteFunc(slices.Clone(join.Conditions), func(e *expr.Expr) bool {
				return !e.Movable() || !e.ReadsOnly(ready)
			})
			rows = in.pair(rows, side, early)
		}
	}
	if len(joined) == 0 {
		panic("a join has no required side")
	}
	rows = slices.DeleteFunc(rows, func(row Row) bool { return !in.matches(join.Conditions, row) })
	for len(joined) < len(join.Sides) {
		next := slices.IndexFunc(join.Sides, func(side flow.Side) bool {
			waitsFor := func(role flow.Role) bool { return role != side.Role && !joined[role] }
			return !joined[side.Role] && !slices.ContainsFunc(flow.RolesOf(side.On...), waitsFor)
		})
		side := join.Sides[next]
		rows, joined[side.Role] = in.pair(rows, side, side.On), true
	}
	return rows
}

func (in *Interpreter) pair(rows []Row, side flow.Side, predicates []*expr.Expr) []Row {
	inner := side.Input.Schema().IDs()
	outer := make([]expr.ColumnID, len(inner))
	for i, id := range inner {
		outer[i] = side.Role.Column(id)
	}
	candidates := project(in.rows(side.Input), inner, outer)
	var pairs []Row
	for _, row := range rows {
		before := len(pairs)
		for _, candidate := range candidates {
			if pair := merge(row, candidate); in.matches(predicates, pair) {
				pairs = append(pairs, pair)
			}
		}
		if side.Optional && len(pairs) == before {
			pairs = append(pairs, merge(row, rowOf(outer, make([]Value, len(outer)))))
		}
	}
	return pairs
}

// matches evaluates what can fail only on the pairs that all the other predicates accept.
func (in *Interpreter) matches(predicates []*expr.Expr, row Row) bool {
	var late []*expr.Expr
	for _, predicate := range predicates {
		if !predicate.Movable() {
			late = append(late, predicate)
		} else if !isTrue(in.eval(predicate, row)) {
			return false
		}
	}
	return in.holds(late, row)
}
