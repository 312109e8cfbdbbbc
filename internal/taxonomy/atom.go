package taxonomy

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// AtomOf returns an operation in normal form, as it runs for some consumers that want some of its columns. Its inputs
// have only what that takes. With it comes the mapping by which each input is coupled to its provider.
func AtomOf(op flow.Operation, wanted flow.ColumnSet, consumers int) (Atom, []Mapping) {
	var atom Atom
	mappings, output := make([]Mapping, max(len(op.Inputs()), 1)), schemaOf(op, wanted)
	name := string(op.ID())
	switch op := op.(type) {
	case *flow.Source:
		atom.Inputs = []Schema{wholeSchemaOf(op)}
	case *flow.Values:
		atom.Chain = []Particle{{Name: name, Class: NoneToMany, Generated: output}}
	case *flow.Target:
		output = schemaOf(op.Input, op.Reads(nil)[0])
		atom.Inputs = []Schema{output}
	case *flow.Result:
		atom.Inputs, mappings[0] = []Schema{output}, outputMapping(op.Outputs, op.ColumnID)
	case *flow.Union:
		atom.Merger = &Merger{Name: name}
		atom.Inputs, mappings = branchInputs(output, op.Columns, op.Branches)
	case *flow.Voter:
		atom.Merger = &Merger{Name: name, Functionality: wholeSchemaOf(op)}
		atom.Inputs, mappings = branchInputs(atom.Merger.Functionality, op.Columns, op.Replicas)
	case *flow.Join:
		atom.Merger = &Merger{Name: name, Functionality: FunctionalityOf(op.Predicates()...)}
		for i, read := range op.Reads(wanted) {
			atom.Inputs, mappings[i] = append(atom.Inputs, sideSchema(op.Sides[i], read)), flow.Inner
		}
	default:
		atom.Inputs = []Schema{schemaOf(op.Inputs()[0], op.Reads(wanted)[0])}
		atom.Chain = []Particle{nucleusOf(op, output)}
	}
	atom.Router, atom.Outputs = Broadcast(output, consumers)
	return atom, mappings
}

// nucleusOf returns the particle of an operation of one input. Its schemata follow from the passage that rules test.
func nucleusOf(op flow.Operation, output Schema) Particle {
	handedOn := Across(op)
	nucleus := Particle{
		Name: string(op.ID()), Class: ClassOf(op), Functionality: Schema{}, Generated: output.except(handedOn),
	}
	generated := flow.ColumnSet{}
	for id := range nucleus.Generated {
		generated.Add(id)
	}
	for id := range op.Reads(generated)[0] {
		column, _ := op.Inputs()[0].Column(id) // If it is missing, the atom's check says so.
		nucleus.Functionality[id] = column.Type.Kind
	}
	maps.Copy(nucleus.Functionality, FunctionalityOf(flow.ExpressionsFor(op, generated)...))
	nucleus.ProjectedOut = nucleus.Functionality.except(handedOn)
	return nucleus
}

// schemaOf returns those of some columns that an operation has.
func schemaOf(op flow.Operation, columns flow.ColumnSet) Schema {
	schema := make(Schema, len(columns))
	for id := range columns {
		if column, found := op.Column(id); found {
			schema[id] = column.Type.Kind
		}
	}
	return schema
}

func wholeSchemaOf(op flow.Operation) Schema {
	schema := Schema{}
	for id, column := range op.Schema() {
		schema[id] = column.Type.Kind
	}
	return schema
}

func sideSchema(side flow.Side, read flow.ColumnSet) Schema {
	schema := make(Schema, len(read))
	for id := range read {
		if column, found := side.Input.Column(id); found {
			schema[side.Role.Column(id)] = column.Type.Kind
		}
	}
	return schema
}

// branchInputs gives each branch the same schema, mapped to its own columns by position.
func branchInputs(schema Schema, columns []expr.ColumnID, branches []flow.Branch) ([]Schema, []Mapping) {
	mappings := make([]Mapping, len(branches))
	for i, branch := range branches {
		mappings[i] = func(id expr.ColumnID) expr.ColumnID { return branch.Columns[slices.Index(columns, id)] }
	}
	return slices.Repeat([]Schema{schema}, len(branches)), mappings
}

// outputMapping leads from the columns of a table to those that fill them.
func outputMapping(outputs []flow.Output, attribute func(name string) expr.ColumnID) Mapping {
	columns := make(map[expr.ColumnID]expr.ColumnID, len(outputs))
	for _, output := range outputs {
		columns[attribute(output.Name)] = output.Column
	}
	return func(id expr.ColumnID) expr.ColumnID { return columns[id] }
}
