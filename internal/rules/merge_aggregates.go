package rules

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	mergedGroupsReadGroups = demand("a roll-up is grouped by the finer groups alone")
	// The greatest of some sums is no sum, and a sum of distinct counts no distinct count.
	mergedMeasuresComplete = demand("each measure of a roll-up completes the finer one")
	mergedHasGroup         = demand("a global aggregate is no finer one")
)

// MergeAggregates is SplitAggregate undone: it computes a roll-up from the input of the finer aggregate.
func MergeAggregates(coarse, fine *flow.Aggregate) (flow.Rewrite, bool) {
	defined := define(fine.Groups)
	passage := taxonomy.Across(fine).Carrying(defined.has)
	groups, rest := defined.split(coarse.Groups, func(group *expr.Expr) bool {
		return mergedGroupsReadGroups.holds(passage.Admits(group))
	})
	if len(rest) > 0 || !mergedHasGroup.holds(len(defined) > 0) || flow.Arbitrary(fine) || flow.Arbitrary(coarse) {
		return flow.Rewrite{}, false
	}
	measures := make([]flow.Measure, len(coarse.Measures))
	for i, measure := range coarse.Measures {
		if measure.Arg == nil {
			return flow.Rewrite{}, false
		}
		partial, found := fine.MeasureIn(flow.ColumnOf(measure.Arg))
		completes := canRollUp(partial) && partial.Type == measure.Type &&
			rolledUp(partial, measure.Arg).Key() == measure.Key()
		if !found || !mergedMeasuresComplete.holds(completes) {
			return flow.Rewrite{}, false
		}
		measures[i] = partial
	}
	return coarse.Restate(fine.Input, groups, measures), true
}
