// Package randomdesign makes up schemas, rows and requirements from a seed. The requirements are variations on a few
// themes, so that they overlap in many ways. Each has one right answer, which PostgreSQL can give.
package randomdesign

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/shop"
)

// Every table has these columns, so that a query over one can stand for another. k1 and k2 may be foreign keys.
var columns = []string{"id", "k1", "k2", "a", "b", "n", "s", "d", "f"}

const mostKeys = 12

// Generator makes the parts of one random design.
type Generator struct {
	random  *rand.Rand
	sources []v1alpha1.Source
	themes  []map[string]int
	// plain designs have no nested queries and stay close to their themes, which is where most is generalized.
	plain bool
}

// New makes up a schema.
func New(seed uint64) *Generator {
	g := &Generator{random: rand.New(rand.NewPCG(seed, 0)), themes: []map[string]int{{}, {}, {}}}
	g.plain = seed%3 == 0
	for i := range 2 + g.random.IntN(3) {
		g.addSource(fmt.Sprint("t", i))
	}
	return g
}

func (g *Generator) oneOf(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *Generator) addSource(name string) {
	source := v1alpha1.Source{Name: name, Connection: "origin", Rows: 10 << g.random.IntN(20)}
	switch n := g.random.IntN(8); {
	case n == 0:
		source.PrimaryKey = []string{"id", "b"}
	case n < 6 || len(g.sources) == 0:
		source.PrimaryKey = []string{"id"}
	}
	for _, column := range columns {
		typ, special := map[string]string{
			"n": g.oneOf("numeric(8,2)", "numeric(12,1)"), "s": g.oneOf("text", "varchar(8)"), "d": "date", "f": "boolean",
		}[column]
		if !special {
			typ = g.oneOf("integer", "integer", "bigint", "smallint")
		}
		notNull := slices.Contains(source.PrimaryKey, column) || g.random.IntN(4) == 0
		source.Columns = append(source.Columns, v1alpha1.Column{Name: column, Type: typ, NotNull: notNull})
	}
	for _, column := range []string{"k1", "k2"} {
		to := append(slices.Clip(g.sources), source)[g.random.IntN(len(g.sources)+1)]
		if len(to.PrimaryKey) > 0 && g.random.IntN(6) > 0 {
			from := append([]string{column}, to.PrimaryKey[1:]...)
			key := v1alpha1.ForeignKey{Name: "by_" + column, Columns: from, References: to.Name}
			source.ForeignKeys = append(source.ForeignKeys, key)
		}
	}
	g.sources = append(g.sources, source)
}

func (g *Generator) source(name string) v1alpha1.Source {
	return g.sources[slices.IndexFunc(g.sources, func(source v1alpha1.Source) bool { return source.Name == name })]
}

// Design returns the design of the schema, with the shop's connections.
func (g *Generator) Design(engine v1alpha1.Engine) *v1alpha1.EtlDesign {
	design := shop.Design(engine)
	design.Spec.Sources = g.sources
	return design
}

// Script creates the tables, and fills them with NULLs, duplicates and keys without a match. Some stay empty.
func (g *Generator) Script() string {
	script := shop.CreateTables(g.sources)
	for _, source := range g.sources {
		if g.random.IntN(20) == 0 {
			continue
		}
		var rows []string
		for range 12 + g.random.IntN(24) {
			if rows = append(rows, g.row(source)); g.random.IntN(5) == 0 {
				rows = append(rows, rows[len(rows)-1])
			}
		}
		script += fmt.Sprintf("insert into %s values %s on conflict do nothing;\n", source.Name, strings.Join(rows, ", "))
	}
	return script + "analyze;"
}

func (g *Generator) row(source v1alpha1.Source) string {
	var values []string
	for _, column := range source.Columns {
		value := fmt.Sprint(g.random.IntN(mostKeys + 1))
		switch column.Name {
		case "id":
			value = fmt.Sprint(g.random.IntN(mostKeys + 2))
		case "a", "b":
			value = fmt.Sprint(g.random.IntN(4))
		case "n":
			value = g.oneOf("-1.5", "0", "0.5", "1", "2.5", "10")
		case "s":
			value = g.oneOf("''", "'a'", "'ab'", "'abc'", "'b'", "'B'", "'é'")
		case "d":
			value = g.oneOf("'1994-12-31'", "'1995-01-01'", "'1995-01-31'", "'1995-06-15'", "'1995-12-31'", "'1996-01-01'")
		case "f":
			value = g.oneOf("true", "true", "false")
		}
		if !column.NotNull && g.random.IntN(6) == 0 {
			value = "null"
		}
		values = append(values, value)
	}
	return "(" + strings.Join(values, ", ") + ")"
}
