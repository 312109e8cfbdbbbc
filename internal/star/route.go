package star

import (
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// route leads by foreign keys from the source of one of the star's tables to another source, or to itself.
type route struct {
	root *flow.Table
	keys []*flow.ForeignKey
}

func (r route) last() *flow.ForeignKey { return r.keys[len(r.keys)-1] }

func (r route) end() *flow.Table {
	if len(r.keys) == 0 {
		return r.root
	}
	return r.last().References
}

// upTo returns the first n steps.
func (r route) upTo(n int) route { return route{r.root, r.keys[:n]} }

func (r route) parent() route { return r.upTo(len(r.keys) - 1) }

func (r route) names() []string {
	names := make([]string, len(r.keys))
	for i, key := range r.keys {
		names[i] = key.Name
	}
	return names
}

// id sorts a route after its parent.
func (r route) id() string { return strings.Join(r.names(), "\x00") }

// onwards returns the routes that are one foreign key longer. A key of a type that coal lacks leads nowhere.
func (r route) onwards() []route {
	var routes []route
	for i := range r.end().ForeignKeys {
		next := route{r.root, append(slices.Clip(r.keys), &r.end().ForeignKeys[i])}
		unreadable := func(name string) bool { _, found := r.end().Column(name); return !found }
		if len(next.end().PrimaryKey) > 0 && !slices.ContainsFunc(next.last().Columns, unreadable) {
			routes = append(routes, next)
		}
	}
	return routes
}

// attributes returns the columns at the route's end.
func (r route) attributes() []attribute {
	attributes := make([]attribute, len(r.end().Columns))
	for i, column := range r.end().Columns {
		attributes[i] = attribute{r, column.Name}
	}
	return attributes
}

func (r route) attributesNamed(names []string) []attribute {
	attributes := make([]attribute, len(names))
	for i, name := range names {
		attributes[i] = attribute{r, name}
	}
	return attributes
}

func (r route) primaryKey() []attribute { return r.attributesNamed(r.end().PrimaryKey) }

// attribute is a column at the end of a route.
type attribute struct {
	route  route
	column string
}

func (a attribute) id() string { return a.route.id() + "\x01" + a.column }

// folded is the name that it would like in a table: country_name.
func (a attribute) folded() string { return strings.Join(append(a.route.names(), a.column), "_") }

func (a attribute) typ() expr.Type {
	column, _ := a.route.end().Column(a.column)
	return column.Type
}
