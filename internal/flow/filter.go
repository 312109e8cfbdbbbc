package flow

import (
	"slices"
	"sync"

	"coal.dev/coal/internal/expr"
)

// Filter keeps the rows on which all its predicates are true. They have no order: a predicate that another
// guards goes in a later Filter.
type Filter struct {
	properties
	Input      Operation
	Predicates []*expr.Expr

	deriveNet sync.Once
	net       []*expr.Expr
}

// NewFilter returns a Filter, or the input itself if there is no predicate.
func NewFilter(input Operation, predicates ...*expr.Expr) Operation {
	if len(predicates) == 0 {
		return input
	}
	predicates = ScopeOf(input).bindAll(predicates)
	return &Filter{
		properties: identify(KindFilter, []Operation{input}, expr.Keys(predicates)...), Input: input, Predicates: predicates,
	}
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

// Filters returns the predicates of a FilterChain, less those that a later one makes needless. The caller must not
// change them.
func Filters(op Operation) []*expr.Expr {
	filter, isFilter := op.(*Filter)
	if !isFilter || !filter.Movable() {
		return nil
	}
	filter.deriveNet.Do(func() {
		filter.net = slices.Concat(filter.Predicates, expr.NotImplied(filter.Predicates, Filters(filter.Input)))
	})
	return filter.net
}

// FiltersAbove returns those of the Filters of op that make it of base, if base is in its FilterChain.
func FiltersAbove(base, op Operation) (predicates []*expr.Expr, reached bool) {
	if !slices.ContainsFunc(FilterChain(op), func(link Operation) bool { return link.ID() == base.ID() }) {
		return nil, false
	}
	return expr.Without(Filters(op), Filters(base)), true
}

// Reads implements Operation.
func (f *Filter) Reads(wanted ColumnSet) []ColumnSet {
	return []ColumnSet{wanted.With(expr.Columns(f.Predicates...)...)}
}

// Over implements Operation.
func (f *Filter) Over(inputs []Rewrite) Rewrite {
	return inputs[0].Filtered(f.Predicates)
}
