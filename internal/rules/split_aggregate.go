package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var rollUps = map[flow.Summary]flow.Summary{
	flow.Count: flow.SumOfCounts, flow.SumOfCounts: flow.SumOfCounts, flow.Sum: flow.Sum,
	flow.Min: flow.Min, flow.Max: flow.Max,
}

// SplitAggregate computes an aggregate as a roll-up of a finer one, which is the input of the result.
//
// Valid when each of its groups follows from the finer groups, and no measure is DISTINCT: a customer who
// buys in two months is one buyer of the year. The finer groups must not be able to fail, as this aggregate's
// readers never asked for them.
func SplitAggregate(coarse *flow.Aggregate, finer []*expr.Expr) (flow.Rewrite, bool) {
	groups, follow := overGroups(coarse.Groups, finer)
	distinct := slices.ContainsFunc(coarse.Measures, func(measure flow.Measure) bool {
		return measure.Distinct || rollUps[measure.Summary] == ""
	})
	if !follow || distinct || len(finer) == 0 || !expr.AllMovable(finer) || anyVolatile(coarse.Exprs()) {
		return flow.Rewrite{}, false
	}
	fine := flow.NewAggregate(coarse.Input, finer, coarse.Measures)
	measures := make([]flow.Measure, len(coarse.Measures))
	for i, measure := range coarse.Measures {
		measures[i] = flow.Measure{
			Summary: rollUps[measure.Summary], Arg: fine.Schema().Ref(fine.ColumnOf(measure)), Type: measure.Type,
		}
	}
	return coarse.Restate(fine, groups, measures), true
}
