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
	predicates = ScopeOf(input).bindAll(predicates)
	return &Filter{identify(KindFilter, []Operation{input}, expr.Keys(predicates)...), input, predicates}
}

// Schema implements Operation.
func (f *Filter) Schema() Schema { return f.Input.Schema() }

// Column implements Operation.
func (f *Filter) Column(id expr.ColumnID) (Column, bool) { return f.Input.Column(id) }

// Keys implements Operation.
func (f *Filter) Keys() []Key { return f.Input.Keys() }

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
	if filter, isFilter := op.(*Filter); isFilter && filter.Movable() {
		return Unfiltered(filter.Input)
	}
	return op
}

// Filters returns the predicates of a FilterChain.
func Filters(op Operation) []*expr.Expr {
	predicates, _ := FiltersAbove(Unfiltered(op), op)
	return predicates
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
	return inputs[0].Filtered(f.Predicates)
}
