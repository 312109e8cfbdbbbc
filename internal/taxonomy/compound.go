package taxonomy

import (
	"errors"
	"fmt"
	"slices"
)

// Compound is a workflow in normal form: data stores and molecules, with the couplings between their schemata.
type Compound struct {
	// Fountains are only read. Stores are written, and may be read again.
	Fountains, Stores []Store
	Activities        []Activity
	Couplings         []Coupling
}

// Store is a table.
type Store struct {
	Name   string
	Schema Schema
}

// Activity is a molecule of a compound.
type Activity struct {
	Name string
	Molecule
}

// Port is one of an activity's inputs or outputs, by position, or the schema of a store.
type Port struct {
	Node     string
	Position int
}

// Coupling maps the schema of a provider to that of a consumer.
type Coupling struct {
	From, To Port
	Mapping  Mapping
}

// flaw is a constraint that a compound breaks at one of its stores or activities.
type flaw struct {
	node  string
	cause error
}

func (f flaw) Error() string { return f.node + ": " + f.cause.Error() }

// node is a store or an activity, with how often each of its schemata is coupled.
type node struct {
	name            string
	isStore         bool
	inputs, outputs []Schema
	fed, read       []int
	consumers       []*node
	// waiting counts the couplings to it that the search for a cycle has not followed yet.
	waiting int
}

// Check returns the first constraint of well-formedness that the compound breaks. It takes linear time.
func (c Compound) Check() error {
	for _, activity := range c.Activities {
		if err := activity.Check(); err != nil {
			return flaw{activity.Name, err}
		}
	}
	nodes := c.nodes()
	named := make(map[string]*node, len(nodes))
	for _, n := range nodes {
		if named[n.name] != nil {
			return flaw{n.name, errors.New("it is there twice")}
		}
		named[n.name] = n
	}
	for _, coupling := range c.Couplings {
		if err := coupling.join(named[coupling.From.Node], named[coupling.To.Node]); err != nil {
			return flaw{coupling.To.Node, err}
		}
	}
	for _, n := range nodes {
		if err := n.checkMapped(); err != nil {
			return flaw{n.name, err}
		}
	}
	return checkAcyclic(nodes)
}

func (c Compound) nodes() []*node {
	nodes := make([]*node, 0, len(c.Fountains)+len(c.Stores)+len(c.Activities))
	add := func(name string, isStore bool, inputs, outputs []Schema) {
		nodes = append(nodes, &node{
			name: name, isStore: isStore, inputs: inputs, outputs: outputs,
			fed: make([]int, len(inputs)), read: make([]int, len(outputs)),
		})
	}
	for _, fountain := range c.Fountains {
		add(fountain.Name, true, nil, []Schema{fountain.Schema})
	}
	for _, activity := range c.Activities {
		add(activity.Name, false, activity.Inputs, activity.Outputs)
	}
	for _, store := range c.Stores {
		add(store.Name, true, []Schema{store.Schema}, []Schema{store.Schema})
	}
	return nodes
}

// join records the coupling in its two nodes, if it can stand between them.
func (c Coupling) join(provider, consumer *node) error {
	switch {
	case consumer == nil:
		return errors.New("it is fed, but is not in the compound")
	case consumer.isStore && len(consumer.inputs) == 0:
		return errors.New("it is a fountain, and is written")
	case c.To.Position >= len(consumer.inputs):
		return fmt.Errorf("it has no input %d", c.To.Position+1)
	case provider == nil || c.From.Position >= len(provider.outputs):
		return fmt.Errorf("the provider of its input %d is not in the compound", c.To.Position+1)
	case provider.isStore && consumer.isStore:
		return errors.New("a store feeds it, with no activity between them")
	}
	if err := provider.outputs[c.From.Position].provides(consumer.inputs[c.To.Position], c.Mapping); err != nil {
		return fmt.Errorf("for its input %d, %w", c.To.Position+1, err)
	}
	provider.read[c.From.Position]++
	consumer.fed[c.To.Position]++
	provider.consumers, consumer.waiting = append(provider.consumers, consumer), consumer.waiting+1
	return nil
}

func (n *node) checkMapped() error {
	for i, providers := range n.fed {
		if providers != 1 {
			return fmt.Errorf("its input %d has %d providers", i+1, providers)
		}
	}
	if unread := slices.Index(n.read, 0); unread >= 0 && (!n.isStore || len(n.inputs) == 0) {
		return fmt.Errorf("its output %d leads nowhere", unread+1)
	}
	return nil
}

// checkAcyclic takes away, again and again, the nodes that nothing feeds.
func checkAcyclic(nodes []*node) error {
	waits := func(n *node) bool { return n.waiting > 0 }
	free := slices.DeleteFunc(slices.Clone(nodes), waits)
	for i := 0; i < len(free); i++ {
		for _, consumer := range free[i].consumers {
			if consumer.waiting--; consumer.waiting == 0 {
				free = append(free, consumer)
			}
		}
	}
	if stuck := slices.IndexFunc(nodes, waits); stuck >= 0 {
		return flaw{nodes[stuck].name, errors.New("it is on a cycle, or after one")}
	}
	return nil
}
