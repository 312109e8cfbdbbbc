package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// FactorizeFilters moves filters above a join: from each side, all those between it and the input given for it,
// and of the join's conditions all that the weaker ones given leave open.
//
// Valid for required sides only: above a left join, a filter would drop the rows that it only left unmatched
// below. Nothing may be able to fail, as the join will see the rows that the filters removed.
func FactorizeFilters(join *flow.Join, inputs []flow.Operation, conditions []*expr.Expr) (flow.Rewrite, bool) {
	if !join.Movable() || !expr.ImpliesAll(join.Conditions, conditions) {
		return flow.Rewrite{}, false
	}
	sides, above := slices.Clone(join.Sides), expr.NotImplied(conditions, join.Conditions)
	for i, side := range sides {
		predicates, reached := flow.FiltersAbove(inputs[i], side.Input)
		if !reached || side.Optional && len(predicates) > 0 {
			return flow.Rewrite{}, false
		}
		sides[i].Input, above = inputs[i], append(above, flow.RenameAll(predicates, side.Role.Column)...)
	}
	return filtered(flow.NewJoin(sides, conditions), above), true
}
