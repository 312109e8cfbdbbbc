package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// DistributeOverUnion moves a filter into each branch of the union that feeds it.
//
// Valid for one that is free to move: a volatile one would be repeated, and one that can fail might go on to
// sink below a branch's guards.
func DistributeOverUnion(filter *flow.Filter, union *flow.Union) (flow.Rewrite, bool) {
	if !filter.Movable() {
		return flow.Rewrite{}, false
	}
	inputs := make([]flow.Rewrite, len(union.Branches))
	for i, branch := range union.Branches {
		predicates := flow.RenameAll(filter.Predicates, counterpart(union.Columns, branch.Columns))
		inputs[i] = flow.Keep(flow.NewFilter(branch.Input, predicates...))
	}
	return union.Over(inputs), true
}

// FactorizeOverUnion is the reverse: it moves above a union the filters between each branch and the input given
// for it.
//
// Valid only when every branch has the same ones, on columns that the union gives.
func FactorizeOverUnion(union *flow.Union, inputs []flow.Operation) (flow.Rewrite, bool) {
	var common []*expr.Expr
	rewrites := make([]flow.Rewrite, len(inputs))
	for i, branch := range union.Branches {
		predicates, reached := flow.FiltersAbove(inputs[i], branch.Input)
		given := flow.ColumnSet{}.Add(branch.Columns...)
		if !reached || !expr.AllOf(predicates...).ReadsOnly(given.Has) {
			return flow.Rewrite{}, false
		}
		predicates = expr.Set(flow.RenameAll(predicates, counterpart(branch.Columns, union.Columns))...)
		if i > 0 && !slices.EqualFunc(predicates, common, expr.Same) {
			return flow.Rewrite{}, false
		}
		common, rewrites[i] = predicates, flow.Keep(inputs[i])
	}
	return filtered(union.Over(rewrites), common), true
}

// counterpart renames a column of one list to the column at its position in another.
func counterpart(from, to []expr.ColumnID) func(expr.ColumnID) expr.ColumnID {
	return func(id expr.ColumnID) expr.ColumnID { return to[slices.Index(from, id)] }
}
