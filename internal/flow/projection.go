package flow

import (
	"slices"

	"coal.dev/coal/internal/expr"
)

// Projection is the paper's schema modification: it keeps some columns and drops the rest. It renames
// nothing, since no column is known by name before a Target.
type Projection struct {
	properties
	Input Operation
	Kept  []expr.ColumnID
}

// NewProjection returns a Projection, or the input itself if no column would be dropped.
func NewProjection(input Operation, kept ...expr.ColumnID) Operation {
	kept = ColumnSet{}.Add(kept...).Sorted()
	schema := Schema{}
	for _, id := range kept {
		schema[id] = ScopeOf(input).column(id)
	}
	if len(schema) == len(input.Schema()) {
		return input
	}
	projection := &Projection{identify(KindProjection, []Operation{input}, idStrings(kept)...), input, kept}
	projection.schema, projection.keys = schema, keysWithin(input.Keys(), schema.Has)
	return projection
}

// Reads implements Operation.
func (p *Projection) Reads(wanted ColumnSet) []ColumnSet { return []ColumnSet{wanted.With()} }

// Over implements Operation.
func (p *Projection) Over(inputs []Rewrite) Rewrite {
	return inputs[0].Under(NewProjection(inputs[0].Op, inputs[0].Columns(p.Kept)...))
}

func (p *Projection) narrow(wanted ColumnSet) Operation {
	kept := slices.DeleteFunc(slices.Clone(p.Kept), func(id expr.ColumnID) bool { return !wanted[id] })
	if len(kept) == len(p.Kept) {
		return p
	}
	return NewProjection(p.Input, kept...)
}
