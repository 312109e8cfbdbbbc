package taxonomy

import (
	"maps"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
)

// line is a random chain of operations over a source, with their atoms.
type line struct {
	*WithT
	graph  *flow.Graph
	target *flow.Target
	atoms  []Atom
	tables flowtest.Tables
}

type link = func(*flowtest.Maker, flow.Operation) flow.Operation

var (
	rowByRow = []link{
		func(m *flowtest.Maker, in flow.Operation) flow.Operation { return m.Filter(in) },
		func(m *flowtest.Maker, in flow.Operation) flow.Operation {
			return flow.NewFunction(in, m.Value(in), m.Value(in))
		},
		(*flowtest.Maker).Projection,
	}
	everyLink = append(slices.Concat(rowByRow, rowByRow),
		func(m *flowtest.Maker, in flow.Operation) flow.Operation { return m.Aggregate(in) },
		func(m *flowtest.Maker, in flow.Operation) flow.Operation { return m.Window(in) },
		func(m *flowtest.Maker, in flow.Operation) flow.Operation { return m.Limit(in) },
		func(m *flowtest.Maker, in flow.Operation) flow.Operation {
			return flow.NewSeries(in, expr.Call(expr.Cast, expr.Of(expr.BigInt), m.Column(in)))
		},
	)
)

func newLine(t *testing.T, seed uint64, links []link) line {
	m := flowtest.NewMaker(seed)
	op := m.Source()
	for range 2 + m.IntN(5) {
		op = links[m.IntN(len(links))](m, op)
	}
	l := line{WithT: NewWithT(t), graph: flow.NewGraph(flowtest.Target("t", op))}
	l.tables = flowtest.RandomTables(m.Rand, op)
	l.graph.Shed()
	l.target = l.graph.Targets()[0]
	for _, activity := range CompoundOf(l.graph).Activities {
		l.atoms = append(l.atoms, activity.Molecule)
	}
	return l
}

func (l line) compose(atoms []Atom) Molecule {
	molecule := atoms[0]
	for _, atom := range atoms[1:] {
		var err error
		molecule, err = Compose(molecule, atom)
		l.Expect(err).NotTo(HaveOccurred())
	}
	l.Expect(molecule.Check()).To(Succeed())
	return molecule
}

// rows returns what the interpreter reads and gives for the operations, unless they fail or leave it to chance.
func (l line) rows() (source, result []flowtest.Row, certain bool) {
	interpreter := flowtest.NewInterpreter(l.tables)
	result, err := interpreter.Run(l.target.Input)
	return l.tables[l.target.Sources()[0]], result, err == nil && !interpreter.Tied && interpreter.Draws == 0
}

func restricted(rows []flowtest.Row, schema Schema) []flowtest.Row {
	kept := make([]flowtest.Row, len(rows))
	for i, row := range rows {
		kept[i] = maps.Clone(row)
		maps.DeleteFunc(kept[i], func(id expr.ColumnID, _ flowtest.Value) bool { return !schema.Has(id) })
	}
	return kept
}

// run gives a molecule its meaning from its schemata alone: a particle is a black box that is shown its functionality
// schema and a row's number, and from which only its generated schema is taken.
func (l line) run(molecule Molecule, rows []flowtest.Row) (_ []flowtest.Row, err error) {
	rows = restricted(rows, molecule.Inputs[0])
	for _, particle := range molecule.Chain {
		if op := l.graph.Node(flow.ID(particle.Name)).Op; op.Kind() != flow.KindProjection {
			if rows, err = l.apply(particle, op, rows); err != nil {
				return nil, err
			}
		}
	}
	return restricted(rows, molecule.Outputs[0]), nil
}

func (l line) apply(particle Particle, op flow.Operation, rows []flowtest.Row) ([]flowtest.Row, error) {
	table := &flow.Table{Name: "shown", Columns: []flow.TableColumn{{Name: "row", Type: expr.Of(expr.BigInt)}}}
	shownAs := func(id expr.ColumnID) expr.ColumnID { return table.ColumnID(string(id)) }
	for _, id := range particle.Functionality.Attributes() {
		table.Columns = append(table.Columns, flow.TableColumn{Name: string(id), Type: op.Inputs()[0].Schema()[id].Type})
	}
	var shown, results []flowtest.Row
	for i, row := range rows {
		shown = append(shown, flowtest.Row{shownAs("row"): flowtest.Int(int64(i))})
		for id := range particle.Functionality {
			shown[i][shownAs(id)] = row[id]
		}
	}
	box := op.Over([]flow.Rewrite{flow.NewRewrite(op.Inputs()[0], flow.NewSource(table), shownAs)})
	l.tables[table.Name] = shown
	given, err := flowtest.NewInterpreter(l.tables).Run(box.Op)
	for _, row := range given {
		result := flowtest.Row{}
		if particle.Class != ManyToOne {
			result = maps.Clone(rows[slices.IndexFunc(shown, func(from flowtest.Row) bool {
				return from[shownAs("row")] == row[shownAs("row")]
			})])
		}
		for id := range unionOf(particle.Functionality.Without(particle.ProjectedOut), particle.Generated) {
			result[id] = row[box.Column(id)]
		}
		results = append(results, result)
	}
	return results, err
}

func (l line) expectRows(want []flowtest.Row, got []flowtest.Row, err error) {
	l.Expect(err).NotTo(HaveOccurred(), "%s", flowtest.Print(l.target))
	l.Expect(flowtest.Compare(want, got, flow.Rewrite{}.Column)).To(Succeed(), "%s", flowtest.Print(l.target))
}

func TestAMoleculeGivesTheRowsOfItsChainWholeOrSplit(t *testing.T) {
	compared := 0
	for seed := range uint64(600) {
		l := newLine(t, seed, everyLink)
		source, want, certain := l.rows()
		if !certain {
			continue
		}
		compared += min(len(want), 1)
		whole := l.compose(l.atoms)
		got, err := l.run(whole, source)
		l.expectRows(want, got, err)

		first, second, err := Split(whole, int(seed)%(len(whole.Chain)+1))
		l.Expect(err).NotTo(HaveOccurred())
		l.Expect(Compose(first, second)).To(Equal(whole))
		between, err := l.run(first, source)
		l.Expect(err).NotTo(HaveOccurred())
		got, err = l.run(second, between)
		l.expectRows(want, got, err)
	}
	NewWithT(t).Expect(compared).To(BeNumerically(">", 100))
}

func TestSubtractionUndoesComposition(t *testing.T) {
	for seed := range uint64(200) {
		l := newLine(t, seed, everyLink)
		for cut := 1; cut < len(l.atoms)-1; cut++ {
			first, second := l.compose(l.atoms[:cut]), l.compose(l.atoms[cut:])
			l.Expect(Subtract(l.compose([]Atom{first, second}), first)).To(Equal(second))
		}
	}
}

func TestASwapKeepsTheRowsAndIsRefusedAsTheRulesTestSays(t *testing.T) {
	swaps, refusals := 0, 0
	for seed := range uint64(600) {
		l := newLine(t, seed, rowByRow[:2])
		whole := l.compose(l.atoms)
		source, want, certain := l.rows()
		for at := 1; at < len(whole.Chain); at++ {
			upper := l.graph.Node(flow.ID(whole.Chain[at].Name)).Op
			exprs := flow.ExpressionsFor(upper, flow.ColumnSet{}.Add(upper.Schema().IDs()...))
			swapped, refusal := Swap(whole, at)
			l.Expect(refusal == nil).To(Equal(Across(upper.Inputs()[0]).Admits(exprs...)), "%s", flowtest.Print(upper))
			switch {
			case refusal != nil:
				refusals++
				broken := whole
				broken.Chain = slices.Clone(whole.Chain)
				slices.Reverse(broken.Chain[at-1 : at+1])
				l.Expect(broken.Check()).To(MatchError(ContainSubstring("is missing")))
			case certain && expr.AllMovable(exprs):
				swaps++
				l.Expect(swapped.Check()).To(Succeed())
				l.Expect(swapped.Chain[at-1]).To(Equal(whole.Chain[at]))
				got, err := l.run(swapped, source)
				l.expectRows(want, got, err)
			}
		}
	}
	NewWithT(t).Expect([]int{swaps, refusals}).To(HaveEach(BeNumerically(">", 100)))
}

func TestTheSchemataOfAMolecule(t *testing.T) {
	g, activities := NewWithT(t), payments().Activities
	molecule, err := Compose(activities[0].Molecule, activities[1].Molecule)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(molecule.Functionality()).To(Equal(integers("id", "of", "pay", "years")))
	g.Expect(molecule.Generated()).To(Equal(integers("rate", "bonus")))
	g.Expect(molecule.ProjectedOut()).To(Equal(integers("of", "pay", "years", "rate")))
}

func TestRefusalsSayWhy(t *testing.T) {
	g, activities := NewWithT(t), payments().Activities
	join, bonus := activities[0].Molecule, activities[1].Molecule
	changed := func(m Molecule, change func(*Molecule)) Molecule {
		m.Chain = slices.Clone(m.Chain)
		change(&m)
		return m
	}
	routed := changed(join, func(m *Molecule) { m.Router = []*expr.Expr{positive("pay")} })
	narrow := changed(join, func(m *Molecule) { m.Outputs = []Schema{integers("id", "years")} })
	other := changed(join, func(m *Molecule) { m.Chain = bonus.Chain[1:] })
	whole, err := Compose(join, bonus)
	g.Expect(err).NotTo(HaveOccurred())
	swap := func(change func(first, second *Particle)) (Molecule, error) {
		return Swap(changed(bonus, func(m *Molecule) {
			m.Chain[1].Functionality = integers("pay")
			change(&m.Chain[0], &m.Chain[1])
		}), 1)
	}
	refusal := func(_ Molecule, err error) error { return err }
	g.Expect(refusal(swap(func(_, _ *Particle) {}))).To(Succeed())
	for reason, err := range map[string]error{
		"the first has 2 outputs":                        refusal(Compose(bonus, bonus)),
		"the first's router drops rows":                  refusal(Compose(routed, bonus)),
		"the second has 2 inputs":                        refusal(Compose(join, join)),
		`second's input, the attribute "pay" is missing`: refusal(Compose(narrow, bonus)),
		"different mergers":                              refusal(Subtract(whole, bonus)),
		"does not begin with":                            refusal(Subtract(whole, other)),
		"routes its rows":                                refusal(Subtract(whole, routed)),
		`particle 2, the attribute "pay" is missing`:     refusal(Subtract(whole, narrow)),

		"that the first generates": refusal(Swap(bonus, 1)),
		"of class N:1":             refusal(swap(func(first, _ *Particle) { first.Class = ManyToOne })),
		"the second projects out":  refusal(swap(func(_, second *Particle) { second.ProjectedOut = integers("years") })),
		"has another use for":      refusal(swap(func(_, second *Particle) { second.Generated = integers("years") })),
	} {
		g.Expect(err).To(MatchError(ContainSubstring(reason)))
	}
}
