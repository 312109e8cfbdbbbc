package rules

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var (
	onIsImplied = demand("the conditions of an inner join imply the ON of the left join that stands for it")
	// A column that can be NULL in a match does not tell a padded row from a real one.
	matchIsTold = demand("the rows that a left join pads are told by a column that its ON needs")
)

// loosen lets a left join stand for an inner one, by dropping afterwards the rows that it has padded.
func (g *generalization) loosen(general *flow.Join, wide flow.Side) bool {
	on := expr.AllOf(wide.On...)
	for _, id := range expr.Columns(on) {
		if wide.Role.Owns(id) && matchIsTold.holds(on.RejectsNull(func(null expr.ColumnID) bool { return null == id })) {
			matched := expr.Negation(expr.Test(expr.IsNull, flow.ScopeOf(general).Ref(id)))
			g.above, g.holding = append(g.above, matched), append(g.holding, wide.On...)
			return onIsImplied.holds(expr.ImpliesAll(g.conditions, wide.On))
		}
	}
	return false
}
