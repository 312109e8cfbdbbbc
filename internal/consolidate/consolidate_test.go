package consolidate_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"coal.dev/coal/internal/consolidate"
	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
	"coal.dev/coal/internal/format"
	"coal.dev/coal/internal/rules"
	"coal.dev/coal/test/randomdesign"
)

// related makes flows that differ around one join, as reports do.
func related(m *flowtest.Maker, joinSeed uint64) flow.Operation {
	sources := flowtest.Sources()
	inputs := []flow.Operation{sources[0], sources[1], sources[2]}[:2+m.IntN(2)]
	if m.OneIn(4) {
		inputs[m.IntN(len(inputs))] = m.Flow(1)
	}
	op := m.Filtered(flowtest.NewMaker(joinSeed + m.Uint64N(4)/3).Join(inputs...))
	switch m.IntN(10) {
	case 8:
		return m.Filtered(m.SurrogateKey(op))
	case 9:
		return m.Aggregate(flowtest.NewMaker(joinSeed).SurrogateKey(m.Filtered(sources[0])))
	case 0:
		return m.Flow(2)
	case 1:
		return m.Function(op)
	case 2:
		return m.Union(m.Aggregate(op), m.Filtered(m.Aggregate(op)))
	case 3:
		return m.Aggregate(m.Filtered(inputs[0]))
	case 4:
		return op
	default:
		return m.Aggregate(op)
	}
}

// requirement returns normal targets, which are now and then replicated.
func requirement(m *flowtest.Maker, name string, joinSeed uint64) []*flow.Target {
	targets := rules.NormalizeAll(m.Targets(name, related(m, joinSeed)))
	if replicated, err := flow.Replicate(targets, 3); m.OneIn(5) && err == nil {
		return replicated
	}
	return targets
}

// history is a referent, with the own flows of the requirements in it.
type history struct {
	*consolidate.Referent
	own      map[string][]*flow.Target
	compared int
}

// check demands that each requirement's slice gives its rows, and so does the whole design if none fails alone.
func (h *history) check(t *testing.T, m *flowtest.Maker) {
	t.Helper()
	var all []flow.Operation
	for _, name := range slices.Sorted(maps.Keys(h.own)) {
		for _, target := range h.own[name] {
			all = append(all, target)
		}
	}
	tables := flowtest.RandomTables(m.Rand, append(h.Graph().Operations(), all...)...)
	noneFails := !tables.Fail(all...)
	for _, name := range slices.Sorted(maps.Keys(h.own)) {
		h.compare(t, tables, h.own[name], h.Graph().Slice(func(kept string) bool { return kept == name }).Targets())
		if noneFails {
			h.compare(t, tables, h.own[name], h.Graph().TargetsOf(name))
		}
	}
	checkReplicasApart(t, h.Graph())
	checkStored(t, h.Graph())
}

func (h *history) compare(t *testing.T, tables flowtest.Tables, own, merged []*flow.Target) {
	t.Helper()
	if alone, now := arbitrary(own), arbitrary(merged); now > alone || len(merged) != len(own) {
		t.Fatalf("%s has %d targets and %d arbitrary operations, and alone %d and %d",
			own[0].Requirement, len(merged), now, len(own), alone)
	}
	compared, err := flowtest.CheckTargets(tables, own, merged)
	if err != nil {
		t.Fatal(err)
	}
	if compared && own[0].ID() != merged[0].ID() {
		h.compared++
	}
}

func arbitrary(targets []*flow.Target) int {
	ops := flow.Operations(targets...)
	return len(slices.DeleteFunc(ops, func(op flow.Operation) bool { return !flow.Arbitrary(op) }))
}

// checkReplicasApart demands that what feeds a voter's input, down to the splitters, serves that replica alone.
func checkReplicasApart(t *testing.T, design *flow.Graph) {
	t.Helper()
	users := design.Users()
	var descend func(op flow.Operation, replica int)
	descend = func(op flow.Operation, replica int) {
		splitter, splits := op.(*flow.Splitter)
		if len(users[op.ID()]) != 1 || len(op.Inputs()) == 0 || splits && splitter.Replica != replica {
			t.Fatalf("replica %d shares this with %v:\n%s", replica, users[op.ID()], flowtest.Print(op))
		}
		for _, input := range op.Inputs() {
			if !splits {
				descend(input, replica)
			}
		}
	}
	for _, op := range design.Operations() {
		for i, input := range op.Inputs() {
			if op.Kind() == flow.KindVoter {
				descend(input, i+1)
			}
		}
	}
}

func checkStored(t *testing.T, design *flow.Graph) {
	t.Helper()
	tables := map[string]*flow.Table{}
	for _, source := range flowtest.Sources() {
		tables[source.Table.Name] = source.Table
	}
	restored, err := format.Restore(format.Store(design), tables)
	same := func(a, b *flow.Target) bool { return a.ID() == b.ID() }
	if err != nil || !slices.EqualFunc(restored.Targets(), design.Targets(), same) {
		t.Fatalf("the stored design is another: %v", err)
	}
}

func TestMergingAndRemovingKeepEveryRequirementsRows(t *testing.T) {
	compared := 0
	first, last, err := randomdesign.Seeds(120)
	if err != nil {
		t.Fatal(err)
	}
	for seed := first; seed <= last; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m, limits := flowtest.NewMaker(seed), consolidate.DefaultLimits()
			limits.WithoutR1, limits.States = m.OneIn(4), []int{3, 200, 200, 200}[m.IntN(4)]
			model := []cost.Model{cost.Kettle(), cost.Kettle(), cost.DuckDB()}[m.IntN(3)]
			h := history{consolidate.NewReferent(flow.NewGraph(), cost.NewPricer(model), limits), map[string][]*flow.Target{}, 0}
			for range 8 {
				name := fmt.Sprint("r", m.IntN(6))
				if h.own[name] != nil {
					delete(h.own, name)
					h.Remove(name)
				} else {
					own := requirement(m, name, seed)
					most := h.Price(h.Graph()) + h.Price(flow.NewGraph(own...))
					if outcome := h.Merge(own...); outcome.States > limits.States || h.Price(h.Graph()) > most*(1+1e-9) {
						t.Fatalf("%+v, at a cost of %v where apart it is %v", outcome, h.Price(h.Graph()), most)
					}
					h.own[name] = own
				}
				h.check(t, m)
			}
			compared += h.compared
		})
	}
	if compared < int(last-first) {
		t.Errorf("only %d reordered flows were compared", compared)
	}
}
