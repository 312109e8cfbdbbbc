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
	switch m.IntN(8) {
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

// history is a referent, with the own flows of the requirements in it.
type history struct {
	*consolidate.Referent
	own      map[string]*flow.Target
	compared int
}

// check demands that each requirement's slice gives its rows, and so does the whole design if none fails alone.
func (h *history) check(t *testing.T, m *flowtest.Maker) {
	t.Helper()
	var all []flow.Operation
	for _, name := range slices.Sorted(maps.Keys(h.own)) {
		all = append(all, h.own[name])
	}
	tables := flowtest.RandomTables(m.Rand, append(h.Graph().Operations(), all...)...)
	noneFails := !tables.Fail(all...)
	for _, name := range slices.Sorted(maps.Keys(h.own)) {
		own, merged := h.own[name], h.Graph().Slice(func(kept string) bool { return kept == name }).Targets()
		if noneFails {
			merged = append(merged, h.Graph().TargetsOf(name)...)
		}
		for _, target := range merged {
			compared, err := flowtest.CheckTarget(tables, own, target)
			if alone, now := arbitrary(own), arbitrary(target); now > alone {
				err = fmt.Errorf("it has %d arbitrary operations, and alone %d", now, alone)
			}
			if err != nil {
				t.Fatalf("%s: %v\nalone\n%s\nmerged\n%s", name, err, flowtest.Print(own), flowtest.Print(target))
			}
			if compared && own.ID() != target.ID() {
				h.compared++
			}
		}
	}
}

func arbitrary(target *flow.Target) int {
	return len(slices.DeleteFunc(flow.Operations(target), func(op flow.Operation) bool { return !flow.Arbitrary(op) }))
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
			h := history{consolidate.NewReferent(flow.NewGraph(), cost.NewPricer(model), limits), map[string]*flow.Target{}, 0}
			for range 8 {
				name := fmt.Sprint("r", m.IntN(6))
				if h.own[name] != nil {
					delete(h.own, name)
					h.Remove(name)
				} else {
					own := rules.Normalize(flowtest.Target(name, related(m, seed)))
					most := h.Price(h.Graph()) + h.Price(flow.NewGraph(own))
					if outcome := h.Merge(own); outcome.States > limits.States || h.Price(h.Graph()) > most*(1+1e-9) {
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
