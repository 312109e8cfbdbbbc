package physical

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

func (b *builder) union(op *flow.Union, wanted flow.ColumnSet) stream {
	branches, columns := op.Wanted(wanted)
	available := fields{}
	for _, id := range columns {
		available[id] = b.names.field(op.Schema()[id])
	}
	inputs := make([]stream, len(branches))
	for i, branch := range branches {
		input, from := b.distinctFields(b.built[branch.Input.ID()], branch.Columns)
		inputs[i] = b.add(&Select{From: from}, available, wanted, input.step.Rows, input)
	}
	return b.add(&Union{}, available, wanted, b.sizes.Rows(op), inputs...)
}

// distinctFields returns a field for each of the columns, copying a column that is listed again.
func (b *builder) distinctFields(input stream, columns []expr.ColumnID) (stream, []string) {
	names, copies := input.fields.names(columns), &Compute{}
	available, wanted := input.fields.clone(), flow.ColumnSet{}.Add(columns...)
	for i, id := range columns {
		if slices.Index(columns, id) == i {
			continue
		}
		original := input.fields.of(id)
		copied := b.names.field(flow.Column{Type: original.Type, Nullable: original.Nullable, Hint: original.Name})
		copies.Assignments = append(copies.Assignments, Assignment{Field: copied, Expr: original.ref()})
		names[i], available[expr.ColumnID(copied.Name)] = copied.Name, copied
		wanted.Add(expr.ColumnID(copied.Name))
	}
	if len(copies.Assignments) > 0 {
		input = b.add(copies, available, wanted, input.step.Rows, input)
	}
	return input, names
}
