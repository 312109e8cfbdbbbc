package taxonomy

import (
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
)

func TestOperationsGiveAsManyRowsAsTheirClassSays(t *testing.T) {
	g, seen := NewWithT(t), map[Class]int{}
	for seed := range uint64(500) {
		m := flowtest.NewMaker(seed)
		root := m.Flow(2)
		interpreter := flowtest.NewInterpreter(flowtest.RandomTables(m.Rand, root))
		if _, err := interpreter.Run(root); err != nil {
			continue
		}
		count := func(op flow.Operation) int {
			rows, _ := interpreter.Run(op) // It has run for the root.
			return len(rows)
		}
		for _, op := range flow.Operations(root) {
			if len(op.Inputs()) == 0 {
				continue
			}
			input := op.Inputs()[0]
			if join, isJoin := op.(*flow.Join); isJoin {
				primary, _ := PrimarySide(join)
				input = join.Sides[primary].Input
			}
			switch seen[ClassOf(op)]++; ClassOf(op) {
			case OneToOne, PrimaryFlow:
				g.Expect(count(op)).To(Equal(count(input)), "%s", flowtest.Print(op))
			case Filter:
				g.Expect(count(op)).To(BeNumerically("<=", count(input)), "%s", flowtest.Print(op))
			case ManyToOne:
				g.Expect(count(op)).To(BeNumerically("<=", max(count(input), 1)), "%s", flowtest.Print(op))
			}
		}
	}
	for _, class := range []Class{OneToOne, PrimaryFlow, Filter, ManyToOne} {
		g.Expect(seen[class]).To(BeNumerically(">", 30), string(class))
	}
}

// The count of some counts has the ID of what it counts, but is another attribute.
func TestNoParticlePassesWhatGeneratesANamesake(t *testing.T) {
	g, m := NewWithT(t), flowtest.NewMaker(1)
	count := flow.Measure{Summary: flow.Count, Type: m.Value(m.Source()).Type()}
	inner := flow.NewAggregate(m.Source(), nil, []flow.Measure{count})
	outer := flow.NewAggregate(inner, nil, []flow.Measure{count})
	id := outer.ColumnOf(count)
	g.Expect(inner.Schema()).To(HaveKey(id))
	g.Expect(Across(outer).Admits(outer.Schema().Ref(id))).To(BeFalse())
	atom, _ := AtomOf(outer, flow.ColumnSet{}.Add(id), 1)
	g.Expect(atom.Generated()).To(HaveKey(id))
}
