package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	// It will see the rows that the join drops, and each only once.
	distributedFunctionMovable = demand("a function that is distributed over a join can neither fail nor vary")
	// coalesce(name, 'none') is 'none' above a left join, and NULL if it was computed below.
	distributedFunctionStrict = demand("a function that goes to an optional side is NULL on a padded row")
	factorizedFunctionStrict  = demand("a function that leaves an optional side is NULL on a padded row")
	factorizedFunctionStable  = demand("a function that is factorized over a join is not volatile")
	joinIgnoresFunction       = demand("a function that is factorized over a join generates nothing that it reads")
)

func always(expr.ColumnID) bool { return true }

// DistributeFunction moves to one side of the join that feeds a function the expressions that read that side alone.
func DistributeFunction(function *flow.Function, join *flow.Join, role flow.Role) (flow.Rewrite, bool) {
	side := join.Side(role)
	moved, staying := partition(function.Exprs, func(e *expr.Expr) bool {
		return belongsTo(role, e) && distributedFunctionMovable.holds(e.Movable()) &&
			distributedFunctionStrict.holds(!side.Optional || e.NullWhen(always))
	})
	if len(moved) == 0 || flow.Arbitrary(join) {
		return flow.Rewrite{}, false
	}
	below := flow.RenameAll(moved, flow.Inner)
	distributed := withInput(join, role, flow.Keep(flow.NewFunction(side.Input, below...)))
	var columns []expr.ColumnID
	for _, id := range columnsOf(below) {
		columns = append(columns, role.Column(id))
	}
	return renaming(function, flow.Keep(flow.NewFunction(distributed.Op, staying...)), columnsOf(moved), columns), true
}

// FactorizeFunction is the reverse: it moves above a join the function that is one of its sides.
func FactorizeFunction(join *flow.Join, role flow.Role) (flow.Rewrite, bool) {
	side := join.Side(role)
	function, isFunction := side.Input.(*flow.Function)
	if !isFunction || flow.Arbitrary(join) {
		return flow.Rewrite{}, false
	}
	strict := !slices.ContainsFunc(function.Exprs, func(e *expr.Expr) bool { return !e.NullWhen(always) || e.Fallible() })
	ignored := taxonomy.Across(function).AtSide(role).Admits(join.Predicates()...)
	if !factorizedFunctionStable.holds(!anyVolatile(function.Exprs)) || !joinIgnoresFunction.holds(ignored) ||
		!factorizedFunctionStrict.holds(!side.Optional || strict) {
		return flow.Rewrite{}, false
	}
	above := flow.RenameAll(function.Exprs, role.Column)
	var columns []expr.ColumnID
	for _, id := range columnsOf(function.Exprs) {
		columns = append(columns, role.Column(id))
	}
	below := withInput(join, role, flow.Keep(function.Input))
	return renaming(join, flow.Keep(flow.NewFunction(below.Op, above...)), columns, columnsOf(above)), true
}

// withInput returns a join with another input for one side. If that is over the same sources, no role changes.
func withInput(join *flow.Join, role flow.Role, input flow.Rewrite) flow.Rewrite {
	inputs := make([]flow.Rewrite, len(join.Sides))
	for i, side := range join.Sides {
		if inputs[i] = flow.Keep(side.Input); side.Role == role {
			inputs[i] = input
		}
	}
	return join.Over(inputs)
}
