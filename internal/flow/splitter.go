package flow

import "strconv"

// Splitter hands one replica of a requirement's flow the rows of an input that all share. No rule moves anything
// across it, and no two replicas have the same, so what stands on it is never merged with anything outside the replica.
type Splitter struct {
	properties
	Input       Operation
	Requirement string
	// Replica counts from 1.
	Replica int
}

// NewSplitter returns a Splitter.
func NewSplitter(input Operation, requirement string, replica int) *Splitter {
	own := identify(KindSplitter, []Operation{input}, requirement, strconv.Itoa(replica))
	own.schema, own.keys = input.Schema(), input.Keys()
	return &Splitter{own, input, requirement, replica}
}

// Reads implements Operation.
func (s *Splitter) Reads(wanted ColumnSet) []ColumnSet { return []ColumnSet{wanted.With()} }

// Over implements Operation.
func (s *Splitter) Over(inputs []Rewrite) Rewrite {
	return inputs[0].Under(NewSplitter(inputs[0].Op, s.Requirement, s.Replica))
}

// Replicas returns the number of the replica that each operation is in, from its splitters to below its voters.
// Other operations are absent.
func (g *Graph) Replicas() map[ID]int {
	replicas := map[ID]int{}
	for _, op := range g.Operations() {
		if splitter, splits := op.(*Splitter); splits {
			replicas[op.ID()] = splitter.Replica
		} else if op.Kind() != KindVoter && len(op.Inputs()) > 0 && replicas[op.Inputs()[0].ID()] > 0 {
			replicas[op.ID()] = replicas[op.Inputs()[0].ID()]
		}
	}
	return replicas
}
