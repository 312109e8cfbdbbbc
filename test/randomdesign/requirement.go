package randomdesign

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/shop"
)

// Requirement is a spec, and a query for its rows over the sources and the Bases.
type Requirement struct {
	Spec v1alpha1.InformationRequirementSpec
	Rows string
	// Tables has the same for each side table of a flow.
	Tables map[string]string
}

// Requirements has requirements by name.
type Requirements map[string]Requirement

// Bases are the requirements whose tables the others may read.
var Bases = []string{"ephemeral", "kept"}

// Oracles returns, for each table of a requirement, a query that reads only sources.
func (r Requirements) Oracles(name string) map[string]string {
	queries := map[string]string{name: r[name].Rows}
	maps.Copy(queries, r[name].Tables)
	for table := range queries {
		for _, base := range Bases {
			queries[table] = strings.ReplaceAll(queries[table], "warehouse."+base, "("+r[base].Rows+")")
		}
	}
	return queries
}

// Halved returns the Bases, and every other one of the rest.
func (r Requirements) Halved() Requirements {
	half := maps.Clone(r)
	for i, name := range slices.Sorted(maps.Keys(r)) {
		if i%2 == 0 && !slices.Contains(Bases, name) {
			delete(half, name)
		}
	}
	return half
}

// Resources returns the requirements in any order.
func (r Requirements) Resources() []v1alpha1.InformationRequirement {
	var resources []v1alpha1.InformationRequirement
	for name, requirement := range r {
		resource := shop.SQL(name, "")
		requirement.Spec.DesignRef = resource.Spec.DesignRef
		resource.Spec = requirement.Spec
		resources = append(resources, resource)
	}
	return resources
}

func inSQL(query string) Requirement {
	return Requirement{Spec: v1alpha1.InformationRequirementSpec{SQL: query}, Rows: query}
}

func (g *Generator) base(name string) Requirement {
	v := g.newVariation().in("x0").in("derived")
	v.depth = deepest
	base := inSQL(v.derived(v.sourceName()))
	if name == "ephemeral" {
		base.Spec.Target.Mode = v1alpha1.ModeEphemeral
	}
	return base
}

func (g *Generator) requirement(name string) Requirement {
	switch g.random.IntN(5) {
	case 0:
		return g.newVariation().dimensional()
	case 1:
		return g.newVariation().flow(name)
	default:
		return inSQL(g.newVariation().query())
	}
}

func (v variation) dimensional() Requirement {
	v.depth = deepest // The form has no subqueries.
	spec := v1alpha1.InformationRequirementSpec{Fact: v.sourceName()}
	from, sources, tables, paths := " from "+spec.Fact+" x0", []string{spec.Fact}, scope{"x0."}, []string{""}
	for i := 0; i < len(sources) && len(sources) < 4; i++ {
		for _, key := range v.source(sources[i]).ForeignKeys {
			alias := fmt.Sprint("x", len(sources))
			from += fmt.Sprintf(" left join %s %s on %s", key.References, alias, v.matching(key, tables[i], alias+"."))
			sources, tables = append(sources, key.References), append(tables, alias+".")
			paths = append(paths, paths[i]+key.Name+".")
		}
	}
	byPath := func(text string) string {
		for i, table := range tables {
			text = strings.ReplaceAll(text, table, paths[i])
		}
		return text
	}
	groups, measures, where := v.cube(tables)
	values := append(groups, measures...)
	for i, value := range values {
		column := v1alpha1.NamedExpression{Name: fmt.Sprint("c", i), Expression: byPath(value)}
		if i < len(groups) {
			spec.Dimensions = append(spec.Dimensions, column)
		} else {
			spec.Measures = append(spec.Measures, column)
		}
	}
	for _, condition := range where {
		spec.Filters = append(spec.Filters, byPath(condition))
	}
	rows := "select " + named(values) + from + v.where(where) + clause("group by", groups, ", ")
	return Requirement{Spec: spec, Rows: rows}
}
