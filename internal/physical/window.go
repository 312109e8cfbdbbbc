package physical

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

func (b *builder) window(op *flow.Window, input stream, wanted flow.ColumnSet) stream {
	calls := op.Wanted(wanted)
	if len(calls) == 0 {
		return b.keep(input, wanted, nil)
	}
	input = b.prepare(input, op.ExprsFor(calls), input.fields.among(wanted))
	window := &Window{Partition: input.fields.holding(op.Partition), Order: input.fields.order(op.Order)}
	available := input.fields.clone()
	for _, call := range calls {
		id := op.ColumnOf(call)
		lowered := Call{Field: b.names.field(op.Schema()[id]), Summary: call.Summary, Nth: call.Nth, Frame: call.Frame}
		if call.Arg != nil {
			lowered.Arg = input.fields.of(flow.ColumnOf(call.Arg)).Name
		}
		available[id] = lowered.Field
		window.Calls = append(window.Calls, lowered)
	}
	return b.add(window, available, wanted, input.step.Rows, input)
}

// holding returns the names of the fields that hold the expressions, each once.
func (f fields) holding(exprs []*expr.Expr) []string {
	var names []string
	for _, e := range exprs {
		if name := f.of(flow.ColumnOf(e)).Name; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (f fields) order(order []flow.Ordering) []flow.SortKey {
	var keys []flow.SortKey
	for _, by := range order {
		name := expr.ColumnID(f.of(flow.ColumnOf(by.Value)).Name)
		keys = append(keys, flow.SortKey{Column: name, Descending: by.Descending, NullsFirst: by.NullsFirst})
	}
	return keys
}
