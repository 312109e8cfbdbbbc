package taxonomy

import (
	"errors"
	"fmt"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Check returns an error unless a design is a well-formed compound. That is a defect in coal or a damaged stored
// design, never a user's mistake.
func Check(graph *flow.Graph) error { return CheckChanges(graph, flow.NewGraph()) }

// CheckChanges is Check for a design that was made from one that has passed. It looks only at the operations that
// are new, for which the others are fountains.
func CheckChanges(graph, passed *flow.Graph) error {
	err := compoundOf(graph, passed).Check()
	if err == nil {
		return nil
	}
	if broken, found := errors.AsType[flaw](err); found {
		if op := graph.Node(flow.ID(broken.node)).Op; op != nil {
			err = fmt.Errorf("the %s %s: %w", op.Kind(), graph.Labels()[op.ID()], broken.cause)
		}
	}
	return fmt.Errorf("the design is not a well-formed compound: %w", err)
}

// CompoundOf returns a design in normal form. Each operation is an atom that is named by its ID, with an output for
// each consumer; each source reads a fountain, and each target fills a store.
func CompoundOf(graph *flow.Graph) Compound { return compoundOf(graph, flow.NewGraph()) }

func compoundOf(graph, known *flow.Graph) Compound {
	ops, fountains := unknownOperations(graph, known)
	b := compounder{graph: graph, known: known, wanted: map[flow.ID]flow.ColumnSet{}, coupled: map[flow.ID]int{}}
	for _, op := range slices.Backward(ops) { // Schemata are worked out from the targets to the sources.
		b.add(op)
	}
	for _, op := range fountains {
		b.Fountains = append(b.Fountains, Store{string(op.ID()), schemaOf(op, b.wanted[op.ID()])})
	}
	slices.Reverse(b.Activities)
	return b.Compound
}

// unknownOperations returns the operations that are not known, inputs first, and the known ones that they read.
func unknownOperations(graph, known *flow.Graph) (unknown, read []flow.Operation) {
	seen := map[flow.ID]bool{}
	var visit func(flow.Operation)
	visit = func(op flow.Operation) {
		if seen[op.ID()] {
			return
		}
		if seen[op.ID()] = true; known.Has(op) {
			read = append(read, op)
			return
		}
		for _, input := range op.Inputs() {
			visit(input)
		}
		unknown = append(unknown, op)
	}
	for _, target := range graph.Targets() {
		if !known.Has(target) {
			visit(target)
		}
	}
	return unknown, read
}

// compounder couples atoms, each after its consumers.
type compounder struct {
	Compound
	graph, known *flow.Graph
	wanted       map[flow.ID]flow.ColumnSet
	// coupled counts the outputs of each atom that have their consumers. A fountain has one for all.
	coupled map[flow.ID]int
}

func (b *compounder) add(op flow.Operation) {
	name, consumers := string(op.ID()), len(b.graph.Node(op.ID()).Consumers)
	if op.Kind() == flow.KindTarget {
		consumers = 1
	}
	atom, mappings := AtomOf(op, b.wanted[op.ID()], consumers)
	b.Activities = append(b.Activities, Activity{name, atom})
	for i, input := range op.Inputs() {
		if b.wanted[input.ID()] == nil {
			b.wanted[input.ID()] = flow.ColumnSet{}
		}
		for attribute := range atom.Inputs[i] {
			b.wanted[input.ID()].Add(mappings[i].Of(attribute))
		}
		provider := Port{string(input.ID()), b.coupled[input.ID()]}
		b.Couplings = append(b.Couplings, Coupling{provider, Port{name, i}, mappings[i]})
		if !b.known.Has(input) {
			b.coupled[input.ID()]++
		}
	}
	switch op := op.(type) {
	case *flow.Source:
		fountain := Store{"the source " + op.Table.Name, atom.Inputs[0]}
		b.Fountains = append(b.Fountains, fountain)
		b.Couplings = append(b.Couplings, Coupling{From: Port{Node: fountain.Name}, To: Port{Node: name}})
	case *flow.Target:
		b.addStore(op)
	}
}

func (b *compounder) addStore(target *flow.Target) {
	store := Store{"the table " + target.Table, Schema{}}
	attribute := func(name string) expr.ColumnID { return expr.ColumnID(name) }
	for _, output := range target.Outputs {
		column, _ := target.Input.Column(output.Column) // If it is missing, the coupling says so.
		store.Schema[attribute(output.Name)] = column.Type.Kind
	}
	b.Stores = append(b.Stores, store)
	b.Couplings = append(b.Couplings,
		Coupling{Port{Node: string(target.ID())}, Port{Node: store.Name}, outputMapping(target.Outputs, attribute)})
}
