package randomdesign

import (
	"fmt"
	"strings"
)

// scope has what goes before a column's name, for each table that a query reads.
type scope []string

// fill completes a template: @ and & each stand for a table, # and ? for small numbers, and ~ for a comparison.
func (v variation) fill(tables scope, templates ...string) string {
	// Constants stray more often than the rest, as they do between real reports.
	constants := v
	constants.strays *= 2
	return strings.NewReplacer(
		"@", v.pick("table", tables...), "&", v.pick("other table", tables...),
		"#", constants.pick("first", "0", "1", "2"), "?", constants.pick("second", "1", "2", "3"),
		"~", v.pick("comparison", "=", "<>", "<", "<=", ">", ">=", "<=", ">="),
	).Replace(v.pick("template", templates...))
}

// The conditions are mostly loose, so that few tables are empty.
var conditions = []string{
	"@a ~ #", "@a >= #", "@b <= ?", "@b <> #", "@id > #", "@k1 ~ ?", "@a in (#, ?)", "@a not in (#, 7)",
	"@b between # and 3", "@n ~ #.5", "@n < ?", "@a ~ &b", "@n ~ &a", "@a + &b > #", "@k1 <> &k2",
	"@s like 'a%'", "@s not like 'ab%'", "@s in ('a', 'ab', 'b', '')", "@s ~ 'ab'", "length(@s) ~ #",
	"@d >= date '1995-01-01' + #", "extract(year from @d) ~ 1995", "date_trunc('month', @d) ~ date '1995-01-01'",
	"@d < current_date - ?0", "@f", "@f is not true", "@id is null", "@id is not null", "@a is not null",
	"coalesce(@a, 0) ~ #", "@b is distinct from #", "(@a is null or @a > #)", "(@a = 0 or 12 / @a > 4)",
	"case when @b > 0 then 6 / @b end ~ 3",
}

func (v variation) condition(tables scope) string {
	switch n := v.number("form", 16); {
	case n < 2:
		return fmt.Sprintf("(%s or %s)", v.in("left").condition(tables), v.in("right").fill(tables, conditions...))
	case n == 2:
		return fmt.Sprintf("not (%s and %s)", v.in("left").condition(tables), v.in("right").fill(tables, conditions...))
	case n == 3 && v.depth == 0: // A correlated subquery may not call random().
		return v.fill(tables, "(@a = # and &b < ? or @a > 1 and &b >= #)", "@a < 3", "(@a < ? or random() < 2)")
	case n < 7 && v.depth < deepest:
		return v.nested("subquery").subqueryCondition(tables)
	default:
		return v.fill(tables, conditions...)
	}
}

func (v variation) conditions(tables scope, most int) []string {
	return v.several("condition", 0, most, func(v variation) string { return v.condition(tables) })
}

// subquery returns a FROM and a WHERE that may read the outer tables, and what goes before the columns.
func (v variation) subquery(outer scope) (string, scope) {
	alias := fmt.Sprint("q", v.depth)
	inner := scope{alias + "."}
	where := v.conditions(inner, 1)
	if !v.oneIn("uncorrelated", 3) {
		where = append(where, v.in("correlation").fill(outer,
			alias+".k1 = @id", alias+".id = @k1", alias+".a = @a", alias+".k2 = @k2 and "+alias+".b ~ &b", alias+".a < @b"))
	}
	return " from " + v.table(v.sourceName()) + " " + alias + clause("where", where, " and "), inner
}

func (v variation) subqueryCondition(tables scope) string {
	from, inner := v.subquery(tables)
	return fmt.Sprintf(v.in("test").fill(tables,
		"exists (select 1%[2]s)", "not exists (select %[1]sa%[2]s)", "@a in (select %[1]sb%[2]s)",
		"@k1 not in (select %[1]sk2%[2]s)", "@n ~ (select max(%[1]sn)%[2]s)", "@a ~ (select count(*)%[2]s)",
		"@a ~ any (select %[1]sb%[2]s)", "@a ~ all (select %[1]sb%[2]s)",
		"(@a, &b) not in (select %[1]sa, %[1]sb%[2]s)", "(@a in (select %[1]sb%[2]s)) is not false",
		"@b ~ (select %[1]sa%[2]s order by 1 desc nulls last limit 1)",
		"exists (select %[1]sb%[2]s group by 1 having count(*) ~ ?)", "@a in (select count(*)%[2]s group by %[1]sf)",
	), inner[0], from)
}

func (v variation) dimension(tables scope) string {
	return v.fill(tables, "@a", "@b", "@s", "@f", "@d", "@id", "@k1", "@a", "@s", "@n", "@a > #", "@b % 2",
		"coalesce(@s, 'none')", "extract(year from @d)", "left(@s, 1)", "@a + &b", "@id is null")
}

// measure returns an aggregate. One that divides adds its guard to where.
func (v variation) measure(tables scope, where *[]string) string {
	if v.oneIn("guarded", 12) {
		table := v.pick("table", tables...)
		*where = append(*where, v.in("guard").fill(scope{table}, "@a > 0", "@a <> 0", "@a in (1, 3)"))
		return "sum(12 / " + table + "a)"
	}
	return v.fill(tables, "count(*)", "count(*)", "sum(@n)", "sum(@a)", "count(@id)", "min(@n)", "max(@s)", "max(@d)",
		"sum(@n * &b)", "count(distinct @a)", "sum(distinct @b)", "round(avg(@n), 3)", "bool_or(@f)", "sum(1)",
		"count(*) filter (where @a > #)", "sum(coalesce(@a, 1))", "max(@a) - min(&b)", "coalesce(sum(@b), 0)",
		"string_agg(@s, ',' order by @s)", "percentile_disc(0.5) within group (order by @a)")
}

// window returns a call whose values do not depend on the order among rows that tie.
func (v variation) window(tables scope) string {
	call := v.in("call").fill(tables, "rank()", "dense_rank()", "count(*)", "sum(@a)", "max(@b)", "count(@s)")
	partition := v.several("partition", 0, 1, func(v variation) string { return v.dimension(tables) })
	order := v.in("order").fill(tables, "", "order by @id", "order by @a desc", "order by @d nulls first, &b",
		"order by @b range between 1 preceding and # following", "order by @n groups between ? preceding and current row")
	return call + " over (" + clause("partition by", partition, ", ") + " " + order + ")"
}
