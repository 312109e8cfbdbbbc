package randomdesign

import (
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/api/v1alpha1"
)

// activity adds one verb, and what it takes to give the usual columns again.
func (v variation) activity(p *pipeline, s stream) stream {
	activities := []func(variation, *pipeline, stream) stream{
		variation.check, variation.check, variation.route, variation.derive, variation.derive, variation.split,
		variation.unpivot, variation.deduplicate, variation.sort, variation.windowStep, variation.lookup, variation.lookup,
		variation.surrogateKey, variation.join, variation.join, variation.generate, variation.combine, variation.combine,
	}
	return activities[v.number("verb", len(activities))](v, p, s)
}

func (v variation) check(p *pipeline, s stream) stream {
	condition := v.condition(bare)
	failing := fmt.Sprintf("select *, 's%d' as failed_check%s where (%s) is not true", len(p.steps), s.from(), condition)
	check := &v1alpha1.Check{Condition: condition, Quarantine: p.sideTable("rejected", failing)}
	return p.add(v1alpha1.Step{Check: check}, "select *"+s.from()+" where "+condition, s)
}

// route sends one part to a table, changes another, and unites that with the rest.
func (v variation) route(p *pipeline, s stream) stream {
	first, second := v.in("first").condition(bare), v.in("second").condition(bare)
	name, others := fmt.Sprint("way", len(p.steps)), fmt.Sprintf("select *%s where (%s) is not true", s.from(), second)
	table := p.sideTable(name, others+" and "+first)
	router := p.add(v1alpha1.Step{Route: []v1alpha1.Route{
		{Name: name + "a", Condition: second}, {Name: name + "b", Condition: first, Table: table},
	}}, others+" and ("+first+") is not true", s)
	changed := p.replace(stream{name + "a", "select *" + s.from() + " where " + second}, "f", "not f")
	return p.add(v1alpha1.Step{Union: &v1alpha1.Union{}}, changed.rows+" union all "+router.rows, changed, router)
}

func (v variation) derive(p *pipeline, s stream) stream {
	switch v.number("derived", 4) {
	case 0:
		return p.replace(p.filter(s, "a <> 0"), "b", "3 / a")
	case 1:
		call := &v1alpha1.FunctionCall{Name: "left", Arguments: []string{"s", "2"}, As: "s"}
		return p.add(v1alpha1.Step{Function: call}, selectAll(map[string]string{"s": "left(s, 2)"})+s.from(), s)
	default:
		return p.replace(s, v.pick("column", "a", "b"), v.fill(bare, "coalesce(a, 2)", "#", "a + b"))
	}
}

func (v variation) split(p *pipeline, s stream) stream {
	split := &v1alpha1.Split{Column: "s", Delimiter: v.pick("delimiter", "a", "b", "ab"), PositionAs: "b"}
	join := "join"
	if split.KeepEmpty = v.oneIn("kept", 2); split.KeepEmpty {
		join = "left join"
	}
	rows := fmt.Sprintf("%s%s %s string_to_table(s, '%s') with ordinality p(piece, place) on true",
		selectAll(map[string]string{"s": "piece", "b": "place"}), s.from(), join, split.Delimiter)
	return p.add(v1alpha1.Step{Split: split}, rows, s)
}

func (v variation) unpivot(p *pipeline, s stream) stream {
	unpivot := &v1alpha1.Unpivot{Columns: []string{"a", "b"}, NameAs: "label", ValueAs: "v", KeepNulls: v.oneIn("kept", 2)}
	replaced := map[string]string{"a": "v", "b": "case label when 'a' then 0 when 'b' then 1 end"}
	rows := selectAll(replaced) + s.from() + ", lateral (values ('a', a), ('b', b)) long(label, v)"
	if !unpivot.KeepNulls {
		rows += " where v is not null"
	}
	return p.restore(p.add(v1alpha1.Step{Unpivot: unpivot}, rows, s), replaced)
}

// order has every column, so that only rows that are alike tie.
func (v variation) order() []string {
	return append([]string{v.pick("order", "a desc", "d nulls first", "n", "s desc nulls last")}, columns...)
}

func (v variation) deduplicate(p *pipeline, s stream) stream {
	if v.oneIn("whole", 3) {
		return p.add(v1alpha1.Step{Deduplicate: &v1alpha1.Deduplicate{}}, "select distinct *"+s.from(), s)
	}
	return v.firstOfEach(p, s, v.pick("key", "id", "k1", "a"))
}

func (v variation) firstOfEach(p *pipeline, s stream, key string) stream {
	order := v.order()
	rows := fmt.Sprintf("select distinct on (%s) *%s order by %[1]s, %[3]s", key, s.from(), strings.Join(order, ", "))
	if v.oneIn("sorted first", 2) {
		s, order = p.add(v1alpha1.Step{Sort: &v1alpha1.Sort{By: order}}, s.rows, s), nil
	}
	step := v1alpha1.Step{Deduplicate: &v1alpha1.Deduplicate{Keys: []string{key}, OrderBy: order}}
	return p.add(step, "select * from ("+rows+") u", s)
}

func (v variation) sort(p *pipeline, s stream) stream {
	sort, replaced := &v1alpha1.Sort{By: v.order(), Limit: new(int64(3 + v.number("limit", 9)))}, map[string]string{}
	order := clause("order by", sort.By, ", ")
	if v.oneIn("numbered", 2) {
		sort.PositionAs, replaced["k2"] = "k2", "row_number() over ("+order+")"
	}
	rows := fmt.Sprintf("%s from (select *%s%s limit %d) u", selectAll(replaced), s.from(), order, *sort.Limit)
	return p.add(v1alpha1.Step{Sort: sort}, rows, s)
}

func (v variation) windowStep(p *pipeline, s stream) stream {
	call := v.fill(bare, "row_number()", "rank()", "lag(a)", "count(*)", "max(a)", "ntile(?)")
	window := &v1alpha1.Window{
		PartitionBy: []string{v.pick("partition", "k1", "f")}, OrderBy: v.order(),
		Frame:   v.pick("frame", "", "rows between 1 preceding and 1 following"),
		Columns: []v1alpha1.NamedExpression{{Name: "b", Expression: call}},
	}
	over := " over (partition by " + window.PartitionBy[0] + clause("order by", window.OrderBy, ", ") + " " + window.Frame
	return p.add(v1alpha1.Step{Window: window}, selectAll(map[string]string{"b": call + over + ")"})+s.from(), s)
}

// lookup takes a column from a table that has one row for each id: by its key, or because the flow has made it so.
func (v variation) lookup(p *pipeline, s stream) stream {
	source := v.in("table").sourceName()
	table := p.add(v1alpha1.Step{Source: source}, "select * from "+source)
	if !slices.Equal(v.source(source).PrimaryKey, []string{"id"}) || v.oneIn("deduplicated", 4) {
		table = v.firstOfEach(p, table, "id")
	}
	value := v.pick("value", "a", "coalesce(a, 1)", "1")
	table = p.add(v1alpha1.Step{Select: []string{"id as wanted", "b as size", value + " as v"}},
		"select id as wanted, b as size, "+value+" as v"+table.from(), table)
	lookup := &v1alpha1.Lookup{Columns: []string{"v"}}
	lookup.Condition = v.fill(bare, "wanted = k1", "k2 = wanted", "wanted = k1 and size ~ b", "wanted = a + 1")
	replaced := map[string]string{"b": "v"}
	rows := selectAll(replaced) + s.from() + " left join (" + table.rows + ") t on " + lookup.Condition
	return p.restore(p.add(v1alpha1.Step{Lookup: lookup}, rows, s, table), replaced)
}

// surrogateKey counts the rows of each key, which is the same whatever numbers the keys get.
func (v variation) surrogateKey(p *pipeline, s stream) stream {
	natural := strings.Fields(v.pick("natural key", "k1", "s", "a s", "d f"))
	key := &v1alpha1.SurrogateKey{Columns: natural, As: "key", Lookup: v.pick("lookup", "keys", "other_keys")}
	s = p.add(v1alpha1.Step{SurrogateKey: key}, s.rows, s)
	window := &v1alpha1.Window{
		PartitionBy: []string{"key"}, Columns: []v1alpha1.NamedExpression{{Name: "b", Expression: "count(*)"}},
	}
	count := "count(*) over (" + clause("partition by", natural, ", ") + ")"
	s = p.add(v1alpha1.Step{Window: window}, selectAll(map[string]string{"b": count})+s.from(), s)
	return p.add(v1alpha1.Step{Drop: []string{"key"}}, s.rows, s)
}

// join takes some columns from each side.
func (v variation) join(p *pipeline, s stream) stream {
	other := p.filter(v.in("other").read(p, v.in("other").sourceName()), v.condition(bare))
	other = p.add(v1alpha1.Step{Select: []string{"id as k1", "coalesce(a, 1) as v", "s as w"}},
		"select id as k1, coalesce(a, 1) as v, s as w"+other.from(), other)
	join := &v1alpha1.Join{Type: v1alpha1.JoinType(v.pick("kind", "Inner", "Inner", "Left", "Left", "Right", "Full"))}
	replaced, on := map[string]string{"a": "v", "s": "w"}, "using (k1)"
	if v.oneIn("using", 2) {
		join.Using = []string{"k1"}
	} else {
		join.Condition, on = "k2 = "+other.step+".k1", "on k2 = "+other.step+".k1"
		replaced["k1"] = other.step + ".k1"
	}
	rows := fmt.Sprintf("%s%s %s join (%s) %s %s", selectAll(replaced), s.from(), join.Type, other.rows, other.step, on)
	return p.restore(p.add(v1alpha1.Step{Join: join}, rows, s, other), replaced)
}

func (v variation) generate(p *pipeline, s stream) stream {
	last := 1 + v.number("last", 3)
	generate := &v1alpha1.Generate{
		As: "v", From: &v1alpha1.Scalar{Text: "0"}, To: &v1alpha1.Scalar{Text: fmt.Sprint(last)},
	}
	series := p.add(v1alpha1.Step{Generate: generate}, "")
	join, replaced := &v1alpha1.Join{}, map[string]string{"b": "v"}
	join.Condition = v.fill(bare, "v ~ a")
	rows := fmt.Sprintf("%s%s join generate_series(0, %d) v on %s", selectAll(replaced), s.from(), last, join.Condition)
	return p.restore(p.add(v1alpha1.Step{Join: join}, rows, s, series), replaced)
}

func (v variation) combine(p *pipeline, s stream) stream {
	other := p.filter(v.in("other").read(p, v.in("other").sourceName()), v.condition(bare))
	step, operator := v1alpha1.Step{}, v.pick("operator", "union all", "union", "except", "except all", "")
	rows := fmt.Sprintf("select * from ((%s) %s (%s)) u", s.rows, operator, other.rows)
	switch {
	case strings.HasPrefix(operator, "union"):
		step.Union = &v1alpha1.Union{Distinct: operator == "union"}
	case operator != "":
		step.Difference = &v1alpha1.Difference{All: operator == "except all"}
	default:
		step.Difference = &v1alpha1.Difference{Match: v1alpha1.Match{Using: []string{"k1", "a"}}}
		rows = fmt.Sprintf("select *%s where not exists (select from (%s) o where o.k1 = u.k1 and o.a = u.a)",
			s.from(), other.rows)
	}
	return p.add(step, rows, s, other)
}

func (v variation) pivot(p *pipeline, s stream, items []string, grouping string) stream {
	pivot := &v1alpha1.Pivot{GroupBy: items, Column: "a", Measure: v.pick("measure", "count(*)", "sum(n)", "max(s)")}
	list := slices.Clone(items)
	for value := range 1 + v.number("values", 3) {
		pivot.Values = append(pivot.Values, v1alpha1.Scalar{Text: fmt.Sprint(value)})
		list = append(list, fmt.Sprintf(`%s filter (where a = %d) as "%[2]d"`, pivot.Measure, value))
	}
	return p.add(v1alpha1.Step{Pivot: pivot}, "select "+strings.Join(list, ", ")+grouping, s)
}
