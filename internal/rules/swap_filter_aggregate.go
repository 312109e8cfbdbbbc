package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// SwapFilterAggregate moves predicates below the aggregate that feeds them.
//
// Valid for those that read groups alone, and only if there is a group: a global aggregate gives a row even for
// no input, so WHERE false must stay above it.
func SwapFilterAggregate(filter *flow.Filter, aggregate *flow.Aggregate) (flow.Rewrite, bool) {
	// A group that can fail sees the same rows in the filter as it did in the aggregate.
	below, above := inlined(filter.Predicates, aggregate.Groups, nil)
	if len(below) == 0 || len(aggregate.Groups) == 0 || anyVolatile(aggregate.Exprs()) {
		return flow.Rewrite{}, false
	}
	return around(aggregate, below, above), true
}

// SwapAggregateFilter is the reverse: it moves a filter above the aggregate that it feeds.
//
// Besides the same condition, nothing in the aggregate may be able to fail, as it will see the rows that the
// filter removed.
func SwapAggregateFilter(aggregate *flow.Aggregate, filter *flow.Filter) (flow.Rewrite, bool) {
	predicates, readGroups := overGroups(filter.Predicates, aggregate.Groups)
	if !readGroups || len(aggregate.Groups) == 0 || !expr.AllMovable(slices.Concat(aggregate.Exprs(), filter.Predicates)) {
		return flow.Rewrite{}, false
	}
	return filtered(aggregate.Over([]flow.Rewrite{flow.Keep(filter.Input)}), predicates), true
}

// overGroups restates expressions over an aggregate's input as expressions over its groups, if all can be.
func overGroups(exprs, groups []*expr.Expr) ([]*expr.Expr, bool) {
	restated, possible := make([]*expr.Expr, len(exprs)), true
	for i, e := range exprs {
		restated[i] = e.Rewrite(func(part *expr.Expr) *expr.Expr {
			if part.Op() != expr.Constant && expr.Contains(groups, part) {
				return expr.Ref(flow.ColumnOf(part), part.Type(), part.Nullable())
			}
			possible = possible && part.Op() != expr.Column
			return nil
		})
	}
	return restated, possible
}
