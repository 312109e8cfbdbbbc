package kettle

import "slices"

// The grid of Spoon's canvas, in pixels. A column has room for a step's name.
const (
	margin      = 64
	columnWidth = 160
	laneHeight  = 96
)

// place is a cell of the grid.
type place struct{ column, lane int }

func (p place) elements() []element {
	x, y := margin+p.column*columnWidth, margin+p.lane*laneHeight
	return []element{number("xloc", x), number("yloc", y), flag("draw", true)}
}

// layOut puts each step to the right of its inputs, and each chain of steps on a straight line of its own.
func layOut(nodes []*node) map[*node]place {
	columns := assignColumns(nodes)
	places := map[*node]place{}
	taken := map[place]bool{}
	lane := 0
	for _, chain := range chains(nodes) {
		if head := chain[0]; len(head.inputs) > 0 {
			lane = places[head.inputs[0]].lane + 1
		}
		// A free cell at each end keeps two chains in one lane from reading as one.
		from, to := columns[chain[0]]-1, columns[chain[len(chain)-1]]+1
		for !isFree(taken, lane, from, to) {
			lane++
		}
		for column := from; column <= to; column++ {
			taken[place{column, lane}] = true
		}
		for _, n := range chain {
			places[n] = place{columns[n], lane}
		}
	}
	return places
}

func isFree(taken map[place]bool, lane, from, to int) bool {
	for column := from; column <= to; column++ {
		if taken[place{column, lane}] {
			return false
		}
	}
	return true
}

// assignColumns puts the last steps as far left as they can be, and every other just before its first reader.
func assignColumns(nodes []*node) map[*node]int {
	earliest := map[*node]int{}
	for _, n := range nodes {
		for _, input := range n.inputs {
			earliest[n] = max(earliest[n], earliest[input]+1)
		}
	}
	columns := map[*node]int{}
	for _, n := range slices.Backward(nodes) {
		if _, read := columns[n]; !read {
			columns[n] = earliest[n]
		}
		for _, input := range n.inputs {
			if column, read := columns[input]; !read || column >= columns[n] {
				columns[input] = columns[n] - 1
			}
		}
	}
	return columns
}

// chains divides the steps into paths: a step continues its first input's, unless another step already has.
func chains(nodes []*node) [][]*node {
	var all [][]*node
	endingAt := map[*node]int{}
	for _, n := range nodes {
		index := len(all)
		if len(n.inputs) > 0 {
			if continued, open := endingAt[n.inputs[0]]; open {
				index = continued
				delete(endingAt, n.inputs[0])
			}
		}
		if index == len(all) {
			all = append(all, nil)
		}
		all[index], endingAt[n] = append(all[index], n), index
	}
	return all
}
