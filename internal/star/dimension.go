package star

import (
	"cmp"
	"slices"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/flow"
)

// maxFolded bounds the tables that a dimension takes in unasked, since routes multiply in a tangled schema.
const maxFolded = 16

// dimension is the one table of a source's rows, whichever facts and roles refer to them.
type dimension struct {
	schema   *schema
	root     route
	declared v1alpha1.StarDimension
	// outlived is set if a fact table that keeps its rows refers to it.
	outlived   bool
	attributes map[string]attribute
}

func newDimension(s *schema, source *flow.Table) *dimension {
	d := &dimension{schema: s, root: route{root: source}, attributes: map[string]attribute{}}
	for _, declared := range s.options.Dimensions {
		if declared.Source == source.Name {
			d.declared = declared
		}
	}
	d.use(d.root.primaryKey()...)
	return d
}

func (d *dimension) name() string { return d.schema.tableName("dim", d.root.end().Name) }

func (d *dimension) use(attributes ...attribute) {
	for _, a := range attributes {
		d.attributes[a.id()] = a
	}
}

// snowflake returns the nearest routes that take no foreign key twice, after the root.
func (d *dimension) snowflake() []route {
	routes := []route{d.root}
	for i := 0; i < len(routes); i++ {
		for _, next := range routes[i].onwards() {
			if len(routes) <= maxFolded && !slices.Contains(routes[i].keys, next.last()) {
				routes = append(routes, next)
			}
		}
	}
	return routes
}

func (d *dimension) table() Table {
	mode := d.declared.Mode
	if d.outlived {
		mode = cmp.Or(mode, v1alpha1.ModeMerge)
	}
	columns := newLayout("valid_from", "valid_to")
	for _, r := range d.snowflake() {
		for _, a := range r.attributes() {
			columns.attribute(a)
		}
		if mode != "" { // A table that keeps its rows could not fill in a column later.
			d.use(r.attributes()...)
		}
		columns.key("", d.root.end().Name)
	}
	rows := newPipeline(d.schema, d.root.end())
	var members, unknown []output
	for _, a := range sorted(d.attributes) {
		members = append(members, output{columns.attribute(a), rows.value(a)})
		unknown = append(unknown, output{columns.attribute(a), "null::" + a.typ().String()})
	}
	slices.SortFunc(members, byPosition)
	key := columns.key("", d.root.end().Name)
	members = slices.Insert(members, 0, output{key, rows.key(d.root)})
	unknown = append(unknown, output{key, unknownKey + "::bigint"})
	return Table{
		Target:  dimensionTarget(d.name(), key.name, mode, d.declared.FullRefresh),
		Flow:    append(rows.steps(), withUnknown(members, unknown)...),
		Sources: rows.sources(), Keyed: d.root.end().Name,
	}
}

func dimensionTarget(table, key string, mode v1alpha1.TargetMode, fullRefresh string) v1alpha1.Target {
	target := v1alpha1.Target{Table: table, Mode: mode, FullRefresh: fullRefresh}
	if mode != "" {
		target.Keys = []string{key}
	}
	return target
}

// withUnknown ends a dimension's flow. Facts with no member refer to the unknown one, so an inner join loses none.
func withUnknown(members, unknown []output) []v1alpha1.Step {
	one := &v1alpha1.Scalar{Text: "1", Bare: true}
	return []v1alpha1.Step{
		{Name: "members", Select: selection(members)},
		{Name: "one-row", Generate: &v1alpha1.Generate{As: "one", From: one, To: one}},
		{Name: "unknown", Select: selection(unknown)},
		{Name: "dimension", Inputs: []string{"members", "unknown"}, Union: &v1alpha1.Union{}},
	}
}
