package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	// Branches that are equal would draw one sample.
	unitedFilterMovable  = demand("a filter that is distributed over a union can neither fail nor vary")
	everyBranchHasFilter = demand("a filter that is factorized over a union is in every branch")
	unionGivesFiltered   = demand("a filter that is factorized over a union reads only columns that it gives")
)

// DistributeFilterUnion moves a filter into each branch of the union that feeds it.
func DistributeFilterUnion(filter *flow.Filter, union *flow.Union) (flow.Rewrite, bool) {
	if !unitedFilterMovable.holds(filter.Movable()) {
		return flow.Rewrite{}, false
	}
	inputs := make([]flow.Rewrite, len(union.Branches))
	for i, branch := range union.Branches {
		predicates := flow.RenameAll(filter.Predicates, counterpart(union.Columns, branch.Columns))
		inputs[i] = flow.Keep(flow.NewFilter(branch.Input, predicates...))
	}
	return union.Over(inputs), true
}

// FactorizeFilterUnion is the reverse: it moves above a union the filters between each branch and the input given
// for it.
func FactorizeFilterUnion(union *flow.Union, inputs []flow.Operation) (flow.Rewrite, bool) {
	var common []*expr.Expr
	rewrites := make([]flow.Rewrite, len(inputs))
	for i, branch := range union.Branches {
		predicates, reached := flow.FiltersAbove(inputs[i], branch.Input)
		if !reached || !unionGivesFiltered.holds(taxonomy.OutOf(branch).Admits(predicates...)) {
			return flow.Rewrite{}, false
		}
		predicates = expr.Set(flow.RenameAll(predicates, counterpart(branch.Columns, union.Columns))...)
		if i > 0 && !everyBranchHasFilter.holds(slices.EqualFunc(predicates, common, expr.Same)) {
			return flow.Rewrite{}, false
		}
		common, rewrites[i] = predicates, flow.Keep(inputs[i])
	}
	return union.Over(rewrites).Filtered(common), true
}
