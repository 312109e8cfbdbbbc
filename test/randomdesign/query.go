package randomdesign

import (
	"fmt"
	"slices"
	"strings"
)

func (v variation) query() string {
	switch v.number("shape", 12) {
	case 0:
		return v.pairs() + v.setOperation() + v.in("second").pairs()
	case 1:
		return "with w as (" + v.pairs() + ") " + v.fill(scope{""},
			"select l.c0, count(r.c1) as c1 from w l left join w r on l.c1 = r.c0 and r.c1 ~ # group by 1",
			"select c0, c1 from w where c0 ~ # union all select c1, count(*) from w group by 1",
			"select c1 as c0, sum(c0) as c1 from w where c1 ~ ? group by 1")
	case 2, 3, 4:
		return v.details()
	default:
		return v.summary()
	}
}

func named(values []string) string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = fmt.Sprint(value, " as c", i)
	}
	return strings.Join(list, ", ")
}

func (v variation) where(conditions []string) string {
	return clause("where", shuffled(v.random, conditions), " and ")
}

// pairs returns a query of two whole numbers.
func (v variation) pairs() string {
	from, tables := v.from()
	from += v.where(v.conditions(tables, 2))
	if v.oneIn("counted", 2) {
		return v.in("pair").fill(tables, "select @a as c0, count(*) as c1", "select @k1 as c0, max(&b) as c1") +
			from + " group by 1"
	}
	return v.in("pair").fill(tables, "select @a as c0, &b as c1", "select @k1 as c0, &a as c1") + from
}

func (v variation) details() string {
	from, tables := v.from()
	values := v.several("dimension", 1, 4, func(v variation) string { return v.dimension(tables) })
	switch v.number("extra", 5) {
	case 0, 1:
		values = append(values, v.several("window", 1, 2, func(v variation) string { return v.window(tables) })...)
	case 2:
		if v.plain {
			break
		}
		rest, inner := v.nested("scalar").subquery(tables)
		values = append(values, "(select "+v.in("scalar").fill(inner, "count(*)", "sum(@n)", "min(@s)")+rest+")")
	}
	query := v.pick("distinct", "select ", "select ", "select distinct ") + named(values) + from +
		v.where(v.conditions(tables, 2))
	if v.oneIn("limited", 6) {
		query += v.limit(len(values))
	}
	return query
}

// cube returns what a summary has in either form.
func (v variation) cube(tables scope) (groups, measures, where []string) {
	where = v.conditions(tables, 2)
	groups = v.several("dimension", 0, 3, func(v variation) string { return v.dimension(tables) })
	measures = v.several("measure", 1, 3, func(v variation) string { return v.measure(tables, &where) })
	slices.Sort(groups)
	return shuffled(v.random, slices.Compact(groups)), measures, where
}

func (v variation) summary() string {
	from, tables := v.from()
	groups, measures, where := v.cube(tables)
	values, grouping := slices.Concat(groups, measures), clause("group by", groups, ", ")
	if len(groups) > 0 && v.oneIn("sets", 6) {
		grouping = fmt.Sprintf(" group by "+v.pick("sets kind", "rollup (%s)", "cube (%s)", "grouping sets ((%s), ())"),
			strings.Join(groups, ", "))
		values = append(values, "grouping("+groups[0]+")")
	}
	if v.oneIn("ranked", 8) {
		values = append(values, v.pick("rank", "rank() over (order by count(*))", "sum(count(*)) over ()"))
	}
	query := "select " + named(values) + from + v.where(where) + grouping
	if v.oneIn("having", 5) {
		query += " having " + v.in("having").fill(tables, "count(*) > #", "max(@a) >= #", "sum(@n) is not null")
	}
	switch v.number("finish", 12) {
	case 0:
		return query + v.limit(len(values))
	case 1:
		return "select * from (" + query + ") whole where c0 is " + v.pick("null", "not null", "not null", "null")
	case 2:
		return "select c0, count(*) as c1 from (" + query + ") whole group by 1"
	default:
		return query
	}
}
