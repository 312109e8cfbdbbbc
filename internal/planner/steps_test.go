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
	for steps, cause := range map[string]string{
		"{name: a, inputs: [b], filter: 'true'}, {name: b, filter: 'true'}": `step "a": it is in a cycle: a reads b reads a`,
		"{name: a, inputs: [r], route: [{name: r, condition: 'true'}]}":     `step "a": it is in a cycle: a reads a`,
		"{name: a, filter: 'true'}":                                         `step "a": filter needs an input, and no step is before it`,
		"{name: a, source: order}":                                          `step "a": source "order" does not exist; did you mean "orders"?`,
		"{name: '', source: orders}":                                        "step 1 has no name",
	} {
		checkRefused(t, ofSteps(t, "bad", steps), cause)
	}
	const visits = "{name: visits, source: visit}, "
	for steps, cause := range map[string]string{
		"{name: a, inputs: [raed], drop: [id]}":   `step "a": input "raed" is no step or route of the flow; did you mean`,
		"{name: read, drop: [id]}":                `step "read": the name "read" is repeated`,
		"{name: a}":                               `step "a": a step needs exactly one verb, and this has none`,
		"{name: a, drop: [id], filter: 'true'}":   `step "a": a step needs exactly one verb, and this has filter and drop`,
		"{name: a, source: visit}":                `step "read": it leads nowhere`,
		"{name: a, inputs: [read], source: line}": `step "a": this source takes no inputs, and the step names 1`,
		"{name: a, join: {using: [id]}}":          `step "a": this join takes two inputs, and the step names 0`,
		"{name: a, inputs: [read], union: {}}":    `step "a": this union takes from 2 to 64 inputs`,
		"{name: a, load: bad}":                    `step "a": table "bad" is the requirement's main table`,
		"{name: a, load: x.z}":                    `step "a": table name "x.z" must have`,
		"{name: a, load: x}, {name: b, load: x}":  `step "b": step "a" loads table "x" already`,

		"{name: a, inputs: [read, read], drop: [id]}":                                              `step "a": this drop takes one input`,
		"{name: a, drop: [id]}, {name: b, inputs: [read], drop: [id]}":                             `step "a": it leads nowhere`,
		"{name: a, check: {condition: id > 0, quarantine: q}}, {name: b, inputs: [read], load: x}": `step "a": it leads nowhere`,

		"{name: a, route: [{name: r, condition: 'true'}]}":             `step "a": route "r" leads nowhere`,
		"{name: a, route: [{name: read, otherwise: true}]}":            `step "a": the name "read" is repeated`,
		"{name: a, route: [{name: r, table: r}]}":                      `step "a": route "r": a route needs exactly one`,
		"{name: a, surrogateKey: {columns: [id], as: k, lookup: bad}}": `step "a": the lookup "bad" is also a table`,
		"{name: a, select: [id]}, {name: b, load: x}, {name: c, drop: [total]}": `step "c": column "total" is gone: step "a" ` +
			"dropped it",
		"{name: a, select: [total as sum]}, {name: b, filter: total > 0}": `step "b": column "total" is gone: step "a" ` +
			`renamed it to "sum"`,
		"{name: a, aggregate: {groupBy: [id]}}, {name: b, sort: {by: [total]}}":                  `step "b": column "total" is gone: step "a"`,
		"{name: a, route: [{name: r, otherwise: true}, {name: s, condition: 'true', table: s}]}": "only the last route",

		visits + "{name: a, inputs: [read, visits], union: {}}": `step "a": "read" has the column "id", and "visits" does not`,
		visits + "{name: a, inputs: [read, visits], join: {}}":  `step "a": join needs exactly one of using and condition`,

		visits + "{name: a, inputs: [read, visits], join: {using: [id]}}":                `"id" does not exist in visits`,
		visits + "{name: a, inputs: [read, visits], join: {type: outer, using: [id]}}":   `and not "outer"`,
		visits + "{name: a, inputs: [read, visits], join: {condition: 'true'}}":          `step "a": column "customer_id" is named`,
		visits + "{name: a, inputs: [read, visits], join: {condition: customer_id > 0}}": `"customer_id" is ambiguous`,
		visits + "{name: a, inputs: [read, visits], join: {type: Left, using: [customer_id]}}, " +
			"{name: b, filter: visits.customer_id is null}": `step "b": no column "customer_id" has come here from "visits"`,
	} {
		checkRefused(t, ofSteps(t, "bad", readOrders+steps), cause)
	}
}

func TestABadVerbIsRefusedWithItsStep(t *testing.T) {
	for verb, cause := range map[string]string{
		"filter: totl > 0":                         `column "totl" does not exist in read; did you mean "total"?`,
		"filter: total":                            "the argument of the condition must be a boolean",
		"filter: id > 0 order by 1":                `"id > 0 order by 1" is not one expression`,
		"filter: id in (select 1)":                 "a subquery in a filter step is not supported",
		"check: {quarantine: q}":                   "check needs a condition",
		"derive: []":                               "derive needs a column",
		"derive: [{name: s, expression: sum(id)}]": `column "s": aggregate function sum is not allowed in a derive step`,
		"select: []":                               "it must give from 1 to 1600 columns",
		"select: [id + 1]":                         `"id + 1" is no column, and has no name`,
		"select: [id, total as id]":                `column "id" is named more than once`,
		"select: [id from line]":                   `"id from line" is not one expression`,
		"function: {name: lenght, as: l}":          `function lenght is not supported; did you mean "length"?`,
		"split: {column: id, delimiter: ','}":      `column "id" has type bigint, and only text can be split`,
		"split: {column: note}":                    "split needs a column and a delimiter",
		"aggregate: {}":                            "aggregate needs groupBy or measures",
		"deduplicate: {orderBy: [id]}":             "deduplicate needs keys",
		"sort: {by: ['1']}":                        `"1" orders by a constant`,
		"sort: {by: [id limit 1]}":                 `"id limit 1" is not one item of an ORDER BY`,
		"sort: {by: [id], limit: -1}":              "sort needs a limit that is not negative",

		"unpivot: {columns: [id, note], nameAs: k, valueAs: v}":     "unpivot types bigint and text cannot be matched",
		"unpivot: {columns: [items], nameAs: id, valueAs: v}":       `there is a column "id" already`,
		"aggregate: {measures: [{name: m, expression: total}]}":     `column "m": column "total" must be grouped by`,
		"pivot: {column: status, values: [open], measure: total}":   `the measure "total" calls no aggregate function`,
		"pivot: {column: items, values: [few], measure: count(*)}":  `column "few": invalid input syntax for type integer`,
		"pivot: {column: items, values: [1, 1], measure: count(*)}": `column "1" is named more than once`,
		"lookup: {source: line, using: [id], columns: [price]}":     `column "id" does not exist in line`,
		"lookup: {source: product, using: [id], columns: [id]}":     `there is a column "id" already`,

		"window: {frame: order by id, columns: [{name: r, expression: rank()}]}": `frame: "order by id" is not a frame`,
		"lookup: {source: line, condition: random() < 1, columns: [price]}":      "random() in the condition of a lookup",
	} {
		checkRefused(t, ofSteps(t, "bad", readOrders+"{name: a, "+verb+"}"), `step "a": `+cause)
	}
	for steps, cause := range map[string]string{
		"{name: a, generate: {as: d, from: 2024-02-30, to: 2024-03-01}}": `step "a": from: invalid input for type date`,
		"{name: a, generate: {as: d, from: 1, to: 2024-03-01}}":          `step "a": generate cannot count from integer to date`,
		"{name: a, generate: {as: d, from: -5}}":                         `step "a": generate needs as, from and to`,
		"{name: a, generate: {as: d, from: 1, to: 2, step: 0}}":          "cannot be zero",
		readOrders + "{name: f, select: ['id::float8 as f']}, {name: a, surrogateKey: {columns: [f], as: k, lookup: l}}": `step ` +
			`"a": column "f": a float or a quotient is not exact enough`,
		readOrders + "{name: a, check: {condition: id > 0, quarantine: q}}, {name: t, select: [note as id]}, " +
			"{name: b, check: {condition: 'true', quarantine: q}}": `step "b": table "q": column "id": the types bigint and text`,
		readOrders + "{name: f, select: [id as failed_check]}, " +
			"{name: a, check: {condition: 'true', quarantine: q}}": `step "a": the quarantine needs the column "failed_check"`,
	} {
		checkRefused(t, ofSteps(t, "bad", steps), cause)
	}
}

func TestAColumnOfAnUnsupportedTypeMustBeLeftOut(t *testing.T) {
	design := shop.Design(v1alpha1.EngineDuckDB)
	design.Spec.Sources = []v1alpha1.Source{{
		Name: "orders", Connection: "origin", Columns: []v1alpha1.Column{{Name: "id", Type: "integer"}, {Name: "j", Type: "jsonb"}},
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
		if got := planned.Requirements()[0]; got.Accepted != accepted || !accepted && !strings.Contains(got.Message, "jsonb") {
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
	const template = `{name: %[1]s1, source: orders}, {name: %[1]s2, check: {condition: total >= 0, quarantine: %[1]s_out}},
		{name: %[1]s3, deduplicate: {keys: [customer_id], orderBy: [placed desc, id]}},
		{name: %[1]s4, surrogateKey: {columns: [customer_id], as: %[1]s_key, lookup: keys}}, {name: out, select: [%s]}`
	inEveryOrder(t, requirements{
		ofSteps(t, "a", fmt.Sprintf(template, "a", "a_key, total")), ofSteps(t, "b", fmt.Sprintf(template, "b", "b_key, status")),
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
	for name, steps := range map[string]string{
		"derive":    "{name: s#, derive: [{name: id, expression: 'case when id > # then id - 1 else id + 1 end'}]}",
		"union":     "{name: s#, inputs: [s@, s@], union: {}}",
		"join":      "{name: t#, select: [id]}, {name: s#, inputs: [s@, t#], join: {type: Full, using: [id]}}",
		"self-join": "{name: t#, select: [id]}, {name: s#, inputs: [s@, t#], join: {using: [id]}}",
		"check":     "{name: s#, check: {condition: id <> #, quarantine: rejected}}",
		"route":     "{name: t#, route: [{name: r#, condition: id % # = 0}]}, {name: s#, inputs: [r#, t#], union: {}}",
		"lookup": "{name: t#, lookup: {source: line, condition: order_id < id, columns: [number]}}, " +
			"{name: s#, select: [number as id]}",
	} {
		t.Run(name, func(t *testing.T) {
			all := []string{"{name: read, source: product}, {name: s0, select: [id]}"}
			for i := 1; i <= 254/(1+strings.Count(steps, "{name: t#")); i++ {
				all = append(all, strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i-1)).Replace(steps))
			}
			design := decode(t, encode(t, plan(t, nil, ofSteps(t, "long", strings.Join(all, ", ")))))
			if got := design.Requirements()[0]; !got.Accepted {
				t.Error(got.Message)
			}
		})
	}
}
