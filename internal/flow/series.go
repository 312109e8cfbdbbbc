package flow

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
)

// Series repeats each row Length times, and numbers the copies from 0. Length is a bigint; if it is NULL or not
// positive, the row is dropped.
type Series struct {
	properties
	Input  Operation
	Length *expr.Expr
	// Position is the column of the copy's number, a bigint.
	Position expr.ColumnID
}

// NewSeries returns a Series.
func NewSeries(input Operation, length *expr.Expr) *Series {
	length = ScopeOf(input).bind(length)
	series := &Series{properties: identify(KindSeries, []Operation{input}, length.Key()), Input: input, Length: length}
	series.Position, series.schema = generated(string(series.id)), maps.Clone(input.Schema())
	series.schema[series.Position] = Column{Type: expr.Of(expr.BigInt), Hint: "position"}
	for _, key := range input.Keys() {
		series.keys = append(series.keys, append(slices.Clip(key), series.Position))
	}
	return series
}

// Reads implements Operation.
func (s *Series) Reads(wanted ColumnSet) []ColumnSet {
	return []ColumnSet{wanted.With(expr.Columns(s.Length)...).within(s.Input)}
}

// Over implements Operation.
func (s *Series) Over(inputs []Rewrite) Rewrite {
	series := NewSeries(inputs[0].Op, inputs[0].Expr(s.Length))
	return inputs[0].Under(series).with(renames{s.Position: series.Position})
}
