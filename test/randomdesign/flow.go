package randomdesign

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/api/v1alpha1"
)

// bare is the scope of a flow's expressions.
var bare = scope{""}

// pipeline is a flow in the making, for the requirement of some name.
type pipeline struct {
	name   string
	steps  []v1alpha1.Step
	tables map[string]string
}

// stream is a step, and a query for its rows. Until a flow's last steps it has the columns that every table has.
type stream struct{ step, rows string }

func (s stream) from() string { return " from (" + s.rows + ") u" }

// add appends a step. It leaves the input unnamed where that is the default.
func (p *pipeline) add(step v1alpha1.Step, rows string, inputs ...stream) stream {
	step.Name = fmt.Sprint("s", len(p.steps))
	if len(inputs) != 1 || inputs[0].step != p.steps[len(p.steps)-1].Name {
		for _, input := range inputs {
			step.Inputs = append(step.Inputs, input.step)
		}
	}
	p.steps = append(p.steps, step)
	return stream{step.Name, rows}
}

// sideTable adds rows to a side table, and returns its name.
func (p *pipeline) sideTable(suffix, rows string) string {
	table := p.name + "_" + suffix
	if earlier, shared := p.tables[table]; shared {
		rows = earlier + " union all " + rows
	}
	p.tables[table] = rows
	return table
}

func (p *pipeline) filter(s stream, condition string) stream {
	return p.add(v1alpha1.Step{Filter: condition}, "select *"+s.from()+" where "+condition, s)
}

// replace derives a new value for a column.
func (p *pipeline) replace(s stream, column, value string) stream {
	step := v1alpha1.Step{Derive: []v1alpha1.NamedExpression{{Name: column, Expression: value}}}
	return p.add(step, selectAll(map[string]string{column: value})+s.from(), s)
}

// restore selects the usual columns, with other values for some, after a step whose query already has them.
func (p *pipeline) restore(s stream, replaced map[string]string) stream {
	items := slices.Clone(columns)
	for i, column := range columns {
		if value, found := replaced[column]; found {
			items[i] = value + " as " + column
		}
	}
	return p.add(v1alpha1.Step{Select: items}, s.rows, s)
}

func (v variation) flow(name string) Requirement {
	v.depth = deepest // The form has no subqueries.
	p := &pipeline{name: name, tables: map[string]string{}}
	s := v.read(p, v.sourceName())
	for i := range 4 {
		if v := v.in("step", i); v.oneIn("present", 2) {
			s = v.activity(p, s)
		}
	}
	s = v.finish(p, s)
	return Requirement{Spec: v1alpha1.InformationRequirementSpec{Flow: p.steps}, Rows: s.rows, Tables: p.tables}
}

func (v variation) read(p *pipeline, source string) stream {
	if v.oneIn("from a base", 12) {
		source = v.pick("base", "warehouse.kept", "warehouse.ephemeral")
	}
	return p.add(v1alpha1.Step{Source: source}, "select * from "+source+" u")
}

// finish ends a flow as the other forms end, and on their themes, so that it has work to share with them.
func (v variation) finish(p *pipeline, s stream) stream {
	groups, measures, where := v.cube(bare)
	for _, condition := range where {
		s = p.filter(s, condition)
	}
	var items []string
	for i, group := range groups {
		items = append(items, fmt.Sprint(group, " as c", i))
	}
	grouping := s.from() + clause("group by", groups, ", ")
	switch shape := v.number("flow shape", 6); {
	case shape == 0:
		return s
	case shape == 1 && len(groups) > 0:
		return p.add(v1alpha1.Step{Select: items}, "select "+named(groups)+s.from(), s)
	case shape == 2:
		return v.pivot(p, s, items, grouping)
	default:
		aggregate := &v1alpha1.Aggregate{GroupBy: items}
		for i, measure := range measures {
			name := fmt.Sprint("c", len(groups)+i)
			aggregate.Measures = append(aggregate.Measures, v1alpha1.NamedExpression{Name: name, Expression: measure})
		}
		return p.add(v1alpha1.Step{Aggregate: aggregate}, "select "+named(slices.Concat(groups, measures))+grouping, s)
	}
}

func describeFlow(steps []v1alpha1.Step) string {
	var text strings.Builder
	for _, step := range steps {
		written, _ := json.Marshal(step) // A step is plain data.
		fmt.Fprintf(&text, "    - %s\n", written)
	}
	return text.String()
}
