package rules

import (
	"fmt"
	"slices"
	"testing"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
)

// try applies a rule to the flow of one seed, and says on how many sets of tables the rows could be compared.
func (r rule) try(seed uint64) (compared int, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	m := flowtest.NewMaker(seed)
	original, apply := r.trial(m)
	rewrite, valid := apply()
	if !valid {
		return 0, nil
	}
	if compared, err = flowtest.CheckEquivalent(m.Rand, original, rewrite); err != nil {
		err = fmt.Errorf("%w\nof\n%s\nas\n%s", err, flowtest.Print(original), flowtest.Print(rewrite.Op))
	}
	return compared, err
}

func TestEachRuleKeepsTheRows(t *testing.T) {
	const enough, most = 600, 20_000
	for _, r := range everyRule {
		t.Run(r.name, func(t *testing.T) {
			total := 0
			for seed := uint64(0); total < enough; seed++ {
				compared, err := r.try(seed)
				if total += compared; err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
				if seed == most {
					t.Fatalf("only %d comparisons in %d flows", total, most)
				}
			}
		})
	}
}

func TestWaivingAnyConditionBreaksItsRule(t *testing.T) {
	const most = 10_000
	for _, c := range conditions {
		t.Run(string(c), func(t *testing.T) {
			at := slices.IndexFunc(everyRule, func(r rule) bool { return slices.Contains(r.conditions, c) })
			if at < 0 {
				t.Fatal("no rule lists it")
			}
			defer func() { waived = "" }()
			for seed := range uint64(most) {
				waived = c
				if _, err := everyRule[at].try(seed); err == nil {
					continue
				}
				waived = ""
				if _, err := everyRule[at].try(seed); err != nil {
					t.Fatalf("seed %d fails even with the condition: %v", seed, err)
				}
				return
			}
			t.Errorf("%s keeps the rows of %d flows without it", everyRule[at].name, most)
		})
	}
}

func TestNormalizingKeepsTheRows(t *testing.T) {
	changed := 0
	for seed := range uint64(600) {
		m := flowtest.NewMaker(seed)
		written := m.Targets("t", m.Filtered(m.Flow(1+m.IntN(3))))
		normal := NormalizeAll(written)
		compared, err := flowtest.CheckTargets(flowtest.RandomTables(m.Rand, flow.Operations(written...)...), written, normal)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if before, after := countArbitrary(written), countArbitrary(normal); after > before {
			t.Fatalf("seed %d: %d arbitrary operations or surrogate keys have become %d", seed, before, after)
		}
		if compared && normal[0].ID() != written[0].ID() {
			changed++
		}
	}
	if changed < 100 {
		t.Errorf("only %d flows were changed and compared", changed)
	}
}

func countArbitrary(targets []*flow.Target) int {
	return len(slices.DeleteFunc(flow.Operations(targets...), func(op flow.Operation) bool {
		return !flow.Arbitrary(op) && op.Kind() != flow.KindSurrogateKey
	}))
}

func wholeOf(op flow.Operation) flow.ColumnSet { return flow.ColumnSet{}.Add(op.Schema().IDs()...) }
