package randomdesign

import (
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/api/v1alpha1"
)

// deepest bounds the nesting of queries.
const deepest = 2

func (v variation) sourceName() string { return v.sources[v.number("source", len(v.sources))].Name }

// table returns a source, or something made of it that has the same columns.
func (v variation) table(source string) string {
	switch n := v.number("derived", 20); {
	case n < 5 && v.depth < deepest:
		return "(" + v.nested("derived").derived(source) + ")"
	case n == 5 && v.depth < deepest:
		return v.pick("base", "warehouse.kept", "warehouse.ephemeral")
	default:
		return source
	}
}

// selectAll lists the columns, with other expressions for some.
func selectAll(replaced map[string]string) string {
	var list []string
	for _, column := range columns {
		if value, found := replaced[column]; found {
			column = value + " as " + column
		}
		list = append(list, column)
	}
	return "select " + strings.Join(list, ", ")
}

func (v variation) derived(source string) string {
	own := scope{"u."}
	rows := func(v variation, source string, guards ...string) string {
		return " from " + v.table(source) + " u" + clause("where", append(guards, v.conditions(own, 1)...), " and ")
	}
	switch v.number("form", 12) {
	case 0:
		return selectAll(map[string]string{"a": "coalesce(a, 2)", "b": v.pick("b", "1", "a + b")}) + rows(v, source)
	case 1:
		return selectAll(map[string]string{"b": "3 / a"}) + rows(v, source, "a <> 0")
	case 2, 3:
		return "select *" + rows(v, source) + v.setOperation() + "select *" + rows(v.in("second"), v.sourceName())
	case 4, 5:
		measures := map[string]string{
			"id": "min(id)", "k1": "max(k1)", "k2": "min(k2)", "a": "max(a)", "b": "count(*)", "n": "sum(n)",
			"s": "min(s)", "d": "max(d)", "f": "bool_and(f)",
		}
		groups := v.several("group", 0, 3, func(v variation) string { return v.pick("column", "id", "k1", "k1", "a", "s") })
		for _, group := range groups {
			delete(measures, group)
		}
		return selectAll(measures) + rows(v, source) + clause("group by", groups, ", ")
	case 6:
		return "select *" + rows(v, source) + v.limit(len(columns))
	case 7:
		return selectAll(map[string]string{"b": v.window(own)}) + rows(v, source)
	case 8: // Only rows that are alike tie.
		call := v.fill(own, "row_number()", "lag(@a)", "lead(@a, ?, 0)", "first_value(@a)", "ntile(?)", "sum(@a)")
		frame := v.pick("frame", "", " rows between 1 preceding and 1 following", " rows 2 preceding")
		over := " over (partition by " + v.pick("partition", "k1", "f") + clause("order by", columns, ", ") + frame + ")"
		return selectAll(map[string]string{"b": call + over}) + rows(v, source)
	case 9:
		order := append([]string{v.pick("key", "id", "k1", "a")}, columns...)
		return "select distinct on (" + order[0] + ") *" + rows(v, source) + clause("order by", order, ", ")
	case 10:
		return selectAll(map[string]string{"b": "generate_series(1, a)"}) + rows(v, source)
	default:
		return v.pick("distinct", "select *", "select distinct *") + rows(v, source)
	}
}

func (v variation) setOperation() string {
	return v.pick("set operation", " union all ", " union all ", " union all ", " union ", " union ",
		" intersect ", " except ", " intersect all ", " except all ")
}

// limit orders by every column, so that only rows that are alike tie.
func (v variation) limit(columns int) string {
	order := []string{fmt.Sprint(columns, v.pick("direction", "", " desc", " nulls first"))}
	for i := 1; i < columns; i++ {
		order = append(order, fmt.Sprint(i))
	}
	return clause("order by", order, ", ") + v.pick("limit", " limit 1", " limit 3", " limit 6", " limit 5 offset 1")
}

// from joins up to four tables, mostly along foreign keys in either direction.
func (v variation) from() (string, scope) {
	sources, tables := []string{v.sourceName()}, scope{"x0."}
	from := " from " + v.in("x0").table(sources[0]) + " x0"
	for i := 1; i < 4; i++ {
		alias := fmt.Sprint("x", i)
		v := v.in(alias)
		if !v.oneIn("joined", 2) {
			continue
		}
		parent := v.number("parent", len(sources))
		source, on := v.link(v.source(sources[parent]), tables[parent], alias+".")
		sources, tables = append(sources, source), append(tables, alias+".")
		if v.oneIn("lateral", 12) {
			from += v.lateral(source, alias, on)
			continue
		}
		kinds := []string{"join", "join", "join", "left join", "left join", "left join", "right join", "full join"}
		if v.oneIn("more", 4) {
			on += " and " + v.in("on").fill(scope{tables[parent], alias + ".", alias + "."}, conditions...)
		}
		from += fmt.Sprintf(" %s %s %s on %s", v.pick("kind", kinds...), v.table(source), alias, on)
	}
	return from, tables
}

// lateral joins the first few matching rows.
func (v variation) lateral(source, alias, on string) string {
	return fmt.Sprintf(" %s lateral (select * from %s %s where %s%s) %[3]s on true",
		v.pick("lateral kind", "join", "left join"), source, alias, on, v.limit(len(columns)))
}

// link returns a source to join to a parent, and the condition.
func (v variation) link(parent v1alpha1.Source, parentTable, table string) (source, on string) {
	var sources, conditions []string
	for _, from := range v.sources {
		for _, key := range from.ForeignKeys {
			if from.Name == parent.Name {
				sources, conditions = append(sources, key.References), append(conditions, v.matching(key, parentTable, table))
			}
			if key.References == parent.Name {
				sources, conditions = append(sources, from.Name), append(conditions, v.matching(key, table, parentTable))
			}
		}
	}
	if len(sources) == 0 || v.oneIn("no key", 6) {
		pair := v.pick("columns", "%sa = %sa", "%sk1 = %sk1", "%sid = %sid", "%ss = %ss", "%sa + 1 = %sk2", "%sn = %sb")
		return v.sourceName(), fmt.Sprintf(pair, parentTable, table)
	}
	i := v.number("key", len(sources))
	return sources[i], conditions[i]
}

func (g *Generator) matching(key v1alpha1.ForeignKey, from, to string) string {
	equalities := slices.Clone(key.Columns)
	for i, column := range g.source(key.References).PrimaryKey {
		equalities[i] = from + key.Columns[i] + " = " + to + column
	}
	return strings.Join(equalities, " and ")
}
