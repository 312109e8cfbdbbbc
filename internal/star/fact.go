package star

import (
	"slices"
	"strings"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/translate"
)

// fact is the table of a source's rows, with a key for each dimension in each of its roles.
type fact struct {
	schema   *schema
	root     route
	declared v1alpha1.StarFact
	// attributes are the columns of its body: measures, degenerate dimensions and times. Roles lead to dimensions.
	attributes map[string]attribute
	roles      map[string]route
	// measures has the requirements' measures, by name.
	measures map[string][]measure
}

type measure struct {
	requirement string
	translate.Measure
}

func newFact(s *schema, source *flow.Table) *fact {
	f := &fact{
		schema: s, root: route{root: source},
		attributes: map[string]attribute{}, roles: map[string]route{}, measures: map[string][]measure{},
	}
	for _, declared := range s.options.Facts {
		if declared.Source == source.Name {
			f.declared = declared
		}
	}
	f.use(f.root.primaryKey()...)
	if f.isWhole() {
		for _, part := range f.body() {
			f.use(part.attributes()...)
		}
		for _, role := range f.allRoles() {
			f.refer(role)
		}
	}
	return f
}

// isWhole reports whether the table has all that its source offers, whatever the requirements use. One that keeps its
// rows could not fill in a column later; and under one value of fullRefresh, a table may start to keep them.
func (f *fact) isWhole() bool { return f.declared.Watermark != nil || f.declared.FullRefresh != "" }

func (f *fact) isHeader(r route) bool {
	return len(r.keys) == 1 && slices.Contains(f.declared.Headers, r.last().Name)
}

// body returns the routes to the fact's own columns.
func (f *fact) body() []route {
	return append([]route{f.root}, slices.DeleteFunc(f.root.onwards(), func(r route) bool { return !f.isHeader(r) })...)
}

func (f *fact) allRoles() []route {
	var roles []route
	for _, part := range f.body() {
		roles = append(roles, slices.DeleteFunc(part.onwards(), f.isHeader)...)
	}
	return roles
}

func (f *fact) use(attributes ...attribute) {
	for _, a := range attributes {
		f.attributes[a.id()] = a
		f.schema.calendar.used = f.schema.calendar.used || a.typ().IsTemporal()
	}
}

func (f *fact) refer(role route) *dimension {
	f.roles[role.id()] = role
	d := f.schema.dimension(role.end())
	d.outlived = d.outlived || f.declared.Watermark != nil
	return d
}

func (f *fact) attributeOf(reference translate.Reference) attribute {
	return attribute{route{f.root.end(), reference.Path}, reference.Column}
}

// serve puts each column that a requirement reads in the fact table, or in the dimension that its route enters first.
func (f *fact) serve(requirement string, usage translate.Usage) {
	for _, reference := range usage.Columns {
		a, within := f.attributeOf(reference), 0
		if len(a.route.keys) > 0 && f.isHeader(a.route.upTo(1)) {
			within = 1
		}
		if len(a.route.keys) == within {
			f.use(a)
			continue
		}
		role := a.route.upTo(within + 1)
		f.refer(role).use(attribute{route{role.end(), a.route.keys[within+1:]}, a.column})
	}
	for _, m := range usage.Measures {
		if !f.isWhole() {
			f.measures[m.Name] = append(f.measures[m.Name], measure{requirement, m})
		}
	}
}

func (f *fact) layout() *layout {
	columns := newLayout()
	var times []attribute
	for _, part := range f.body() {
		for _, a := range part.attributes() {
			if columns.attribute(a); a.typ().IsTemporal() {
				times = append(times, a)
			}
		}
	}
	for _, role := range f.allRoles() {
		roleKey(columns, role)
	}
	for _, a := range times {
		columns.key(a.id(), a.folded())
	}
	columns.place(rowCount, rowCount, "")
	return columns
}

// rowCount is the column that a table has in place of a primary key, so that it never has none.
const rowCount = "row_count"

func roleKey(columns *layout, role route) place {
	return columns.key(role.id(), strings.Join(role.names(), "_"))
}

func (f *fact) table() Table {
	columns, rows, dimensions := f.layout(), newPipeline(f.schema, f.root.end()), []string{}
	var keys, values []output
	for _, role := range sorted(f.roles) {
		keys = append(keys, output{roleKey(columns, role), "coalesce(" + rows.key(role) + ", " + unknownKey + ")"})
		dimensions = append(dimensions, f.schema.dimension(role.end()).name())
	}
	for _, a := range sorted(f.attributes) {
		values = append(values, output{columns.attribute(a), rows.value(a)})
		if a.typ().IsTemporal() {
			keys = append(keys, output{columns.key(a.id(), a.folded()), f.schema.calendar.key(rows.value(a))})
			dimensions = append(dimensions, f.schema.calendar.name)
		}
	}
	if len(f.root.primaryKey()) == 0 {
		values = append(values, output{columns.place(rowCount, rowCount, ""), "1"})
	}
	slices.SortFunc(keys, byPosition)
	slices.SortFunc(values, byPosition)
	last := v1alpha1.Step{Name: "facts", Select: selection(slices.Concat(keys, values, f.computed(columns, rows)))}
	slices.Sort(dimensions)
	return Table{
		Target: f.target(columns), Flow: append(rows.steps(), last),
		Sources: rows.sources(), Dimensions: slices.Compact(dimensions),
	}
}

// computed returns a column for each measure that sums an expression. A name that could mean two things starts with
// its requirement's.
func (f *fact) computed(columns *layout, rows *pipeline) []output {
	var outputs []output
	column := func(reference translate.Reference) string { return rows.value(f.attributeOf(reference)) }
	add := func(id, name string, m measure) {
		if m.Summed != nil {
			outputs = append(outputs, output{columns.place(id, name, ""), m.Summed.SQL(column)})
		}
	}
	for _, namesakes := range sorted(f.measures) {
		first := namesakes[0]
		differs := func(m measure) bool { return !m.Summed.Same(first.Summed) }
		if !columns.taken[first.Name] && !slices.ContainsFunc(namesakes, differs) {
			add("measure\x02"+first.Name, first.Name, first)
			continue
		}
		for _, m := range namesakes {
			add("measure\x02"+m.Name+"\x02"+m.requirement,
				strings.NewReplacer("-", "_", ".", "_").Replace(m.requirement)+"_"+m.Name, m)
		}
	}
	return outputs
}

func (f *fact) target(columns *layout) v1alpha1.Target {
	target := v1alpha1.Target{Table: f.schema.tableName("fact", f.root.end().Name), Watermark: f.declared.Watermark}
	if f.isWhole() { // Never empty, so the rows of a table that had fewer columns are loaded again.
		target.FullRefresh = "whole " + f.declared.FullRefresh
	}
	if target.Watermark == nil {
		return target
	}
	target.Mode = v1alpha1.ModeAppend
	for _, a := range f.root.primaryKey() {
		target.Mode, target.Keys = v1alpha1.ModeMerge, append(target.Keys, columns.attribute(a).name)
	}
	return target
}
