package taxonomy

import (
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
)

func integers(attributes ...expr.ColumnID) Schema {
	schema := Schema{}
	for _, attribute := range attributes {
		schema[attribute] = expr.Integer
	}
	return schema
}

func positive(attribute expr.ColumnID) *expr.Expr {
	return expr.Test(expr.Greater, expr.Ref(attribute, expr.Of(expr.Integer), true), expr.Int(0))
}

// payments joins two fountains, computes a bonus, and routes the rows to two stores.
func payments() Compound {
	couple := func(from string, output int, to string, input int) Coupling {
		return Coupling{From: Port{from, output}, To: Port{to, input}}
	}
	return Compound{
		Fountains: []Store{{"person", integers("id", "pay")}, {"service", integers("of", "years")}},
		Stores:    []Store{{"paid", integers("id", "bonus")}, {"all", integers("id")}},
		Activities: []Activity{
			{"join", Molecule{
				Inputs: []Schema{integers("id", "pay"), integers("of", "years")},
				Merger: &Merger{Name: "join", Functionality: integers("id", "of")},
				Router: []*expr.Expr{always}, Outputs: []Schema{integers("id", "pay", "years")},
			}},
			{"bonus", Molecule{
				Inputs: []Schema{integers("id", "pay", "years")},
				Chain: []Particle{
					{Name: "rate", Class: OneToOne, Functionality: integers("years"), Generated: integers("rate")},
					{Name: "bonus", Class: OneToOne, Functionality: integers("pay", "rate"), Generated: integers("bonus")},
				},
				Router: []*expr.Expr{positive("bonus"), always}, Outputs: []Schema{integers("id", "bonus"), integers("id")},
			}},
		},
		Couplings: []Coupling{
			couple("person", 0, "join", 0), couple("service", 0, "join", 1), couple("join", 0, "bonus", 0),
			couple("bonus", 0, "paid", 0), couple("bonus", 1, "all", 0),
		},
	}
}

func TestEachConstraintRefusesABrokenCompound(t *testing.T) {
	g := NewWithT(t)
	g.Expect(payments().Check()).To(Succeed())
	type parts struct {
		*Compound
		join, bonus *Activity
	}
	for message, damage := range map[string]func(parts){
		"join: it has 2 inputs and no merger": func(c parts) {
			c.join.Merger = nil
		},
		"join: it has no output": func(c parts) {
			c.join.Router, c.join.Outputs = nil, nil
		},
		"bonus: its router has 1 conditions for 2 outputs": func(c parts) {
			c.bonus.Router = c.bonus.Router[:1]
		},
		`join: for its merger, the attribute "of" is missing`: func(c parts) {
			delete(c.join.Inputs[1], "of")
		},
		`bonus: for its particle 1, the attribute "rate" is missing`: func(c parts) {
			c.bonus.Chain[0], c.bonus.Chain[1] = c.bonus.Chain[1], c.bonus.Chain[0]
		},
		`bonus: for its particle 2, the attribute "pay" is missing`: func(c parts) {
			c.bonus.Chain[0].ProjectedOut = integers("pay")
		},
		`bonus: for its router, the attribute "tax" is missing`: func(c parts) {
			c.bonus.Router[1] = positive("tax")
		},
		`bonus: for its output 2, the attribute "tax" is missing`: func(c parts) {
			c.bonus.Outputs[1] = integers("tax")
		},
		`bonus: for its input 1, the attribute "pay" is missing`: func(c parts) {
			delete(c.join.Outputs[0], "pay")
		},
		`join: for its input 1, the attribute "pay" is text, not integer`: func(c parts) {
			c.Fountains[0].Schema["pay"] = expr.Text
		},
		`all: for its input 1, the attribute "old_id" is missing`: func(c parts) {
			c.Couplings[4].Mapping = func(id expr.ColumnID) expr.ColumnID { return "old_" + id }
		},
		"paid: it is there twice": func(c parts) {
			c.Stores[1].Name = "paid"
		},
		"all: it is fed, but is not in the compound": func(c parts) {
			c.Stores = c.Stores[:1]
		},
		"person: it is a fountain, and is written": func(c parts) {
			c.Couplings[4].To.Node = "person"
		},
		"join: it has no input 3": func(c parts) {
			c.Couplings[1].To.Position = 2
		},
		"all: a store feeds it, with no activity between them": func(c parts) {
			c.Couplings[4].From = Port{Node: "person"}
		},
		"join: the provider of its input 2 is not in the compound": func(c parts) {
			c.Fountains = c.Fountains[:1]
		},
		"join: its input 1 has 0 providers": func(c parts) {
			c.Fountains, c.Couplings = c.Fountains[1:], c.Couplings[1:]
		},
		"join: its input 1 has 2 providers": func(c parts) {
			c.Couplings = append(c.Couplings, c.Couplings[0])
		},
		"more: its input 1 has 0 providers": func(c parts) {
			c.Stores = append(c.Stores, Store{Name: "more"})
		},
		"more: its output 1 leads nowhere": func(c parts) {
			c.Fountains = append(c.Fountains, Store{Name: "more"})
		},
		"bonus: its output 2 leads nowhere": func(c parts) {
			c.Stores, c.Couplings = c.Stores[:1], c.Couplings[:4]
		},
		"join: it is on a cycle, or after one": func(c parts) {
			c.Fountains = c.Fountains[:1]
			c.Couplings[1].From, c.Couplings[1].Mapping = Port{Node: "paid"}, func(expr.ColumnID) expr.ColumnID { return "id" }
		},
	} {
		compound := payments()
		damage(parts{&compound, &compound.Activities[0], &compound.Activities[1]})
		g.Expect(compound.Check()).To(MatchError(message))
	}
}

func TestRandomDesignsAreWellFormed(t *testing.T) {
	for seed := range uint64(150) {
		m, graph := flowtest.NewMaker(seed), flow.NewGraph()
		for i := range 3 {
			before := graph.Clone()
			targets := m.Targets(strconv.Itoa(i), m.Flow(m.IntN(4)))
			if replicated, refusal := flow.Replicate(targets, 3); refusal == nil && m.OneIn(3) {
				targets = replicated
			}
			for _, target := range targets {
				graph.Add(target)
			}
			NewWithT(t).Expect(CheckChanges(graph, before)).To(Succeed(), "seed %d", seed)
		}
		NewWithT(t).Expect(Check(graph)).To(Succeed(), "seed %d", seed)
	}
}

// A rule with a defect could build any of these.
func TestABrokenDesignIsRefusedByItsOperation(t *testing.T) {
	g, source := NewWithT(t), flowtest.Sources()[0]
	a, text := source.Table.ColumnID("a"), expr.Of(expr.Text)
	narrowed := flow.NewFilter(flow.NewProjection(source, a), positive(a)).(*flow.Filter)
	narrowed.Predicates = []*expr.Expr{positive(source.Table.ColumnID("b"))}
	unsorted := flow.NewLimit(source, []flow.SortKey{{Column: a}}, 0, 1)
	unsorted.Order[0].Column = "gone"
	words := flow.NewValues([][]*expr.Expr{{expr.Call(expr.Cast, text, expr.Int(1))}})
	mixed, _ := flow.NewUnion([]flow.Branch{
		{Input: source, Columns: []expr.ColumnID{a}}, {Input: words, Columns: words.Columns},
	})
	mistyped := flow.NewFilter(source, expr.Test(expr.IsNull, expr.Ref(a, text, true)))
	for message, op := range map[string]flow.Operation{
		`the filter f1: for its particle 1, the attribute "r:b" is missing`:           narrowed,
		`the limit l1: for its particle 1, the attribute "gone" is missing`:           unsorted,
		`the union u1: for its input 2, the attribute "r:a" is integer, not text`:     mixed,
		`the filter f1: for its particle 1, the attribute "r:a" is integer, not text`: mistyped,
	} {
		passed := flow.NewGraph(flowtest.Target("a", source))
		graph := passed.Clone()
		graph.Add(flowtest.Target("b", op))
		g.Expect(Check(graph)).To(MatchError(HaveSuffix(message)))
		g.Expect(CheckChanges(graph, passed)).To(MatchError(HaveSuffix(message)))
		g.Expect(CheckChanges(graph, graph)).To(Succeed())
	}

	rival := flow.NewTarget(source, flow.Load{Requirement: "b", Table: "a"})
	g.Expect(Check(flow.NewGraph(flowtest.Target("a", source), rival))).To(
		MatchError(HaveSuffix("the table a: it is there twice")))
}
