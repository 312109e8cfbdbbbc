package cost

import "coal.dev/coal/internal/flow"

// Pricer prices whole designs by a model. It remembers each operation's price.
type Pricer struct {
	model  Model
	sizes  *Estimator
	prices map[flow.ID]float64
}

// NewPricer returns a Pricer for designs over one set of sources.
func NewPricer(model Model) *Pricer {
	return &Pricer{model: model, sizes: NewEstimator(), prices: map[flow.ID]float64{}}
}

// Total prices a design, each shared operation once.
func (p *Pricer) Total(graph *flow.Graph) float64 {
	total := 0.0
	for _, op := range graph.Operations() {
		total += p.node(graph.Node(op.ID()))
	}
	return total
}

// Delta prices what a draft changes in its base.
func (p *Pricer) Delta(draft *flow.Graph) float64 {
	delta := 0.0
	draft.Changes(func(before, after flow.Node) { delta += p.node(after) - p.node(before) })
	return delta
}

func (p *Pricer) node(node flow.Node) float64 {
	if node.Op == nil {
		return 0
	}
	price, known := p.prices[node.Op.ID()]
	if !known {
		price = p.model.Operation(node.Op, p.sizes)
		p.prices[node.Op.ID()] = price
	}
	return price + p.model.Fork(p.sizes.Rows(node.Op), len(node.Consumers))
}
