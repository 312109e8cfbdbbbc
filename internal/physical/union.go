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
	parts := make([]part, len(branches))
	for i, branch := range branches {
		parts[i] = part{b.built[branch.Input.ID()], branch.Columns}
	}
	return b.unite(parts, columns, available, b.sizes.Rows(op))
}

// part is an input of a union, with its column for each of the union's.
type part struct {
	stream
	columns []expr.ColumnID
}

// unite appends parts, under columns whose fields are available.
func (b *builder) unite(parts []part, columns []expr.ColumnID, available fields, rows float64) stream {
	wanted, inputs := flow.ColumnSet{}.Add(columns...), make([]stream, len(parts))
	for i, p := range parts {
		var own []expr.ColumnID
		for _, id := range wanted.Sorted() {
			own = append(own, p.columns[slices.Index(columns, id)])
		}
		input, from := b.distinctFields(p.stream, own)
		inputs[i] = b.add(&Select{From: from}, available, wanted, input.step.Rows, input)
	}
	if len(inputs) == 1 {
		return inputs[0]
	}
	return b.add(&Union{}, available, wanted, rows, inputs...)
}

// stack is unite for columns that are no operation's, and take their types from the parts.
func (b *builder) stack(parts []part, columns []expr.ColumnID) stream {
	available, rows := fields{}, 0.0
	for i, id := range columns {
		nullable := slices.ContainsFunc(parts, func(p part) bool { return p.fields.of(p.columns[i]).Nullable })
		available[id] = b.newField(id, parts[0].fields.of(parts[0].columns[i]).Type, nullable)
	}
	for _, p := range parts {
		rows += p.step.Rows
	}
	return b.unite(parts, columns, available, rows)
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
