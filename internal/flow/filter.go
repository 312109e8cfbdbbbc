package flow

import "coal.dev/coal/internal/expr"

// Filter keeps the rows on which all its predicates are true. They have no order: a predicate that another
// guards goes in a later Filter.
type Filter struct {
	properties
	Input      Operation
	Predicates []*expr.Expr
}

// NewFilter returns a Filter, or the input itself if there is no predicate.
func NewFilter(input Operation, predicates ...*expr.Expr) Operation {
	if len(predicates) == 0 {
		return input
	}
	predicates = input.Schema().bindAll(predicates)
	filter := &Filter{identify(KindFilter, []Operation{input}, expr.Keys(predicates)...), input, predicates}
	filter.schema, filter.keys = input.Schema(), input.Keys()
	return filter
}

// Where filters by conjuncts as a WHERE does: those that can fail go last, and keep their order.
func Where(input Operation, conjuncts ...*expr.Expr) Operation {
	movable, ordered := expr.InOrder(conjuncts)
	return NewFilter(NewFilter(input, movable...), ordered...)
}

// Movable reports whether the filter may see other rows than it does.
func (f *Filter) Movable() bool { return expr.AllMovable(f.Predicates) }

// FilterChain returns an operation, and its inputs down to the first that is not a movable Filter.
func FilterChain(op Operation) []Operation {
	chain := []Operation{op}
	for filter, isFilter := op.(*Filter); isFilter && filter.Movable(); filter, isFilter = filter.Input.(*Filter) {
		chain = append(chain, filter.Input)
	}
	return chain
}

// Unfiltered returns the last operation of a FilterChain.
func Unfiltered(op Operation) Operation {
	chain := FilterChain(op)
	return chain[len(chain)-1]
}

// FiltersAbove returns the predicates that make op of base, if only movable filters stand between them.
func FiltersAbove(base, op Operation) (predicates []*expr.Expr, reached bool) {
	for op.ID() != base.ID() {
		filter, isFilter := op.(*Filter)
		if !isFilter || !filter.Movable() {
			return nil, false
		}
		predicates, op = append(predicates, filter.Predicates...), filter.Input
	}
	return predicates, true
}

// Reads implements Operation.
func (f *Filter) Reads(wanted ColumnSet) []ColumnSet {
	return []ColumnSet{wanted.With(expr.Columns(f.Predicates...)...)}
}

// Over implements Operation.
func (f *Filter) Over(inputs []Rewrite) Rewrite {
	return Rewrite{Op: NewFilter(inputs[0].Op, inputs[0].Exprs(f.Predicates)...), Renamed: inputs[0].Renamed}
}
