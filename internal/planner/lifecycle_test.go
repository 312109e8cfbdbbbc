package planner_test

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/shop"
)

// everyKind has every kind of operation, and some that are shared.
func everyKind() requirements {
	cube := shop.SQL("by-continent", "")
	cube.Spec.Fact, cube.Spec.Filters = "orders", []string{"placed >= date '2023-01-01'"}
	cube.Spec.Measures = []v1alpha1.NamedExpression{{Name: "mean", Expression: "avg(total)"}}
	cube.Spec.Dimensions = []v1alpha1.NamedExpression{{Name: "continent", Expression: "ship_to.continent"}}
	return requirements{
		cube,
		shop.SQL("coarse", "select c.segment, count(*)"+fromLines+"group by 1"),
		shop.SQL("fine", "select c.segment, o.status, sum(l.price)"+fromCustomers+
			"where o.status <> 'void' group by 1, 2 order by 3 desc limit 5"),
		shop.SQL("pages", "select page, random() from visit union all select page, null from old_visit"),
		shop.SQL("refused", "select totl from orders"),
	}
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	first := plan(t, nil, everyKind()...)
	want := encode(t, first)
	wantFiles, err := first.Files()
	if err != nil {
		t.Fatal(err)
	}
	reversed := everyKind()
	slices.Reverse(reversed)
	for how, again := range map[string]*planner.Design{
		"planned again":          plan(t, nil, everyKind()...),
		"given in another order": plan(t, nil, reversed...),
		"read back":              decode(t, want),
		"planned from itself":    plan(t, decode(t, want), everyKind()...),
	} {
		files, err := again.Files()
		if err != nil || !bytes.Equal(encode(t, again), want) || !maps.EqualFunc(files, wantFiles, bytes.Equal) {
			t.Errorf("%s, the design or its files differ (%v)", how, err)
		}
	}
}

func fixture(t *testing.T) []byte {
	t.Helper()
	stored, err := os.ReadFile("testdata/design-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

func TestFormatVersion1OpensWholeAndStartsNoRun(t *testing.T) {
	got := map[string]string{}
	for _, requirement := range decode(t, fixture(t)).Requirements() {
		got[requirement.Name+" "+requirement.Table] = requirement.Fingerprint
	}
	want := map[string]string{
		"by-continent by_continent": "0301cbf85f6d2f54aef3d42d92692e2a",
		"coarse coarse":             "bc8cecd813523af1692c6f933411720b",
		"fine fine":                 "1ba0cc2c9c38d085b55a1ae3a4584058",
		"pages pages":               "13046e5f0ebde8088adfdceb2dbfa41f",
		"refused refused":           "",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}

// The second fixture has what version 1 has gained: lookups, windows, series, readers and the search's settings.
func TestFormatVersion1WithItsLaterFieldsOpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/design-v1-generalized.json")
	if err != nil {
		t.Fatal(err)
	}
	design, got := decode(t, stored), map[string]string{}
	for _, requirement := range design.Requirements() {
		got[requirement.Name] = requirement.Fingerprint
	}
	want := map[string]string{
		"by-segment": "aedfa1e7111940d2f429b709521fc4ed",
		"by-status":  "80e7246da05901614ef46f8514299da5",
		"notes":      "e5069a6f6ea95584b66060b49d52975f",
		"podium":     "5b532d06a5b0a79edadbf6bc1b72f0b9",
		"ranked":     "8fc0d2076529ad702ba1255e06759da6",
	}
	if resource, _ := design.Resources(); !maps.Equal(got, want) || resource.Spec.Search.MaxStates != 500 {
		t.Errorf("got %#v, with the search %+v", got, resource.Spec.Search)
	}
}

func TestADamagedFlowIsPlannedAgainFromTheSpecs(t *testing.T) {
	whole := encode(t, plan(t, nil, everyKind()...))
	for old, damage := range map[string]string{
		`"value": "void"`: `"value": "paid"`, `"kind": "limit"`: `"kind": "window"`,
		`"op": ">="`: `"op": "~"`, `"source": "line"`: `"source": "gone"`,
	} {
		damaged := bytes.Replace(whole, []byte(old), []byte(damage), 1)
		if bytes.Equal(damaged, whole) || !bytes.Equal(encode(t, decode(t, damaged)), whole) {
			t.Errorf("after %s became %s, the design is not the same", old, damage)
		}
	}
}

func TestAnUnreadableDesignIsAnError(t *testing.T) {
	for stored, cause := range map[string]string{
		`{"formatVersion": 99}`: "formatVersion 99", `{"format`: "not readable", `{"formatVersion": 1}`: "no name",
	} {
		if _, err := planner.Decode([]byte(stored)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", stored, err, cause)
		}
	}
}

func TestOnlyWhatDecidesATableChangesItsFingerprint(t *testing.T) {
	before := plan(t, nil, neighbour).Requirements()[0].Fingerprint
	type change func(*v1alpha1.EtlDesignSpec, *requirements)
	for name, c := range map[string]struct {
		apply change
		rerun bool
	}{
		"a requirement that it shares with": {func(_ *v1alpha1.EtlDesignSpec, r *requirements) {
			*r = append(*r, shop.SQL("other", "select status, items, count(*) from orders group by 1, 2"))
		}, false},
		"the engine":       {func(s *v1alpha1.EtlDesignSpec, _ *requirements) { s.Engine = v1alpha1.EngineDuckDB }, false},
		"an estimate":      {func(s *v1alpha1.EtlDesignSpec, _ *requirements) { s.Sources[3].Rows++ }, false},
		"another source":   {func(s *v1alpha1.EtlDesignSpec, _ *requirements) { s.Sources[2].Table = "items" }, false},
		"its source":       {func(s *v1alpha1.EtlDesignSpec, _ *requirements) { s.Sources[3].Table = "sales" }, true},
		"the warehouse":    {func(s *v1alpha1.EtlDesignSpec, _ *requirements) { s.Warehouse.Connection = "origin" }, true},
		"the time zone":    {func(s *v1alpha1.EtlDesignSpec, _ *requirements) { s.TimeZone = "Asia/Tokyo" }, true},
		"its SQL":          {func(_ *v1alpha1.EtlDesignSpec, r *requirements) { (*r)[0].Spec.SQL += " having true" }, true},
		"adopting a table": {func(_ *v1alpha1.EtlDesignSpec, r *requirements) { (*r)[0].Spec.Target.Adopt = true }, true},
	} {
		design, wanted := shop.Design(v1alpha1.EngineKettle), requirements{neighbour}
		c.apply(&design.Spec, &wanted)
		after, err := planner.Plan(design, wanted, plan(t, nil, neighbour))
		if err != nil || (after.Requirements()[0].Fingerprint != before) != c.rerun {
			t.Errorf("%s: want a new fingerprint to be %t (%v)", name, c.rerun, err)
		}
	}
}

func TestAChangedSourceIsNotReadThroughTheStoredFlow(t *testing.T) {
	design := shop.Design(v1alpha1.EngineKettle)
	design.Spec.Sources[3].Columns[6].Type = "integer"
	after, err := planner.Plan(design, requirements{neighbour}, plan(t, nil, neighbour))
	if err != nil {
		t.Fatal(err)
	}
	if got := after.Work([]string{"neighbour"}).Plan.Loads()[0].Columns[1].Type.String(); got != "bigint" {
		t.Errorf("the sum of what is now an integer is a %s", got)
	}
}

func TestWhatIsLeftAfterARemovalCostsNoMoreThanAlone(t *testing.T) {
	merged := plan(t, nil, everyKind()...)
	for _, survivor := range everyKind()[:4] {
		if cost := plan(t, merged, survivor).Cost(); cost.Consolidated > cost.Separate {
			t.Errorf("%s is left with the cost %+v", survivor.Name, cost)
		}
	}
}

func TestWhoHoldsATableKeepsIt(t *testing.T) {
	const good, bad = "table refund", "table none"
	loading := func(name, table, sql string) v1alpha1.InformationRequirement {
		requirement := shop.SQL(name, sql)
		requirement.Spec.Target.Table = table
		return requirement
	}
	var design *planner.Design
	for _, step := range []struct {
		what   string
		wanted requirements
		want   string // Each requirement's table, after a ! if it is refused.
	}{
		{
			"the first good one by name wins",
			requirements{loading("a", "t", bad), loading("m", "t", good), loading("z", "t", good)}, "! t !",
		},
		{"an earlier name does not take it", requirements{loading("a", "t", good), loading("m", "t", good)}, "! t"},
		{"nor while its holder is refused", requirements{loading("a", "t", good), loading("m", "u", bad)}, "! !t"},
		{"until the holder moves", requirements{loading("a", "t", good), loading("m", "u", good)}, "t u"},
		{"two may exchange theirs", requirements{loading("a", "u", good), loading("m", "t", good)}, "u t"},
		{
			"one that cannot move stays",
			requirements{loading("a", "t", good), loading("b", "u", good), loading("m", "t", good)}, "!u ! t",
		},
		{"a removed one lets go", requirements{loading("b", "u", good)}, "u"},
	} {
		design = decode(t, encode(t, plan(t, design, step.wanted...)))
		var got []string
		for _, requirement := range design.Requirements() {
			got = append(got, map[bool]string{false: "!"}[requirement.Accepted]+requirement.Table)
		}
		if strings.Join(got, " ") != step.want {
			t.Fatalf("%s: got %q, want %q", step.what, got, step.want)
		}
	}
}
