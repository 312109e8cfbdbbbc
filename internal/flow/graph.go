package flow

import (
	"maps"
	"slices"
)

// Graph is a design: its requirements' targets, with every operation that feeds them interned by ID.
//
// A graph made by Draft records only how it differs from its base, so trying a change costs as much as the
// change, however large the design.
type Graph struct {
	base    *Graph
	nodes   map[ID]Node
	targets map[string][]*Target
}

// Node is an operation's place in a graph. It is the zero value for one that is not in the graph.
type Node struct {
	Op Operation
	// Consumers has an entry for each time that the operation is read, by ID, so that a graph's history leaves no trace.
	Consumers []Operation
}

// NewGraph returns the graph of some targets.
func NewGraph(targets ...*Target) *Graph {
	g := &Graph{nodes: map[ID]Node{}, targets: map[string][]*Target{}}
	for _, target := range targets {
		g.Add(target)
	}
	return g
}

// Draft returns a copy to change. All drafts of a graph are void once it changes or one of them is committed.
func (g *Graph) Draft() *Graph {
	if g.base == nil {
		draft := NewGraph()
		draft.base = g
		return draft
	}
	return &Graph{base: g.base, nodes: maps.Clone(g.nodes), targets: maps.Clone(g.targets)}
}

// Commit applies a draft's changes to its base.
func (g *Graph) Commit() {
	for id, node := range g.nodes {
		g.base.setNode(id, node)
	}
	maps.Copy(g.base.targets, g.targets)
}

// Changes calls visit for each operation that a draft has added, removed, or given other consumers.
func (g *Graph) Changes(visit func(before, after Node)) {
	for _, id := range slices.Sorted(maps.Keys(g.nodes)) {
		visit(g.base.nodes[id], g.nodes[id])
	}
}

// ChangedTargets returns the targets in which a draft differs from its base, sorted. They determine the draft.
func (g *Graph) ChangedTargets() []*Target {
	var changed []*Target
	for _, name := range slices.Sorted(maps.Keys(g.targets)) {
		for _, target := range g.targets[name] {
			if g.base.nodes[target.ID()].Op == nil {
				changed = append(changed, target)
			}
		}
	}
	return changed
}

// Clone returns a graph of its own, with the same content. The graph must be no draft.
func (g *Graph) Clone() *Graph {
	return &Graph{nodes: maps.Clone(g.nodes), targets: maps.Clone(g.targets)}
}

// Len counts the operations of a graph that is no draft.
func (g *Graph) Len() int { return len(g.nodes) }

// Node returns an operation's place in the graph.
func (g *Graph) Node(id ID) Node {
	node, found := g.nodes[id]
	if !found && g.base != nil {
		return g.base.nodes[id]
	}
	return node
}

// Readers returns the operations that read an input, or any movable filter of what it is a filter of. The lists of
// consumers are thus the index in which an operation's counterparts are found.
func (g *Graph) Readers(input Operation) (readers []Operation) {
	var visit func(Operation)
	visit = func(op Operation) {
		for _, consumer := range g.Node(op.ID()).Consumers {
			readers = append(readers, consumer)
			if filter, isFilter := consumer.(*Filter); isFilter && filter.Movable() {
				visit(filter)
			}
		}
	}
	visit(Unfiltered(input))
	return readers
}

// Has reports whether the operation is in the graph.
func (g *Graph) Has(op Operation) bool { return g.Node(op.ID()).Op != nil }

func (g *Graph) setNode(id ID, node Node) {
	if node.Op == nil && (g.base == nil || g.base.nodes[id].Op == nil) {
		delete(g.nodes, id)
	} else {
		g.nodes[id] = node
	}
}

// TargetsOf returns a requirement's targets.
func (g *Graph) TargetsOf(requirement string) []*Target {
	targets, found := g.targets[requirement]
	if !found && g.base != nil {
		return g.base.targets[requirement]
	}
	return targets
}

// Targets returns all targets, by the name of their requirement.
func (g *Graph) Targets() []*Target {
	names := slices.Collect(maps.Keys(g.targets))
	if g.base != nil {
		names = slices.AppendSeq(names, maps.Keys(g.base.targets))
	}
	slices.Sort(names)
	var targets []*Target
	for _, name := range slices.Compact(names) {
		targets = append(targets, g.TargetsOf(name)...)
	}
	return targets
}

// Operations returns all operations, inputs first, in an order that depends only on the graph's content.
func (g *Graph) Operations() []Operation { return Operations(g.Targets()...) }

// Add puts a target in the graph. What feeds it is shared with any equal operation that is there.
func (g *Graph) Add(target *Target) {
	g.targets[target.Requirement] = append(slices.Clone(g.TargetsOf(target.Requirement)), target)
	g.retain(target)
}

// Remove takes out a requirement's targets, and what fed only them.
func (g *Graph) Remove(requirement string) {
	for _, target := range g.TargetsOf(requirement) {
		g.release(target)
	}
	g.targets[requirement] = nil
}

func (g *Graph) retain(op Operation) {
	if g.Has(op) {
		return
	}
	g.setNode(op.ID(), Node{Op: op})
	for _, input := range op.Inputs() {
		g.retain(input)
		node := g.Node(input.ID())
		at, _ := slices.BinarySearchFunc(node.Consumers, op, ByID)
		node.Consumers = slices.Insert(slices.Clip(node.Consumers), at, op)
		g.setNode(input.ID(), node)
	}
}

func (g *Graph) release(op Operation) {
	g.setNode(op.ID(), Node{})
	for _, input := range op.Inputs() {
		node := g.Node(input.ID())
		i := slices.IndexFunc(node.Consumers, func(consumer Operation) bool { return consumer.ID() == op.ID() })
		node.Consumers = slices.Delete(slices.Clone(node.Consumers), i, i+1)
		g.setNode(input.ID(), node)
		if len(node.Consumers) == 0 {
			g.release(input)
		}
	}
}

// AsTarget returns the operation of a target's rewrite, which is always a target.
func AsTarget(rewrite Rewrite) *Target {
	return rewrite.Op.(*Target) // Target.Over returns nothing else.
}
