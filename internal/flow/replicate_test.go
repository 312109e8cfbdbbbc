package flow_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
	"coal.dev/coal/internal/rules"
	"coal.dev/coal/internal/translate"
)

func ownFlow(t *testing.T, query string) []*flow.Target {
	t.Helper()
	catalog := translate.Catalog{Sources: map[string]translate.Source{}, Zone: time.UTC}
	for _, source := range flowtest.Sources() {
		catalog.Sources[source.Table.Name] = translate.Source{Table: source.Table}
	}
	target, err := catalog.SQL(translate.Destination{Requirement: "t", Table: "t"}, query)
	if err != nil {
		t.Fatal(err)
	}
	return rules.NormalizeAll([]*flow.Target{target})
}

func TestReplicatingRefusesWhatCouldDisagreeByItself(t *testing.T) {
	for query, cause := range map[string]string{
		"select a from r where random() < 0.5":                                "random() gives another value",
		"select a from r order by random() limit 1":                           "random() gives another value",
		"select avg(a::float8) from r":                                        "cast them to numeric",
		"select sum(a::real) over (order by id) from r":                       "cast them to numeric",
		"select last_value(b) over (order by a) from r":                       "last_value can pick any",
		"select nth_value(b, 2) over (partition by id % 2 order by a) from r": "nth_value can pick any",
	} {
		if _, err := flow.Replicate(ownFlow(t, query), 3); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", query, err, cause)
		}
	}
	if _, err := flow.Replicate(ownFlow(t, "select a from r"), 4); err == nil {
		t.Error("four replicas are accepted")
	}
}

// Each query leaves ties, and is paired with one that breaks them as the replicas must.
func TestReplicasBreakTiesAlikeInAnyOrderOfTheRows(t *testing.T) {
	for query, untied := range map[string]string{
		"select b from bag order by a desc limit 2 offset 1": "select b from bag order by a desc, b limit 2 offset 1",
		"select b::text from bag limit 3":                    "select b::text from bag order by 1 limit 3",
		"select b, row_number() over w, rank() over w, count(*) over w as n from bag window w as (order by a)": "select b, " +
			"row_number() over (order by a, b), rank() over w, count(*) over w as n from bag window w as (order by a)",
		"select a, first_value(b) over (order by a) from bag": "select a, first_value(b) over (order by a, b) from bag",
		"select b, lag(b) over (order by a) from bag":         "select b, lag(b) over (order by a, b) from bag",
		"select string_agg(b::text, '' order by a) from bag":  "select string_agg(b::text, '' order by a, b) from bag",
		"select last_value(b) over (order by id) from r":      "select last_value(b) over (order by id) from r",
	} {
		replicated, err := flow.Replicate(ownFlow(t, query), 3)
		if err != nil {
			t.Fatalf("%s: %v", query, err)
		}
		reference := ownFlow(t, untied)[0]
		for seed := range uint64(40) {
			tables := flowtest.RandomTables(flowtest.NewMaker(seed).Rand, replicated[0])
			if err := sameRows(tables, reference, replicated[0]); err != nil {
				t.Fatalf("%s: %v", query, err)
			}
		}
	}
}

// sameRows compares two targets, of which the second reads the tables backwards.
func sameRows(tables flowtest.Tables, first, second *flow.Target) error {
	reversed := maps.Clone(tables)
	for name, rows := range tables {
		reversed[name] = slices.Clone(rows)
		slices.Reverse(reversed[name])
	}
	want, err := flowtest.NewInterpreter(tables).Run(first)
	if err != nil {
		return err
	}
	got, err := flowtest.NewInterpreter(reversed).Run(second)
	if err != nil {
		return err
	}
	return flowtest.Compare(want, got, func(id expr.ColumnID) expr.ColumnID { return id })
}

func TestReplicatedFlowsKeepTheirRowsInAnyOrder(t *testing.T) {
	compared := 0
	for seed := range uint64(400) {
		m := flowtest.NewMaker(seed)
		rows := m.Flow(1 + m.IntN(2))
		if m.OneIn(3) {
			rows = m.Limit(m.Window(rows))
		}
		own := rules.NormalizeAll(m.Targets("t", rows))
		replicated, err := flow.Replicate(own, 3+2*m.IntN(2))
		if err != nil {
			continue
		}
		tables := flowtest.RandomTables(m.Rand, flow.Operations(own...)...)
		done, err := flowtest.CheckTargets(tables, own, replicated)
		if err == nil && !tables.Fail(replicated[0]) {
			err = sameRows(tables, replicated[0], replicated[0])
		}
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, flowtest.Print(own[0]))
		}
		if done {
			compared++
		}
	}
	if compared < 150 {
		t.Errorf("only %d flows were compared", compared)
	}
}
