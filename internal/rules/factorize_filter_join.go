package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var (
	generalSideImplied       = demand("the filters of a side imply those that stay below a general join")
	generalConditionsImplied = demand("the conditions of a join imply those of a general one")
	// Above a left join, a filter would drop the rows that it only left unmatched below.
	optionalSideUnchanged = demand("no filter is factorized from an optional side, or from its ON")
)

// factorize moves above the join the filters of a required side that its general counterpart lacks.
func (g *generalization) factorize(side, wide flow.Side) bool {
	if side.Input.ID() == wide.Input.ID() {
		return true
	}
	own, staying := flow.Filters(side.Input), flow.Filters(wide.Input)
	g.above = append(g.above, flow.RenameAll(expr.NotImplied(staying, own), side.Role.Column)...)
	return flow.Unfiltered(side.Input).ID() == flow.Unfiltered(wide.Input).ID() &&
		generalSideImplied.holds(expr.ImpliesAll(own, staying))
}

// factorizeConditions moves above the join the conditions that the general one leaves open.
func (g *generalization) factorizeConditions(general *flow.Join) bool {
	g.above = append(g.above, expr.NotImplied(g.holding, g.conditions)...)
	return generalConditionsImplied.holds(expr.ImpliesAll(g.conditions, general.Conditions))
}

func keepsOptional(side, wide flow.Side) bool {
	return optionalSideUnchanged.holds(
		wide.Optional && side.Input.ID() == wide.Input.ID() && slices.EqualFunc(expr.Set(side.On...), wide.On, expr.Same))
}
