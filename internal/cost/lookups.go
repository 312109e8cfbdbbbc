package cost

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// nextOptional picks the optional side to join next. A lookup by much the same columns as the last join goes first:
// it changes no number of rows, and an engine that sorts to join can serve both with one sort.
func (p *joinPlanner) nextOptional(root *JoinTree, optional []int) int {
	ready := func(i int) bool { return root.coversAll(p.preserved(i)) }
	next := slices.IndexFunc(optional, func(i int) bool {
		side := p.op.Sides[i]
		return root.hasKeysLike(side) && ready(i) && p.op.ToOne(side, func(flow.Role) bool { return true })
	})
	if next < 0 {
		return slices.IndexFunc(optional, ready)
	}
	return next
}

// hasKeysLike reports whether the columns that a side is matched by contain those of the tree's keys, or the reverse.
func (t *JoinTree) hasKeysLike(side flow.Side) bool {
	if len(t.Keys) == 0 {
		return false
	}
	by := slices.DeleteFunc(expr.Columns(side.On...), side.Role.Owns)
	keyed := 0
	for _, key := range t.Keys {
		if slices.ContainsFunc(by, func(id expr.ColumnID) bool {
			return id == flow.ColumnOf(key[0]) || id == flow.ColumnOf(key[1]) && !t.Left
		}) {
			keyed++
		}
	}
	return keyed > 0 && keyed >= min(len(by), len(t.Keys))
}
