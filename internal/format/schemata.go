package format

import (
	"fmt"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

// Schemata says what an operation does with columns. Each is named after where it arises: orders.total in a source,
// and c1.total in the operation c1.
type Schemata struct {
	Functionality []string `json:"functionality"`
	Generated     []string `json:"generated"`
	ProjectedOut  []string `json:"projectedOut"`
}

// lineage has the name of each of some attributes.
type lineage map[expr.ColumnID]string

// schemataOf follows each attribute of a design along the couplings, from where it arises.
func schemataOf(graph *flow.Graph, labels map[flow.ID]string) map[flow.ID]Schemata {
	compound, feeding := taxonomy.CompoundOf(graph), map[string][]taxonomy.Coupling{}
	for _, coupling := range compound.Couplings {
		feeding[coupling.To.Node] = append(feeding[coupling.To.Node], coupling)
	}
	schemata, given := map[flow.ID]Schemata{}, map[string]lineage{}
	for _, atom := range compound.Activities {
		op, names := graph.Node(flow.ID(atom.Name)).Op, lineage{}
		if origin, renames := originOf(op, labels); renames {
			names.arise(origin, op, atom.Inputs[0])
		} else {
			for _, coupling := range feeding[atom.Name] {
				for attribute := range atom.Inputs[coupling.To.Position] {
					names[attribute] = given[coupling.From.Node][coupling.Mapping.Of(attribute)]
				}
			}
		}
		own := Schemata{Functionality: names.of(atom.Functionality()), ProjectedOut: names.of(atom.ProjectedOut())}
		names.arise(labels[op.ID()], op, atom.Generated())
		own.Generated = names.of(atom.Generated())
		schemata[op.ID()], given[atom.Name] = own, names
	}
	return schemata
}

// originOf names an operation whose columns arise in it, though it computes none.
func originOf(op flow.Operation, labels map[flow.ID]string) (string, bool) {
	switch op := op.(type) {
	case *flow.Source:
		return op.Table.Name, true
	case *flow.Result:
		return op.SourceName(), true
	case *flow.Union, *flow.Voter:
		return labels[op.ID()], true
	default:
		return "", false
	}
}

func (l lineage) arise(origin string, op flow.Operation, attributes taxonomy.Schema) {
	taken := map[string]bool{}
	for _, attribute := range attributes.Attributes() {
		column, _ := op.Column(attribute) // An atom has only its operation's columns.
		name := column.Hint
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(column.Hint, "_", n)
		}
		taken[name], l[attribute] = true, origin+"."+name
	}
}

func (l lineage) of(attributes taxonomy.Schema) []string {
	names := []string{}
	for attribute := range attributes {
		names = append(names, l[attribute])
	}
	slices.Sort(names)
	return slices.Compact(names)
}
