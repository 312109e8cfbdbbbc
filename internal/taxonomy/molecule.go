package taxonomy

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
)

// Particle is one task, P(X, Y), known only by its class and its schemata.
type Particle struct {
	// Name identifies the operation or the step that does the task.
	Name  string
	Class Class
	// Functionality is what it reads, and Generated what it adds.
	Functionality, Generated Schema
	// ProjectedOut is what it reads and cannot hand on, such as the argument of a sum.
	ProjectedOut Schema
}

// Merger makes one stream of several inputs, as a join or a union does.
type Merger struct {
	Name          string
	Functionality Schema
}

// Molecule is an activity in normal form, (I, m, P, r, O). A row reaches an output if it passes the merger, each
// particle of the chain in turn, and that output's condition.
type Molecule struct {
	Inputs []Schema
	// Merger is nil unless there are several inputs.
	Merger *Merger
	Chain  []Particle
	// Router has a condition for each of the Outputs.
	Router  []*expr.Expr
	Outputs []Schema
}

// Atom is a molecule of at most one particle, its nucleus.
type Atom = Molecule

var always = expr.Bool(true)

// Broadcast returns the router and the outputs of a molecule that gives all its rows to each of its consumers.
func Broadcast(output Schema, consumers int) ([]*expr.Expr, []Schema) {
	return slices.Repeat([]*expr.Expr{always}, consumers), slices.Repeat([]Schema{output}, consumers)
}

// Functionality returns the attributes of the inputs that the merger, the chain and the router read.
func (m Molecule) Functionality() Schema {
	read := m.neededBefore(0, FunctionalityOf(m.Router...))
	if m.Merger != nil {
		maps.Copy(read, m.Merger.Functionality)
	}
	return read
}

// Generated returns the attributes that the chain adds: the paper's π+.
func (m Molecule) Generated() Schema {
	generated := Schema{}
	for _, particle := range m.Chain {
		maps.Copy(generated, particle.Generated)
	}
	return generated
}

// ProjectedOut returns the attributes, taken or generated, that reach no output: the paper's π−.
func (m Molecule) ProjectedOut() Schema {
	return unionOf(unionOf(m.Inputs...), m.Generated()).Without(unionOf(m.Outputs...))
}

// neededBefore works back from the end of the chain to what must be there before the particle at some position.
func (m Molecule) neededBefore(position int, atEnd Schema) Schema {
	needed := atEnd
	for _, particle := range slices.Backward(m.Chain[position:]) {
		needed = unionOf(needed.Without(particle.Generated), particle.Functionality)
	}
	return needed
}

// Check returns the first constraint of well-formedness that the molecule breaks.
func (m Molecule) Check() error {
	switch {
	case len(m.Inputs) > 1 && m.Merger == nil:
		return fmt.Errorf("it has %d inputs and no merger", len(m.Inputs))
	case len(m.Outputs) == 0:
		return errors.New("it has no output")
	case len(m.Router) != len(m.Outputs):
		return fmt.Errorf("its router has %d conditions for %d outputs", len(m.Router), len(m.Outputs))
	}
	present := unionOf(m.Inputs...)
	if m.Merger != nil {
		if err := present.provides(m.Merger.Functionality, nil); err != nil {
			return fmt.Errorf("for its merger, %w", err)
		}
	}
	for i, particle := range m.Chain {
		if err := present.provides(particle.Functionality, nil); err != nil {
			return fmt.Errorf("for its particle %d, %w", i+1, err)
		}
		for attribute := range particle.ProjectedOut {
			delete(present, attribute)
		}
		maps.Copy(present, particle.Generated)
	}
	if err := present.provides(FunctionalityOf(m.Router...), nil); err != nil {
		return fmt.Errorf("for its router, %w", err)
	}
	for i, output := range m.Outputs {
		if err := present.provides(output, nil); err != nil {
			return fmt.Errorf("for its output %d, %w", i+1, err)
		}
	}
	return nil
}
