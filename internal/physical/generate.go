package physical

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

func (b *builder) values(op *flow.Values, wanted flow.ColumnSet) stream {
	values, available := &Values{Rows: make([][]*expr.Expr, len(op.Rows))}, fields{}
	for _, id := range wanted.Sorted() {
		available[id] = b.names.field(op.Schema()[id])
		position := slices.Index(op.Columns, id)
		for i, row := range op.Rows {
			values.Rows[i] = append(values.Rows[i], row[position])
		}
	}
	return b.add(values, available, wanted, float64(len(op.Rows)))
}

func (b *builder) series(op *flow.Series, input stream, wanted flow.ColumnSet) stream {
	input = b.prepare(input, []*expr.Expr{op.Length}, input.fields.among(wanted))
	series := &Series{
		Length: input.fields.of(flow.ColumnOf(op.Length)).Name, Position: b.names.field(op.Schema()[op.Position]),
	}
	available := input.fields.clone()
	available[op.Position] = series.Position
	return b.add(series, available, wanted, b.sizes.Rows(op), input)
}
