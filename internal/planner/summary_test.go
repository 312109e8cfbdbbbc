package planner_test

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/format"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/shop"
)

func summaryOf(g *WithT, specs map[string]string) format.Summary {
	var requirements []v1alpha1.InformationRequirement
	for name, spec := range specs {
		requirement := shop.SQL(name, "")
		g.Expect(yaml.UnmarshalStrict([]byte(spec), &requirement.Spec)).To(Succeed())
		requirements = append(requirements, requirement)
	}
	design, err := planner.Plan(shop.Design(v1alpha1.EngineKettle), requirements, nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(design.Requirements()).To(HaveEach(HaveField("Message", "")))
	return design.Summary()
}

const keyedFlow = `
flow:
- {name: read, source: orders}
- {name: valid, check: {condition: "total >= 0", quarantine: rejected}}
- {name: taxed, derive: [{name: gross, expression: "total * 1.21"}, {name: net, expression: "total * 0.9"}]}
- {name: keyed, surrogateKey: {columns: [customer_id], as: customer_key, lookup: customer_keys}}
- {name: out, select: [id, customer_key, gross, net]}`

func TestPlanShowsTheClassOfEachActivity(t *testing.T) {
	const (
		routed   = `flow: [{name: read, source: orders}, {name: by, route: [{name: a, condition: "total > 9", table: a}]}]`
		calendar = `flow: [{name: days, generate: {as: day, from: "2024-01-01", to: "2024-12-31"}}]`
	)
	for spec, want := range map[string][]string{
		keyedFlow: {"filter: filter", "surrogateKey: primary flow", "function: 1:1"},
		routed:    {"filter: router"},
		calendar:  {"series: 0:M"},

		`sql: select id, n from orders, generate_series(1, items) n`:                 {"series: 1:M"},
		`sql: select id, rank() over (order by total) as n from orders limit 3`:      {"window: N:M", "limit: N:M"},
		`sql: select country from orders left join customer c on c.id = customer_id`: {"join: primary flow"},
		`sql: select country from customer c left join orders on c.id = customer_id`: {"join: combinator"},

		`sql: select id from orders union select id from customer`: {"union: combinator", "aggregate: N:1"},
		`{redundancy: 3, sql: select id from orders}`:              {"splitter: router", "voter: combinator"},
	} {
		g, classes := NewWithT(t), map[flow.Kind]string{}
		for _, op := range summaryOf(g, map[string]string{"r": spec}).Operations {
			class := fmt.Sprint(op.Kind, ": ", op.Class)
			g.Expect(classes[op.Kind]).To(BeElementOf("", class), spec)
			classes[op.Kind] = class
		}
		g.Expect(classes).To(ContainElements(want), spec)
	}
}

func TestPlanNamesEachColumnAfterWhereItArises(t *testing.T) {
	g, schemata := NewWithT(t), map[string]format.Schemata{}
	summary := summaryOf(g, map[string]string{"r": `sql: >
  select country, sum(n) as n, max(n) - min(n) as spread
  from (select customer_id, items as n from orders union all select customer_id, 1 from visit) u
  join customer c on c.id = customer_id group by 1`})
	for _, op := range summary.Operations {
		schemata[op.ID] = op.Schemata
	}
	g.Expect(json.Marshal([]format.Schemata{schemata["j1"], schemata["a1"]})).To(MatchJSON(`[
		{"functionality": ["customer.id", "u1.customer_id"], "generated": [],
			"projectedOut": ["customer.id", "u1.customer_id"]},
		{"functionality": ["customer.country", "u1.items"], "generated": ["a1.max_items", "a1.min_items", "a1.sum_items"],
			"projectedOut": ["u1.items"]}]`))
	g.Expect(schemata).To(ContainElement(HaveField("ProjectedOut", ConsistOf("visit.page"))))
	g.Expect(summaryOf(g, map[string]string{"r": keyedFlow}).Operations).To(
		ContainElement(HaveField("Schemata.Generated", ConsistOf("c1.total", "c1.total_2"))))
}

func TestPlanShowsPatternsSideTablesAndReplicas(t *testing.T) {
	g := NewWithT(t)
	summary := summaryOf(g, map[string]string{
		"keyed": keyedFlow, "safe": `{redundancy: 3, target: {mode: Append}, sql: select count(*) as n from visit}`,
	})
	g.Expect(json.Marshal(summary.Patterns[:2])).To(MatchJSON(`[
		{"kind": "fork", "wing": ["s1"], "branches": [["f2", "c2", "t2"]]},
		{"kind": "primary flow", "wing": ["f1", "k1", "c1", "p1", "t1"]}]`))
	for _, line := range []string{
		`keyed +keyed +Replace +reused 0 of 9 operations; also loads rejected; takes keys from customer_keys`,
		`safe +safe +Append +reused .*`,
		`k1 +surrogateKey +primary flow +f1 +keyed +customer_id in customer_keys`,
		`a2 +aggregate +N:1 +sp2 +safe \(replica 2\) +count\(\*\)`,
		`fork +s1 -> f2 c2 t2`,
	} {
		g.Expect(summary.Text()).To(MatchRegexp("(?m)^" + line + "$"))
	}
}
