package taxonomy

import (
	"errors"
	"fmt"
	"slices"
)

// Compose is serial composition: it returns one molecule that does the work of two, the second of which reads the
// first. It is not closed, and an error says why these two stay apart.
func Compose(first, second Molecule) (Molecule, error) {
	switch {
	case len(first.Outputs) != 1:
		return Molecule{}, fmt.Errorf(
			"the first has %d outputs, and the rows of all would pass the second's particles", len(first.Outputs))
	case !first.Router[0].IsTrue():
		return Molecule{}, errors.New("the first's router drops rows, and a router can stand only before the outputs")
	case len(second.Inputs) != 1:
		return Molecule{}, fmt.Errorf("the second has %d inputs, not one", len(second.Inputs))
	}
	if err := first.Outputs[0].provides(second.Inputs[0], nil); err != nil {
		return Molecule{}, fmt.Errorf("for the second's input, %w", err)
	}
	first.Chain, first.Router, first.Outputs = slices.Concat(first.Chain, second.Chain), second.Router, second.Outputs
	return first, nil
}

// Subtract undoes composition: it returns the molecule that is left to do after one with which the whole begins.
func Subtract(whole, first Molecule) (Molecule, error) {
	done := len(first.Chain)
	same := func(a, b Particle) bool { return a.Name == b.Name }
	switch {
	case (whole.Merger == nil) != (first.Merger == nil) || whole.Merger != nil && whole.Merger.Name != first.Merger.Name:
		return Molecule{}, errors.New("the two have different mergers")
	case done > len(whole.Chain) || !slices.EqualFunc(whole.Chain[:done], first.Chain, same):
		return Molecule{}, errors.New("the chain does not begin with the particles to subtract")
	case len(first.Outputs) != 1 || !first.Router[0].IsTrue():
		return Molecule{}, errors.New("the molecule to subtract routes its rows")
	}
	rest := Molecule{Inputs: first.Outputs, Chain: whole.Chain[done:], Router: whole.Router, Outputs: whole.Outputs}
	if err := rest.Check(); err != nil {
		return Molecule{}, fmt.Errorf("what is left cannot work: %w", err)
	}
	return rest, nil
}

// Split cuts a molecule after some of its particles. The first part hands on only what the second needs.
func Split(whole Molecule, particles int) (first, second Molecule, err error) {
	atEnd := unionOf(unionOf(whole.Outputs...), FunctionalityOf(whole.Router...))
	first = Molecule{Inputs: whole.Inputs, Merger: whole.Merger, Chain: whole.Chain[:particles]}
	first.Router, first.Outputs = Broadcast(whole.neededBefore(particles, atEnd), 1)
	second, err = Subtract(whole, first)
	return first, second, err
}
