// Package archetype decomposes a flow into the archetype patterns of ETL: line, wishbone, tree, primary flow, fork
// and butterfly. It works on any acyclic graph, so it serves both a design's operations and a plan's steps.
package archetype

import "slices"

// Kind is a pattern's shape, as `coal plan` prints it.
type Kind string

// The kinds of pattern. Only a Fork and a Butterfly have a result with several readers.
const (
	// Line is a chain of activities with one input each.
	Line Kind = "line"
	// Wishbone is two lines that meet, and the line that follows.
	Wishbone Kind = "wishbone"
	// Tree is three or more lines that meet, at once or in turn.
	Tree Kind = "tree"
	// PrimaryFlow is one stream that passes through lookups, with the lines that feed them.
	PrimaryFlow Kind = "primary flow"
	// Fork is a line whose result has several readers.
	Fork Kind = "fork"
	// Butterfly is a wishbone, tree or primary flow whose result has several readers.
	Butterfly Kind = "butterfly"
)

// Pattern is a part of a flow. Its activities are listed inputs first.
type Pattern[Node comparable] struct {
	Kind Kind
	// Wing is the left wing: all that flows into the body, which is its last.
	Wing []Node
	// Branches are the right wing: the lines from the body to a target.
	Branches [][]Node
}

// Body returns where the left wing ends. Other patterns read nothing else of this one.
func (p Pattern[Node]) Body() Node { return p.Wing[len(p.Wing)-1] }

// Members returns all the pattern's activities.
func (p Pattern[Node]) Members() []Node { return slices.Concat(p.Wing, slices.Concat(p.Branches...)) }

// Forks reports whether the body has several readers.
func (p Pattern[Node]) Forks() bool { return p.Kind == Fork || p.Kind == Butterfly }

// Activity is what decomposing needs to know of a node.
type Activity[Node comparable] struct {
	Inputs []Node
	// Lookup marks an activity that passes on the rows of its first input, with values that it looks up for them.
	Lookup bool
}

func (a Activity[Node]) combines() bool { return a.Lookup || len(a.Inputs) > 1 }

// Decompose puts each node in one pattern, in linear time. The nodes must come after their inputs, and so do the
// patterns. It cuts the flow after each shared result, and wherever a primary flow meets another combinator.
func Decompose[Node comparable](nodes []Node, describe func(Node) Activity[Node]) []Pattern[Node] {
	places := survey(nodes, describe)
	for _, node := range slices.Backward(nodes) {
		places[node].settle()
	}
	var patterns []Pattern[Node]
	ofBody := map[Node]int{}
	for _, node := range nodes {
		at := places[node]
		if at.piece.nodes = append(at.piece.nodes, node); at.piece.end != at {
			continue
		}
		if from := places[at.piece.nodes[0]].Inputs; at.piece.kind() == Line && len(from) > 0 {
			fork := &patterns[ofBody[from[0]]]
			fork.Branches = append(fork.Branches, at.piece.nodes)
			continue
		}
		ofBody[node] = len(patterns)
		patterns = append(patterns, Pattern[Node]{Kind: at.piece.kind(), Wing: at.piece.nodes})
	}
	return patterns
}

// place is a node with its surroundings.
type place[Node comparable] struct {
	Activity[Node]
	readers int
	// reader is the last of them, and first says whether the node is its first input.
	reader *place[Node]
	first  bool
	piece  *piece[Node]
	// main marks the path of first inputs that leads to the piece's end.
	main bool
}

func survey[Node comparable](nodes []Node, describe func(Node) Activity[Node]) map[Node]*place[Node] {
	places := make(map[Node]*place[Node], len(nodes))
	for _, node := range nodes {
		at := &place[Node]{Activity: describe(node)}
		places[node] = at
		for i, input := range at.Inputs {
			from := places[input]
			from.readers, from.reader, from.first = from.readers+1, at, i == 0
		}
	}
	return places
}

// settle joins the piece of the node's reader, which must have one, or ends a new piece here.
func (p *place[Node]) settle() {
	if p.readers == 1 {
		p.piece, p.main = p.reader.piece, p.reader.main && p.first
	}
	if p.piece == nil || !p.piece.admits(p) {
		p.piece, p.main = &piece[Node]{end: p}, true
	}
	if p.Lookup {
		p.piece.lookups++
	} else if p.combines() {
		p.piece.meetings += len(p.Inputs) - 1
	}
}

// piece is a left wing or a branch: a tree that flows into one end.
type piece[Node comparable] struct {
	end   *place[Node]
	nodes []Node
	// meetings counts the lines that meet another, apart from those that are looked up.
	lookups, meetings int
}

func (p *piece[Node]) admits(at *place[Node]) bool {
	if at.Lookup {
		return p.meetings == 0 && at.main
	}
	return !at.combines() || p.lookups == 0
}

func (p *piece[Node]) kind() Kind {
	switch shared := p.end.readers > 1; {
	case shared && p.lookups+p.meetings == 0:
		return Fork
	case shared:
		return Butterfly
	case p.lookups > 0:
		return PrimaryFlow
	case p.meetings > 1:
		return Tree
	case p.meetings == 1:
		return Wishbone
	default:
		return Line
	}
}
