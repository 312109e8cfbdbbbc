package flow

import (
	"slices"

	"coal.dev/coal/internal/expr"
)

// Result is another requirement's table, as this run computes it. No rule moves anything across it, so its readers
// see the very rows that the table's Target loads, even where ties or random() could give others.
type Result struct {
	properties
	Input       Operation
	Requirement string
	Table       string
	Outputs     []Output
}

// ResultOf returns the Result of a target's table.
func ResultOf(target *Target) *Result {
	return NewResult(target.Input, target.Requirement, target.Table, target.Outputs)
}

// NewResult returns a Result.
func NewResult(input Operation, requirement, table string, outputs []Output) *Result {
	result := &Result{Input: input, Requirement: requirement, Table: table, Outputs: outputs}
	content, schema := []string{requirement, table}, Schema{}
	for _, output := range outputs {
		column := ScopeOf(input).column(output.Column)
		column.Hint = output.Name
		schema[result.ColumnID(output.Name)] = column
		content = append(content, output.Name, string(output.Column))
	}
	result.properties = identify(KindResult, []Operation{input}, content...)
	result.schema = schema
	return result
}

// SourceName is what the table is called in SQL, and as a Source when it is read from the warehouse.
func (r *Result) SourceName() string { return "warehouse." + r.Table }

// ColumnID identifies a column of the table, as a Source that is named SourceName would.
func (r *Result) ColumnID(name string) expr.ColumnID {
	return (&Table{Name: r.SourceName()}).ColumnID(name)
}

// AsTable declares the columns as a source's, under the same IDs. It does not say where they are.
func (r *Result) AsTable() *Table {
	table := &Table{Name: r.SourceName()}
	for _, output := range r.Outputs {
		column := r.schema[r.ColumnID(output.Name)]
		table.Columns = append(table.Columns, TableColumn{Name: output.Name, Type: column.Type, NotNull: !column.Nullable})
	}
	return table
}

// Wanted returns the outputs that give wanted columns.
func (r *Result) Wanted(wanted ColumnSet) []Output {
	return slices.DeleteFunc(slices.Clone(r.Outputs), func(output Output) bool { return !wanted[r.ColumnID(output.Name)] })
}

// Reads implements Operation.
func (r *Result) Reads(wanted ColumnSet) []ColumnSet { return []ColumnSet{columnsOf(r.Wanted(wanted))} }

// Over implements Operation.
func (r *Result) Over(inputs []Rewrite) Rewrite {
	return Keep(NewResult(inputs[0].Op, r.Requirement, r.Table, inputs[0].outputs(r.Outputs)))
}

func (r *Result) narrow(wanted ColumnSet) Operation {
	return NewResult(r.Input, r.Requirement, r.Table, r.Wanted(wanted))
}
