package flow

import (
	"fmt"
	"slices"
)

// Replicate returns the targets of one requirement with their flow n times over, between splitters on its sources
// and a voter before each target. It is the paper's triple modular redundancy. It refuses a flow whose replicas could
// disagree with no fault in any.
func Replicate(targets []*Target, n int) ([]*Target, error) {
	if n <= 1 {
		return targets, nil
	}
	if n%2 == 0 {
		return nil, fmt.Errorf("a redundancy of %d can end in a draw; it must be odd", n)
	}
	targets, err := determined(targets)
	if err != nil {
		return nil, fmt.Errorf("with redundancy, every replica must give the same rows, but %w", err)
	}
	replicas := make([][]Branch, len(targets))
	for number := 1; number <= n; number++ {
		replica := Transform(func(op Operation, _ func(Operation) Rewrite) (Rewrite, bool) {
			if !isLeaf(op) {
				return Rewrite{}, false
			}
			return Keep(NewSplitter(op, targets[0].Requirement, number)), true
		})
		for i, target := range targets {
			copied := replica(target.Input)
			branch := Branch{Input: copied.Op}
			for _, output := range target.Outputs {
				branch.Columns = append(branch.Columns, copied.Column(output.Column))
			}
			replicas[i] = append(replicas[i], branch)
		}
	}
	voted := make([]*Target, len(targets))
	for i, target := range targets {
		voter, load := NewVoter(target.Table, replicas[i]), target.Load
		load.Outputs = slices.Clone(load.Outputs)
		for position, id := range voter.Columns {
			load.Outputs[position].Column = id
		}
		voted[i] = NewTarget(voter, load)
	}
	return voted, nil
}

// isLeaf reports whether a requirement's own flow starts at an operation.
func isLeaf(op Operation) bool { return len(op.Inputs()) == 0 || op.Kind() == KindResult }
