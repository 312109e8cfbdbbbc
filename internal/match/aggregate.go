package match

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// aggregates lets the finer of two aggregates serve the coarser, with the measures of both. Filters in which their
// inputs differ must be able to move above it.
func aggregates(added, referent *flow.Aggregate) []Match {
	inputs, aligned := align(added.Input, referent.Input)
	// Two readers of a WITH query share its volatile aggregate only while it stays as it is.
	if !aligned || slices.ContainsFunc(slices.Concat(added.Exprs(), referent.Exprs()), (*expr.Expr).Volatile) {
		return nil
	}
	for _, groups := range [][]*expr.Expr{referent.Groups, added.Groups} {
		shared := flow.NewAggregate(inputs.Shared, groups, slices.Concat(added.Measures, referent.Measures))
		first, firstValid := readFrom(shared, added, inputs.New)
		second, secondValid := readFrom(shared, referent, inputs.Referent)
		if firstValid && secondValid {
			return []Match{{Shared: shared, New: first, Referent: second}}
		}
	}
	return nil
}

// readFrom rewrites an aggregate to read the shared one. Its input is given as the shared one's, perhaps filtered.
func readFrom(shared, original *flow.Aggregate, input flow.Rewrite) (flow.Rewrite, bool) {
	aggregate := flow.NewAggregate(input.Op, original.Groups, original.Measures)
	rewrite := flow.Keep(aggregate)
	if !slices.EqualFunc(aggregate.Groups, shared.Groups, expr.Same) {
		var valid bool
		if rewrite, valid = rules.SplitAggregate(aggregate, shared.Groups); !valid {
			return flow.Rewrite{}, false
		}
	}
	fine := flow.NewAggregate(input.Op, shared.Groups, original.Measures)
	widened := flow.Keep(shared) // More measures change no column's ID.
	if filter, isFilter := input.Op.(*flow.Filter); isFilter && filter.ID() != shared.Input.ID() {
		swapped, valid := rules.SwapAggregateFilter(fine, filter)
		if !valid {
			return flow.Rewrite{}, false
		}
		widened = swapped.Refine(fine, swapped.Op.Inputs()[0], widened)
	}
	return rewrite.Refine(original, fine, widened), true
}
