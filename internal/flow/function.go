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
	exprs = slices.DeleteFunc(ScopeOf(input).bindAll(exprs), func(e *expr.Expr) bool {
		return ScopeOf(input).Has(ColumnOf(e))
	})
	if len(exprs) == 0 {
		return input
	}
	function := &Function{identify(KindFunction, []Operation{input}, expr.Keys(exprs)...), input, exprs}
	function.schema, function.keys = maps.Clone(input.Schema()), input.Keys()
	for _, e := range exprs {
		function.schema[ColumnOf(e)] = ScopeOf(input).describe(e)
	}
	return function
}

// maxInlined bounds an expression that has had columns replaced by their definitions, which can double it each time.
const maxInlined = 500

// Inline replaces each column that has a definition by it, and reports whether the result is of a sensible size.
func Inline(e *expr.Expr, definition func(expr.ColumnID) *expr.Expr) (*expr.Expr, bool) {
	inlined := e.Rewrite(func(part *expr.Expr) *expr.Expr {
		if part.Op() != expr.Column {
			return nil
		}
		if defined := definition(part.Column()); defined != nil && !expr.Same(defined, part) {
			return defined
		}
		return part
	})
	return inlined, inlined.Size() <= max(e.Size(), maxInlined)
}

// Wanted returns the expressions that give wanted columns.
func (f *Function) Wanted(wanted ColumnSet) []*expr.Expr {
	return slices.DeleteFunc(slices.Clone(f.Exprs), func(e *expr.Expr) bool { return !wanted[ColumnOf(e)] })
}

// Reads implements Operation.
func (f *Function) Reads(wanted ColumnSet) []ColumnSet {
	return []ColumnSet{wanted.With(expr.Columns(f.Wanted(wanted)...)...).within(f.Input)}
}

// Over implements Operation.
func (f *Function) Over(inputs []Rewrite) Rewrite {
	exprs := inputs[0].Exprs(f.Exprs)
	computed := renames{}
	for i, e := range f.Exprs {
		computed.add(ColumnOf(e), ColumnOf(exprs[i]))
	}
	return inputs[0].Under(NewFunction(inputs[0].Op, exprs...)).with(computed)
}

func (f *Function) narrow(wanted ColumnSet) Operation {
	if exprs := f.Wanted(wanted); len(exprs) < len(f.Exprs) {
		return NewFunction(f.Input, exprs...)
	}
	return f
}
