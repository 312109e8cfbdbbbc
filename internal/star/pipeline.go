package star

import (
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// unknownKey is the surrogate key of every dimension's unknown member. A lookup's keys start above it.
const unknownKey = "0"

// pipeline is a primary flow: the rows of a source, with the attributes and surrogate keys that they are asked for.
type pipeline struct {
	schema *schema
	root   route
	// routes, attributes and keyed are by id.
	routes     map[string]route
	attributes map[string]attribute
	keyed      map[string]route
}

func newPipeline(s *schema, source *flow.Table) *pipeline {
	return &pipeline{s, route{root: source}, map[string]route{}, map[string]attribute{}, map[string]route{}}
}

// alias names a column between the steps, where no source's name can meet another's.
func alias(id string) string { return "c" + expr.Hash(id)[:12] }

func aliases(attributes []attribute) []string {
	names := make([]string, len(attributes))
	for i, a := range attributes {
		names[i] = alias(a.id())
	}
	return names
}

// value returns the column that will hold an attribute.
func (p *pipeline) value(a attribute) string {
	p.attributes[a.id()] = a
	if _, reached := p.routes[a.route.id()]; !reached && len(a.route.keys) > 0 {
		p.routes[a.route.id()] = a.route
		for _, joined := range slices.Concat(a.route.primaryKey(), foreignKey(a.route)) {
			p.value(joined)
		}
	}
	return alias(a.id())
}

func foreignKey(r route) []attribute { return r.parent().attributesNamed(r.last().Columns) }

// key returns the column that will hold the surrogate key of the row at a route's end, or NULL if there is no row.
func (p *pipeline) key(r route) string {
	p.keyed[r.id()] = r
	for _, a := range r.primaryKey() {
		p.value(a)
	}
	return alias("key\x02" + r.id())
}

func (p *pipeline) steps() []v1alpha1.Step {
	steps := p.read(p.root, "source")
	for i, r := range sorted(p.routes) {
		before := steps[len(steps)-1].Name
		steps = append(steps, p.read(r, stepName(r, fmt.Sprint("-source-", i+1)))...)
		theirs, conditions := aliases(r.primaryKey()), aliases(foreignKey(r))
		for c := range conditions {
			conditions[c] += " = " + theirs[c]
		}
		steps = append(steps, v1alpha1.Step{
			Name: stepName(r, fmt.Sprint("-lookup-", i+1)), Inputs: []string{before, steps[len(steps)-1].Name},
			Lookup: &v1alpha1.Lookup{
				Match: v1alpha1.Match{Condition: strings.Join(conditions, " and ")}, Columns: aliases(p.at(r)),
			},
		})
	}
	for i, r := range sorted(p.keyed) {
		steps = append(steps, v1alpha1.Step{
			Name: stepName(r, fmt.Sprint("-key-", i+1)),
			SurrogateKey: &v1alpha1.SurrogateKey{
				Columns: aliases(r.primaryKey()), As: p.key(r), Lookup: p.schema.tableName("keys", r.end().Name),
			},
		})
	}
	return steps
}

// stepName leaves room for what read adds.
func stepName(r route, suffix string) string {
	const room = "-columns"
	return strings.TrimSuffix(suffixed(r.end().Name, suffix+room), room)
}

func (p *pipeline) read(r route, name string) []v1alpha1.Step {
	steps := []v1alpha1.Step{{Name: name, Source: r.end().Name}}
	var items []string
	for _, a := range p.at(r) {
		items = append(items, quote(a.column)+" as "+alias(a.id()))
	}
	if len(items) == 0 {
		return steps
	}
	return append(steps, v1alpha1.Step{Name: name + "-columns", Select: items})
}

// at returns the attributes that are needed from a route's end.
func (p *pipeline) at(r route) []attribute {
	return slices.DeleteFunc(sorted(p.attributes), func(a attribute) bool { return a.route.id() != r.id() })
}

func (p *pipeline) sources() []*flow.Table {
	sources := []*flow.Table{p.root.end()}
	for _, r := range sorted(p.routes) {
		sources = append(sources, r.end())
	}
	return sources
}
