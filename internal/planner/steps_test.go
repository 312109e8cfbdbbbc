package planner_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/shop"
)

// ofSteps returns a requirement whose flow is a list in YAML, less its brackets.
func ofSteps(t *testing.T, name, steps string) v1alpha1.InformationRequirement {
	t.Helper()
	requirement := shop.SQL(name, "")
	if err := yaml.UnmarshalStrict([]byte("["+steps+"]"), &requirement.Spec.Flow); err != nil {
		t.Fatal(err)
	}
	return requirement
}

const readOrders = "{name: read, source: orders}, "

func TestAMalformedFlowIsRefusedWithItsStep(t *testing.T) {
	content, err := os.ReadFile("testdata/refused-flows.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Flow    []v1alpha1.Step
		Refused string
	}
	if err := yaml.UnmarshalStrict(content, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("no case was read: %v", err)
	}
	for _, c := range cases {
		bad := shop.SQL("bad", "")
		bad.Spec.Flow = c.Flow
		checkRefused(t, bad, c.Refused)
	}
}

func TestAColumnOfAnUnsupportedTypeMustBeLeftOut(t *testing.T) {
	design := shop.Design(v1alpha1.EngineDuckDB)
	design.Spec.Sources = []v1alpha1.Source{{
		Name: "orders", Connection: "origin",
		Columns: []v1alpha1.Column{{Name: "id", Type: "integer"}, {Name: "j", Type: "jsonb"}},
	}}
	for step, accepted := range map[string]bool{
		"drop: [j]": true, "select: [id]": true, "aggregate: {groupBy: [id]}": true,
		"filter: id > 0": false, "select: ['*']": false, "select: [j]": false, "select: [j is null as gone]": false,
		"deduplicate: {}": false, "inputs: [read, read], union: {}": false, "load: x}, {name: b, drop: [j]": false,
		"sort: {by: [j], limit: 1}}, {name: b, drop: [j]": false,
	} {
		planned, err := planner.Plan(design, requirements{ofSteps(t, "r", readOrders+"{name: a, "+step+"}")}, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := planned.Requirements()[0]
		if got.Accepted != accepted || !accepted && !strings.Contains(got.Message, "jsonb") {
			t.Errorf("%s: accepted is %t: %s", step, got.Accepted, got.Message)
		}
	}
}

func TestTheThreeFormsShareTheirWork(t *testing.T) {
	cube := shop.SQL("cube", "")
	cube.Spec.Fact, cube.Spec.Filters = "orders", []string{"total >= 0"}
	cube.Spec.Dimensions = []v1alpha1.NamedExpression{{Name: "segment", Expression: "customer.segment"}}
	cube.Spec.Measures = []v1alpha1.NamedExpression{{Name: "gross", Expression: "sum(total * 1.21)"}}
	inEveryOrder(t, requirements{
		cube,
		shop.SQL("query", `select segment, count(*) from orders o left join customer c on c.id = customer_id
			where total >= 0 group by 1`),
		ofSteps(t, "steps", readOrders+`
			{name: valid, check: {condition: total >= 0, quarantine: rejected}},
			{name: taxed, derive: [{name: gross, expression: total * 1.21}]},
			{name: who, lookup: {source: customer, condition: customer.id = customer_id, columns: [segment]}},
			{name: sum, aggregate: {groupBy: [segment], measures: [{name: most, expression: max(gross)}]}}`),
	}, func(t *testing.T, design view) {
		design.only(t, flow.KindJoin, "cube", "query", "steps")
		design.only(t, flow.KindAggregate, "cube", "query", "steps")
	})
}

func TestFlowsShareTheirStepsWhateverTheyCallThem(t *testing.T) {
	const template = `{name: %[1]s1, source: orders},
		{name: %[1]s2, check: {condition: total >= 0, quarantine: %[1]s_out}},
		{name: %[1]s3, deduplicate: {keys: [customer_id], orderBy: [placed desc, id]}},
		{name: %[1]s4, surrogateKey: {columns: [customer_id], as: %[1]s_key, lookup: keys}}, {name: out, select: [%s]}`
	inEveryOrder(t, requirements{
		ofSteps(t, "a", fmt.Sprintf(template, "a", "a_key, total")),
		ofSteps(t, "b", fmt.Sprintf(template, "b", "b_key, status")),
	}, func(t *testing.T, design view) {
		design.only(t, flow.KindWindow, "a", "b")
		design.only(t, flow.KindSurrogateKey, "a", "b")
	})
}

func TestTheManualsFlowsAreAccepted(t *testing.T) {
	page, err := os.ReadFile("../../docs/flows.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	header, _, _ := strings.Cut(blocks[0][1], "    - {name: valid")
	for _, manifest := range []string{blocks[0][1], header + blocks[1][1]} {
		var requirement v1alpha1.InformationRequirement
		if err := yaml.UnmarshalStrict([]byte(manifest), &requirement); err != nil {
			t.Fatal(err)
		}
		if got := plan(t, nil, requirement).Requirements()[0]; !got.Accepted {
			t.Error(got.Message)
		}
	}
}

// Written out, each of these flows would double with every step. # stands for a step's number, and @ for the last.
func TestTheLongestFlowsArePlanned(t *testing.T) {
	site := shop.Design(v1alpha1.EngineKettle)
	site.Spec.Search = &v1alpha1.Search{MaxStates: 5} // A few states are enough to show a blow-up.
	for name, steps := range map[string]string{
		"derive":      "{name: s#, derive: [{name: id, expression: 'case when id > # then id - 1 else id + 1 end'}]}",
		"union":       "{name: s#, inputs: [s@, s@], union: {}}",
		"join":        "{name: t#, select: [id]}, {name: s#, inputs: [s@, t#], join: {type: Full, using: [id]}}",
		"self-join":   "{name: t#, select: [id]}, {name: s#, inputs: [s@, t#], join: {using: [id]}}",
		"limit":       "{name: t#, filter: id <> #}, {name: s#, sort: {by: [id], limit: 1#}}",
		"window":      "{name: t#, filter: id <> #}, {name: s#, window: {columns: [{name: r, expression: count(id + #)}]}}",
		"deduplicate": "{name: t#, filter: id <> #}, {name: s#, deduplicate: {keys: [id]}}",
		"aggregate":   "{name: t#, filter: id <> #}, {name: s#, aggregate: {groupBy: [id + 1 as id]}}",
		"unpivot":     "{name: t#, select: [id, id as b]}, {name: s#, unpivot: {columns: [id, b], nameAs: k, valueAs: id}}",
		"key":         "{name: t#, filter: id <> #}, {name: s#, surrogateKey: {columns: [id], as: id, lookup: keys}}",
		"difference":  "{name: t#, filter: id < #}, {name: s#, inputs: [s@, t#], difference: {}}",
		"check":       "{name: s#, check: {condition: id <> #, quarantine: rejected}}",
		"quarantines": "{name: s#, check: {condition: id <> #, quarantine: q#}}",
		"route":       "{name: t#, route: [{name: r#, condition: id % # = 0}]}, {name: s#, inputs: [r#, t#], union: {}}",
		"lookup": "{name: t#, lookup: {source: line, condition: order_id < id, columns: [number]}}, " +
			"{name: s#, select: [number as id]}",
	} {
		t.Run(name, func(t *testing.T) {
			all := []string{"{name: read, source: product}, {name: s0, select: [id]}"}
			for i := 1; i <= 254/(1+strings.Count(steps, "{name: t#")); i++ {
				all = append(all, strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i-1)).Replace(steps))
			}
			design, err := planner.Plan(site, requirements{ofSteps(t, "long", strings.Join(all, ", "))}, nil)
			if err != nil {
				t.Fatal(err)
			}
			if got := decode(t, encode(t, design)).Requirements()[0]; !got.Accepted {
				t.Error(got.Message)
			}
		})
	}
}
