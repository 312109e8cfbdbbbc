package flow

import (
	"slices"

	"coal.dev/coal/internal/expr"
)

// Output names a column of a warehouse table.
type Output struct {
	Name   string        `json:"name"`
	Column expr.ColumnID `json:"column"`
}

// Load says which table a Target loads, and for whom.
type Load struct {
	Requirement string   `json:"requirement"`
	Table       string   `json:"table"`
	Outputs     []Output `json:"outputs"`
	// TrustedKeys names the sources whose declared primary key the result relies on.
	TrustedKeys []string `json:"trustedKeys,omitempty"`
}

// Target loads a warehouse table. It is never shared.
type Target struct {
	properties
	Load
	Input Operation
}

// NewTarget returns a Target.
func NewTarget(input Operation, load Load) *Target {
	content := []string{load.Requirement, load.Table, expr.Hash(load.TrustedKeys...)}
	for _, output := range load.Outputs {
		ScopeOf(input).column(output.Column)
		content = append(content, output.Name, string(output.Column))
	}
	return &Target{identify(KindTarget, []Operation{input}, content...), load, input}
}

// Reads implements Operation.
func (t *Target) Reads(ColumnSet) []ColumnSet { return []ColumnSet{columnsOf(t.Outputs)} }

// Over implements Operation.
func (t *Target) Over(inputs []Rewrite) Rewrite {
	load := t.Load
	load.Outputs = inputs[0].outputs(load.Outputs)
	return Keep(NewTarget(inputs[0].Op, load))
}

func columnsOf(outputs []Output) ColumnSet {
	columns := ColumnSet{}
	for _, output := range outputs {
		columns.Add(output.Column)
	}
	return columns
}

func (r Rewrite) outputs(outputs []Output) []Output {
	outputs = slices.Clone(outputs)
	for i := range outputs {
		outputs[i].Column = r.Column(outputs[i].Column)
	}
	return outputs
}
