package match

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
	"coal.dev/coal/internal/taxonomy"
)

// aggregates lets the finer of two aggregates serve the coarser, with the measures of both, or else gives both a finer
// one to roll up from. Filters in which their inputs differ move above it.
func (m *Matcher) aggregates(added, referent *flow.Aggregate) []Match {
	base, met := meet(added.Input, referent.Input)
	// Two readers of a WITH query share its volatile aggregate only while it stays as it is.
	if !met || anyVolatile(added.Exprs()) || anyVolatile(referent.Exprs()) {
		return nil
	}
	both, measures := []*flow.Aggregate{added, referent}, slices.Concat(added.Measures, referent.Measures)
	for _, server := range []*flow.Aggregate{referent, added} {
		if serves(server, both, base) {
			return matchOn(flow.NewAggregate(server.Input, server.Groups, measures), both)
		}
	}
	return matchOn(m.finest(base, both), both)
}

func matchOn(shared *flow.Aggregate, both []*flow.Aggregate) []Match {
	first, valid := readFrom(shared, both[0])
	if !valid {
		return nil
	}
	second, valid := readFrom(shared, both[1])
	if !valid {
		return nil
	}
	return []Match{{Shared: shared, New: first, Referent: second}}
}

func anyVolatile(exprs []*expr.Expr) bool { return slices.ContainsFunc(exprs, (*expr.Expr).Volatile) }

// serves reports whether an aggregate has the rows and the groups that some others, over filters of a base, need.
func serves(server *flow.Aggregate, readers []*flow.Aggregate, base flow.Operation) bool {
	offered, _ := flow.FiltersAbove(base, server.Input)
	return !slices.ContainsFunc(readers, func(reader *flow.Aggregate) bool {
		if reader == server {
			return false
		}
		wanted, _ := flow.FiltersAbove(base, reader.Input)
		return !follow(reader.Groups, server.Groups) || !expr.ImpliesAll(wanted, offered) ||
			!follow(expr.NotImplied(offered, wanted), server.Groups)
	})
}

func follow(exprs, groups []*expr.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return !taxonomy.Follows(e, groups) })
}

// finest returns the least general aggregate that several, over filters of a base, can all be computed from.
func (m *Matcher) finest(base flow.Operation, readers []*flow.Aggregate) *flow.Aggregate {
	var groups []*expr.Expr
	var measures []flow.Measure
	filters := make([][]*expr.Expr, len(readers))
	for i, reader := range readers {
		filters[i], _ = flow.FiltersAbove(base, reader.Input)
		groups, measures = append(groups, reader.Groups...), append(measures, reader.Measures...)
	}
	// A predicate that keeps nearly every row does less harm as a group than as one more operation.
	common := slices.DeleteFunc(m.hull(base, filters...), func(predicate *expr.Expr) bool {
		return m.sizes.Share(base, predicate) == 1
	})
	for _, predicates := range filters {
		for _, predicate := range expr.NotImplied(common, predicates) {
			if !taxonomy.Follows(predicate, groups) {
				groups = append(groups, Tested(predicate))
			}
		}
	}
	groups = expr.Set(groups...)
	for i := len(groups) - 1; i >= 0; i-- {
		if others := slices.Delete(slices.Clone(groups), i, i+1); len(others) > 0 && taxonomy.Follows(groups[i], others) {
			groups = others
		}
	}
	return flow.NewAggregate(flow.NewFilter(base, common...), groups, measures)
}

// Tested returns what to group by so that a predicate can be applied to the groups: a text that it compares with
// constants, which serves the reports that ask for other values too, or else the predicate itself.
func Tested(predicate *expr.Expr) *expr.Expr {
	test := predicate
	if test.Op() == expr.Not {
		test = test.Args()[0]
	}
	if op := test.Op(); op == expr.In || (op == expr.Equal || op == expr.NotEqual) && test.Args()[1].IsValue() {
		if value := test.Args()[0]; value.Type().IsText() {
			return value
		}
	}
	return predicate
}

// readFrom rewrites an aggregate to read a shared one, whose input must be a filter of the same operation.
func readFrom(shared, original *flow.Aggregate) (flow.Rewrite, bool) {
	sameGroups := slices.EqualFunc(original.Groups, shared.Groups, expr.Same)
	widened := flow.Keep(shared) // More measures change no column's ID.
	if sameGroups && original.Input.ID() == shared.Input.ID() {
		return widened, true
	}
	input, valid := rules.SplitFilter(flow.Filters(original.Input), shared.Input, flow.Filters(shared.Input))
	if !valid {
		return flow.Rewrite{}, false
	}
	fine := flow.NewAggregate(input.Op, original.Groups, original.Measures)
	rewrite := flow.Keep(fine)
	if !sameGroups {
		if rewrite, valid = rules.SplitAggregate(fine, shared.Groups); !valid {
			return flow.Rewrite{}, false
		}
		fine = rewrite.Op.Inputs()[0].(*flow.Aggregate)
	}
	if filter, isFilter := input.Op.(*flow.Filter); isFilter && filter.ID() != shared.Input.ID() {
		swapped, valid := rules.SwapAggregateFilter(fine, filter)
		if !valid {
			return flow.Rewrite{}, false
		}
		widened = swapped.Substitute(swapped.Op.Inputs()[0], widened)
	}
	return rewrite.Substitute(fine, widened), true
}
