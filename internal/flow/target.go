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
		input.Schema().column(output.Column)
		content = append(content, output.Name, string(output.Column))
	}
	return &Target{identify(KindTarget, []Operation{input}, content...), load, input}
}

// Reads implements Operation.
func (t *Target) Reads(ColumnSet) []ColumnSet {
	reads := ColumnSet{}
	for _, output := range t.Outputs {
		reads.Add(output.Column)
	}
	return []ColumnSet{reads}
}

// Over implements Operation.
func (t *Target) Over(inputs []Rewrite) Rewrite {
	load := t.Load
	load.Outputs = slices.Clone(load.Outputs)
	for i := range load.Outputs {
		load.Outputs[i].Column = inputs[0].Column(load.Outputs[i].Column)
	}
	return Keep(NewTarget(inputs[0].Op, load))
}
