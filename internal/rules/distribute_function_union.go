package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var (
	// Branches that are equal would draw the same values.
	unitedFunctionStable   = demand("a function that is distributed over a union is not volatile")
	everyBranchHasFunction = demand("a function that is factorized over a union is in every branch")
	branchFunctionsStable  = demand("a function that is factorized over a union is not volatile")
)

// DistributeFunctionUnion moves a function into each branch of the union that feeds it.
func DistributeFunctionUnion(function *flow.Function, union *flow.Union) (flow.Rewrite, bool) {
	if !unitedFunctionStable.holds(!anyVolatile(function.Exprs)) {
		return flow.Rewrite{}, false
	}
	branches := make([]flow.Branch, len(union.Branches))
	for i, branch := range union.Branches {
		exprs := flow.RenameAll(function.Exprs, counterpart(union.Columns, branch.Columns))
		branches[i] = flow.Branch{
			Input: flow.NewFunction(branch.Input, exprs...), Columns: slices.Concat(branch.Columns, columnsOf(exprs)),
		}
	}
	distributed, outputs := flow.NewUnion(branches)
	columns := slices.Concat(union.Columns, columnsOf(function.Exprs))
	return renaming(function, flow.Keep(distributed), columns, outputs), true
}

// FactorizeFunctionUnion is the reverse: it moves above a union the functions that end its branches.
func FactorizeFunctionUnion(union *flow.Union) (flow.Rewrite, bool) {
	functions, branches := make([]*flow.Function, len(union.Branches)), make([]flow.Branch, len(union.Branches))
	for i, branch := range union.Branches {
		function, isFunction := branch.Input.(*flow.Function)
		if !isFunction || !branchFunctionsStable.holds(!anyVolatile(function.Exprs)) {
			return flow.Rewrite{}, false
		}
		functions[i], branches[i].Input = function, function.Input
	}
	// Each column is defined as in the first branch, over the columns at some positions of the new union.
	models, starts := make([]*expr.Expr, len(union.Columns)), make([]int, len(union.Columns))
	for position := range union.Columns {
		models[position] = definitionIn(functions[0], union.Branches[0].Columns[position])
		starts[position] = len(branches[0].Columns)
		for i, function := range functions {
			own := definitionIn(function, union.Branches[i].Columns[position])
			read, alike := argumentsLike(models[position], functions[0].Input, own, function.Input)
			if !everyBranchHasFunction.holds(alike) {
				return flow.Rewrite{}, false
			}
			branches[i].Columns = append(branches[i].Columns, read...)
		}
	}
	below, outputs := flow.NewUnion(branches)
	for position, model := range models {
		models[position] = model.Rename(counterpart(expr.Columns(model), outputs[starts[position]:]))
	}
	return renaming(union, flow.Keep(flow.NewFunction(below, models...)), union.Columns, columnsOf(models)), true
}

func definitionIn(function *flow.Function, id expr.ColumnID) *expr.Expr {
	if defined := define(function.Exprs)[id]; defined != nil {
		return defined
	}
	return flow.ScopeOf(function).Ref(id)
}

// argumentsLike returns the columns that an expression reads where a model reads its own, if they differ in no more.
func argumentsLike(
	model *expr.Expr, modelInput flow.Operation, e *expr.Expr, input flow.Operation,
) ([]expr.ColumnID, bool) {
	from := expr.Columns(model)
	return correspond(expr.Columns(e), func(to []expr.ColumnID) bool {
		return sameTypes(modelInput, from, input, to) && expr.Same(model.Rename(counterpart(from, to)), e)
	})
}
