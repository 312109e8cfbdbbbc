package physical_test

import (
	"fmt"
	"slices"
	"testing"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
	"coal.dev/coal/internal/physical"
)

// keyed returns requirements with a key each, from two lookups in turn. Each keys a source, or what the last one gives.
func keyed(count int, chained bool) *flow.Graph {
	graph, source := flow.NewGraph(), flowtest.Sources()[0]
	var input flow.Operation = source
	for i := range count {
		key := flow.NewSurrogateKey(input, []string{"even", "odd"}[i%2], fmt.Sprint(i), source.Schema().Ref("r:a"))
		if graph.Add(flowtest.Target(fmt.Sprintf("r%02d", i), key)); chained {
			input = key
		}
	}
	return graph
}

// expectWellFormed demands unique names, inputs before their readers, and exact counts of readers.
func expectWellFormed(t *testing.T, plan *physical.Plan) {
	t.Helper()
	readers := map[string]int{}
	for _, step := range plan.Steps {
		for _, input := range step.Inputs {
			if _, earlier := readers[input.Name]; !earlier {
				t.Fatalf("%s comes before its input %s", step.Name, input.Name)
			}
			readers[input.Name]++
		}
		if _, taken := readers[step.Name]; taken {
			t.Fatalf("two steps are called %q", step.Name)
		}
		readers[step.Name] = 0
	}
	for _, step := range plan.Steps {
		if _, loads := step.Action.(*physical.Load); step.Readers != readers[step.Name] || step.Readers == 0 && !loads {
			t.Fatalf("%s claims %d readers, and has %d", step.Name, step.Readers, readers[step.Name])
		}
	}
}

func TestManyKeysReadAndLoadEachLookupOnce(t *testing.T) {
	for _, chained := range []bool{false, true} {
		half, plan := physical.Build(keyed(30, chained), "dw"), physical.Build(keyed(60, chained), "dw")
		expectWellFormed(t, plan)
		if len(plan.Steps) > len(half.Steps)*21/10 {
			t.Errorf("30 keys take %d steps, and 60 take %d", len(half.Steps), len(plan.Steps))
		}
		var got []string
		for _, step := range plan.Steps {
			if read, reads := step.Action.(*physical.Read); reads && read.Lookup {
				got = append(got, "read "+read.Table.Connection+"."+read.Table.Location)
			}
			if load, loads := step.Action.(*physical.Load); loads && load.Lookup {
				got = append(got, fmt.Sprint("load ", load.Table, " for ", len(step.Requirements)))
			}
		}
		want := []string{"load even for 30", "load odd for 30", "read dw.even", "read dw.odd"}
		if chained {
			want[0], want[1] = "load even for 60", "load odd for 59"
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRandomDesignsHaveWellFormedPlans(t *testing.T) {
	for seed := range uint64(300) {
		m, graph := flowtest.NewMaker(seed), flow.NewGraph()
		for i := range 3 {
			targets := m.Targets(fmt.Sprint("r", i), m.Flow(m.IntN(3)))
			if replicated, err := flow.Replicate(targets, 3); err == nil && m.OneIn(3) {
				targets = replicated
			}
			for _, target := range targets {
				graph.Add(target)
			}
		}
		expectWellFormed(t, physical.Build(graph, "dw"))
	}
}
