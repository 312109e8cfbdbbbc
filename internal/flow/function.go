package flow

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
)

// Function adds a column for each of its expressions, row by row. ColumnOf gives the columns' IDs.
type Function struct {
	properties
	Input Operation
	Exprs []*expr.Expr
}

// NewFunction returns a Function, or the input itself if it has all the columns already.
func NewFunction(input Operation, exprs ...*expr.Expr) Operation {
	exprs = slices.DeleteFunc(input.Schema().bindAll(exprs), func(e *expr.Expr) bool {
		return input.Schema().Has(ColumnOf(e))
	})
	if len(exprs) == 0 {
		return input
	}
	function := &Function{identify(KindFunction, []Operation{input}, expr.Keys(exprs)...), input, exprs}
	function.schema, function.keys = maps.Clone(input.Schema()), input.Keys()
	for _, e := range exprs {
		function.schema[ColumnOf(e)] = input.Schema().describe(e)
	}
	return function
}

// Wanted returns the expressions that give wanted columns.
func (f *Function) Wanted(wanted ColumnSet) []*expr.Expr {
	return slices.DeleteFunc(slices.Clone(f.Exprs), func(e *expr.Expr) bool { return !wanted[ColumnOf(e)] })
}

// Reads implements Operation.
func (f *Function) Reads(wanted ColumnSet) []ColumnSet {
	return []ColumnSet{wanted.With(expr.Columns(f.Wanted(wanted)...)...).within(f.Input.Schema())}
}

// Over implements Operation.
func (f *Function) Over(inputs []Rewrite) Rewrite {
	exprs := inputs[0].Exprs(f.Exprs)
	rewrite := NewRewrite(f.Input, NewFunction(inputs[0].Op, exprs...), inputs[0].Column)
	for i, e := range f.Exprs {
		rewrite.rename(ColumnOf(e), ColumnOf(exprs[i]))
	}
	return rewrite
}

func (f *Function) narrow(wanted ColumnSet) Operation {
	return NewFunction(f.Input, f.Wanted(wanted)...)
}
