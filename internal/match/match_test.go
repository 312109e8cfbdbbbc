package match_test

import (
	"testing"

	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
	"coal.dev/coal/internal/match"
	"coal.dev/coal/internal/rules"
)

func compare(added, referent flow.Operation) []match.Match {
	design := flow.NewGraph(flowtest.Target("added", added), flowtest.Target("referent", referent))
	return match.NewMatcher(cost.NewEstimator()).Compare(design, added, referent)
}

func TestAComparisonHasEachOutcome(t *testing.T) {
	source := flowtest.Sources()[0]
	test := func(op expr.Op, column string, value int64) flow.Operation {
		return flow.NewFilter(source, expr.Test(op, source.Schema().Ref(source.Table.ColumnID(column)), expr.Int(value)))
	}
	a := source.Schema().Ref(source.Table.ColumnID("a"))
	between := flow.NewFilter(source,
		expr.Test(expr.GreaterOrEqual, a, expr.Int(5)), expr.Test(expr.LessOrEqual, a, expr.Int(5)))
	for name, c := range map[string]struct {
		added, referent flow.Operation
		want            match.Outcome
	}{
		"equivalent":          {between, test(expr.Equal, "a", 5), match.Full},
		"stricter":            {test(expr.Greater, "a", 9), test(expr.Greater, "a", 5), match.ReferentServes},
		"weaker":              {test(expr.Greater, "a", 5), test(expr.Greater, "a", 9), match.NewServes},
		"two values":          {test(expr.Equal, "a", 5), test(expr.Equal, "a", 9), match.Generalized},
		"all rows among them": {test(expr.NotEqual, "a", 5), test(expr.NotEqual, "b", 9), match.Fork},
	} {
		if got := append(compare(c.added, c.referent), match.Match{})[0].Outcome(); got != c.want {
			t.Errorf("%s: got outcome %d, want %d", name, got, c.want)
		}
	}
}

// normal returns an operation with its filters pushed into it, if it is of the same kind then.
func normal(op flow.Operation) flow.Operation {
	return flow.Unfiltered(rules.Normalize(flowtest.Target("t", op)).Input)
}

func TestEveryMatchKeepsTheRowsOfBoth(t *testing.T) {
	sources := flowtest.Sources()
	join := func(m *flowtest.Maker, seed uint64) flow.Operation {
		inputs := []flow.Operation{sources[0], sources[1], sources[1+m.IntN(2)]}[:2+m.IntN(2)]
		return normal(m.Filtered(flowtest.NewMaker(seed + m.Uint64N(3)/2).Join(inputs...)))
	}
	for kind, of := range map[string]func(m *flowtest.Maker, seed uint64) flow.Operation{
		"filters":    func(m *flowtest.Maker, _ uint64) flow.Operation { return m.Filter(m.Filtered(sources[0])) },
		"functions":  func(m *flowtest.Maker, _ uint64) flow.Operation { return m.Function(sources[0]) },
		"aggregates": func(m *flowtest.Maker, _ uint64) flow.Operation { return m.Aggregate(m.Filtered(sources[0])) },
		"windows":    func(m *flowtest.Maker, _ uint64) flow.Operation { return m.Window(m.Filtered(sources[0])) },
		"limits":     func(m *flowtest.Maker, _ uint64) flow.Operation { return m.Limit(sources[0]) },
		"unions": func(m *flowtest.Maker, _ uint64) flow.Operation {
			return normal(m.Filtered(m.Union(sources[0], sources[3], m.Source())))
		},
		"joins": join,
		"joins of keyed rows": func(m *flowtest.Maker, seed uint64) flow.Operation {
			keyed := flowtest.NewMaker(seed).SurrogateKey(flowtest.NewMaker(seed).Filtered(sources[0]))
			return normal(m.Filtered(flowtest.NewMaker(seed+m.Uint64N(3)/2).Join(keyed, sources[1])))
		},
		"aggregates of keyed rows": func(m *flowtest.Maker, seed uint64) flow.Operation {
			return m.Aggregate(m.Filtered(flowtest.NewMaker(seed).SurrogateKey(sources[0])))
		},
		"joins and aggregates": func(m *flowtest.Maker, seed uint64) flow.Operation {
			return []flow.Operation{join(m, seed), m.Aggregate(m.Filtered(sources[0]))}[m.IntN(2)]
		},
	} {
		t.Run(kind, func(t *testing.T) {
			const enough, most = 500, 20_000
			for seed, total := uint64(0), 0; total < enough; seed++ {
				m := flowtest.NewMaker(seed)
				added, referent := of(m, seed), of(m, seed)
				for _, found := range compare(added, referent) {
					for _, r := range []flow.Replacement{{Old: added, By: found.New}, {Old: referent, By: found.Referent}} {
						compared, err := flowtest.CheckEquivalent(m.Rand, r.Old, r.By, added, referent)
						if total += compared; err != nil {
							t.Fatalf("seed %d: %v\nof\n%s\nas\n%s", seed, err, flowtest.Print(r.Old), flowtest.Print(r.By.Op))
						}
						if r.By.Op.ID() != found.Shared.ID() && !flow.Feeds(found.Shared, r.By.Op) {
							t.Fatalf("seed %d: this does not read what is shared:\n%s", seed, flowtest.Print(r.By.Op))
						}
					}
				}
				if seed == most {
					t.Fatalf("only %d comparisons in %d pairs", total, most)
				}
			}
		})
	}
}
