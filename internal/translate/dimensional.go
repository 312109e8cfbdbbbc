package translate

import (
	"fmt"
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Cube is a requirement in the dimensional form: what to measure of a fact, and by what.
type Cube struct {
	Fact                 string
	Dimensions, Measures []Named
	Filters              []string
}

// Named is a column of the result, as an expression in SQL.
type Named struct{ Name, Expression string }

// Dimensional translates a cube. It finds the joins by the foreign keys that the expressions name.
func (c Catalog) Dimensional(destination Destination, cube Cube) (*flow.Target, error) {
	return c.translate(destination, func(t *translation) relation {
		if len(cube.Dimensions)+len(cube.Measures) == 0 {
			panic(refusef("a fact needs at least one measure or dimension"))
		}
		// Binding the expressions tells which joins they need; they are then bound again, to those joins.
		star := &star{translation: t, used: map[flow.Role]path{}}
		star.fact, star.rows = t.fact(cube.Fact)
		star.bind(cube)
		from := star.join()
		result, filters, grouping := star.bind(cube)
		aggregate, resolve := grouping.build(relation{op: from}.where(filters...).op)
		return result.over(aggregate, resolve)
	})
}

// fact finds a source or, failing that, a warehouse.TABLE, which has no foreign keys.
func (t *translation) fact(name string) (*flow.Table, flow.Operation) {
	if table, found := t.warehouseTable(name); found {
		result := t.result(table)
		return result.AsTable(), result
	}
	table := t.source(name).Table
	return table, flow.NewSource(table)
}

// star is a fact, and the paths to its dimensions that a cube uses.
type star struct {
	*translation
	fact   *flow.Table
	rows   flow.Operation
	used   map[flow.Role]path
	rename func(expr.ColumnID) expr.ColumnID
}

func (s *star) bind(cube Cube) (relation, []*expr.Expr, *grouping) {
	bind, grouping := binder{translation: s.translation, find: s.column}, newGrouping()
	var filters []*expr.Expr
	for i, filter := range cube.Filters {
		filters = append(filters, within(fmt.Sprintf("filter %d", i+1), func() *expr.Expr {
			return bind.ungrouped("a filter").condition(parseExpression(filter), "a filter")
		}))
	}
	var result relation
	for _, dimension := range cube.Dimensions {
		group := within("dimension "+dimension.Name, func() *expr.Expr {
			return bind.ungrouped("a dimension").operand(parseExpression(dimension.Expression)).concrete()
		})
		grouping.groups = append(grouping.groups, group)
		result.columns = append(result.columns, column{name: dimension.Name, value: groupRef(group).value})
	}
	bind.grouping = grouping
	for _, measure := range cube.Measures {
		value := within("measure "+measure.Name, func() *expr.Expr {
			return bind.operand(parseExpression(measure.Expression)).concrete()
		})
		result.columns = append(result.columns, column{name: measure.Name, value: value})
	}
	return result, filters, grouping
}

func (s *star) column(reference []string) column {
	route, name := s.resolve(reference), reference[len(reference)-1]
	for i := range route {
		s.used[route[:i+1].role()] = route[:i+1]
	}
	value := s.ref(route, name)
	if s.rename != nil {
		value = value.Rename(s.rename)
	}
	return column{name: name, value: value}
}

func (s *star) ref(route path, name string) *expr.Expr {
	table := route.end(s.fact)
	declared, _ := table.Column(name)
	return expr.Ref(route.role().Column(table.ColumnID(name)), declared.Type, true)
}

// join left joins each dimension that is used, so that naming one never drops a fact row.
func (s *star) join() flow.Operation {
	if len(s.used) == 0 {
		s.rename = flow.Inner
		return s.rows
	}
	checkJoined(len(s.used) + 1)
	sides := []flow.Side{{Role: path{}.role(), Input: s.rows}}
	for _, role := range slices.Sorted(maps.Keys(s.used)) {
		route := s.used[role]
		key := route[len(route)-1]
		side := flow.Side{Role: role, Input: flow.NewSource(key.References), Optional: true}
		for i, name := range key.Columns {
			side.On = append(side.On, within("foreign key "+route.String(), func() *expr.Expr {
				s.source(route[:len(route)-1].end(s.fact).Name).checkReadable(name)
				if len(key.References.PrimaryKey) == 0 {
					panic(refusef("the primary key of %s has a type that is not supported", key.References.Name))
				}
				from, to := s.ref(route[:len(route)-1], name), s.ref(route, key.References.PrimaryKey[i])
				return s.compare(expr.Equal, typed(from), typed(to))
			}))
		}
		s.trustedKeys[key.References.Name] = true
		sides = append(sides, side)
	}
	join := flow.NewJoin(sides, nil)
	s.rename = join.Column
	return join.Op
}
