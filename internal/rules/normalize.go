// Package rules has the equivalence rules, one a file. Each makes a transition: it returns a flow.Rewrite that
// gives the same rows as the operation that it was given, or reports that its condition does not hold.
//
// No transition lets an expression that can fail see a row that it did not see before, or repeats a volatile one.
package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Normalize returns a requirement's flow as it would best run alone: filters as early as they can be, and
// joins and unions as wide. Flows that differ only in how they were written then come out the same.
func Normalize(target *flow.Target) *flow.Target {
	return flow.AsTarget(flow.Transform(normalize)(target))
}

func normalize(op flow.Operation, transform func(flow.Operation) flow.Rewrite) (flow.Rewrite, bool) {
	// Filters go down first, so that a join has its conditions before it is merged with its inputs.
	next, changed := pushDown(op)
	if !changed {
		next = flow.Rebuild(op, transform)
		changed = next.Op.ID() != op.ID()
	}
	if !changed {
		next, changed = flatten(op)
	}
	if !changed {
		return flow.Keep(op), true
	}
	return next.Then(op, transform(next.Op)), true
}

func pushDown(op flow.Operation) (flow.Rewrite, bool) {
	if join, isJoin := op.(*flow.Join); isJoin {
		return DistributeOn(join)
	}
	filter, isFilter := op.(*flow.Filter)
	if !isFilter {
		return flow.Rewrite{}, false
	}
	switch input := filter.Input.(type) {
	case *flow.Filter:
		return SwapFilters(filter, input)
	case *flow.Function:
		return SwapFilterFunction(filter, input)
	case *flow.Aggregate:
		return SwapFilterAggregate(filter, input)
	case *flow.Join:
		return DistributeFilter(filter, input)
	case *flow.Union:
		return DistributeOverUnion(filter, input)
	default:
		return flow.Rewrite{}, false
	}
}

func flatten(op flow.Operation) (flow.Rewrite, bool) {
	switch op := op.(type) {
	case *flow.Join:
		return FlattenJoin(op)
	case *flow.Union:
		return FlattenUnion(op)
	default:
		return flow.Rewrite{}, false
	}
}

func partition(exprs []*expr.Expr, chosen func(*expr.Expr) bool) (yes, no []*expr.Expr) {
	for _, e := range exprs {
		if chosen(e) {
			yes = append(yes, e)
		} else {
			no = append(no, e)
		}
	}
	return yes, no
}

func anyVolatile(exprs []*expr.Expr) bool { return slices.ContainsFunc(exprs, (*expr.Expr).Volatile) }

// filtered returns a rewrite with predicates, over the columns of what it stands for, applied after it.
func filtered(rewrite flow.Rewrite, predicates []*expr.Expr) flow.Rewrite {
	rewrite.Op = flow.NewFilter(rewrite.Op, rewrite.Exprs(predicates)...)
	return rewrite
}

// around returns an operation of one input, with predicates applied before it and after it.
func around(op flow.Operation, below, above []*expr.Expr) flow.Rewrite {
	input := flow.Where(op.Inputs()[0], expr.Conjuncts(below...)...)
	return filtered(op.Over([]flow.Rewrite{flow.Keep(input)}), above)
}

// maxInlined bounds a predicate that has had columns replaced by their definitions, which can double it each time.
const maxInlined = 500

// inlined splits predicates into those that can be restated by the definitions of their columns, restated, and the
// rest. A column without a definition stays as it is if the input has it.
func inlined(predicates, definitions []*expr.Expr, input flow.Schema) (below, above []*expr.Expr) {
	defined := map[expr.ColumnID]*expr.Expr{}
	for _, definition := range definitions {
		defined[flow.ColumnOf(definition)] = definition
	}
	for _, predicate := range predicates {
		restated := predicate.Rewrite(func(part *expr.Expr) *expr.Expr {
			if part.Op() != expr.Column {
				return nil
			}
			return defined[part.Column()]
		})
		known := predicate.ReadsOnly(func(id expr.ColumnID) bool { return defined[id] != nil || input.Has(id) })
		if known && predicate.Movable() && restated.Size() <= max(predicate.Size(), maxInlined) {
			below = append(below, restated)
		} else {
			above = append(above, predicate)
		}
	}
	return below, above
}
