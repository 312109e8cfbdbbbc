package kettle

import (
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/physical"
)

// placesPerCall counts where a call reads its partition: at both ends of its frame, and twice within it.
const placesPerCall = 4

func (b *builder) window(action *physical.Window) stream {
	rows, before := b.exact(b.step.Inputs[0]), derived{builder: b}
	partition := mapped(mapped(action.Partition, rows.field), before.equalityKey)
	operands := mapped(action.Calls, func(c physical.Call) column { return before.windowOperand(rows, c) })
	rows = before.sortInOrder(rows, partition, action.Order)

	columns := slices.Clone(rows.columns)
	var calls []string
	var after []formula
	for i, c := range action.Calls {
		result := columnOf(c.Field)
		if c.Summary == flow.Sum && result.typ.Kind == expr.Real {
			raw := b.temporary("raw", result.typ)
			after, result = append(after, formula{result, call("doubleToReal", raw.name)}), raw
		}
		columns = append(columns, result)
		calls = append(calls, fmt.Sprintf("  new Call(%q, %s, %dL, %q, %dL, %dL)",
			c.Summary, rows.position(operands[i]), c.Nth, c.Frame.Unit, c.Frame.Start, c.Frame.End))
	}
	class := partitionClass("window", rows, partition, action.Order, placesPerCall*len(calls)).
		method("Call[] newCalls()", "return new Call[] {", strings.Join(calls, ",\n  "), "};")
	return b.formulas("results", b.add("window", class.step(columns), columns, rows), after...)
}

// windowOperand returns the column that a call summarizes, or none.
func (d *derived) windowOperand(rows stream, c physical.Call) column {
	if c.Arg == "" {
		return column{}
	}
	arg := rows.field(c.Arg)
	if arg.typ.IsInteger() && c.Field.Type.Kind == expr.Numeric {
		return d.column("exact", expr.Of(expr.Numeric), call("integerToNumeric", arg.name))
	}
	return arg
}
