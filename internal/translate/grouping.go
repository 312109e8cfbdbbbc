package translate

import (
	"maps"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// grouping collects the groups and measures of a query while the expressions above them are bound.
type grouping struct {
	groups []*expr.Expr
	// written has the group that each node of the select list was named as.
	written map[*pg.Node]*expr.Expr
	// measures go by a stand-in column until the groups, which are part of a measure's ID, are all known.
	measures map[expr.ColumnID]flow.Measure
}

func newGrouping() *grouping {
	return &grouping{written: map[*pg.Node]*expr.Expr{}, measures: map[expr.ColumnID]flow.Measure{}}
}

func isGrouped(statement *pg.SelectStmt) bool {
	return len(statement.GetGroupClause()) > 0 || statement.GetHavingClause() != nil ||
		slices.ContainsFunc(slices.Concat(statement.GetTargetList(), statement.GetSortClause()), hasAggregate)
}

// hasAggregate reports whether an expression calls an aggregate function, other than in a subquery.
func hasAggregate(node *pg.Node) bool {
	return hasAggregateIn(node.ProtoReflect())
}

func hasAggregateIn(message protoreflect.Message) (found bool) {
	switch part := message.Interface().(type) {
	case *pg.SubLink:
		return false
	case *pg.FuncCall:
		if isAggregateCall(part) {
			return true
		}
	}
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := 0; i < value.List().Len() && !found; i++ {
				found = hasAggregateIn(value.List().Get(i).Message())
			}
		default:
			found = hasAggregateIn(value.Message())
		}
		return !found
	})
	return found
}

// groupBy reads GROUP BY, in which a name is a column of FROM before it is one of the select list.
func (q query) groupBy(clause []*pg.Node, items []selectItem, from relation) *grouping {
	g, bind := newGrouping(), q.binder(from, "GROUP BY")
	for _, node := range withoutParentheses(clause) {
		item := selectItem{node: node}
		if i, found := position(node, len(items), "GROUP BY"); found {
			item = items[i]
		} else if name := bareName(node); name != "" && !from.has(name) {
			named := slices.DeleteFunc(slices.Clone(items), func(item selectItem) bool { return item.name != name })
			if len(named) > 1 {
				panic(refusef("GROUP BY %q is ambiguous", name))
			}
			item = append(named, item)[0]
		}
		g.add(item.node, bind.item(item).concrete())
	}
	return g
}

// withoutParentheses reads GROUP BY (a, b) as GROUP BY a, b.
func withoutParentheses(clause []*pg.Node) []*pg.Node {
	var flat []*pg.Node
	for _, node := range clause {
		if row := node.GetRowExpr(); row.GetRowFormat() == pg.CoercionForm_COERCE_IMPLICIT_CAST {
			flat = append(flat, withoutParentheses(row.GetArgs())...)
		} else {
			flat = append(flat, node)
		}
	}
	return flat
}

func (g *grouping) add(node *pg.Node, group *expr.Expr) {
	g.groups, g.written[node] = append(g.groups, group), group
}

func groupRef(group *expr.Expr) operand {
	return typed(expr.Ref(flow.ColumnOf(group), group.Type(), true))
}

// asGroup returns the group that a whole expression is, if it is one.
func (b binder) asGroup(node *pg.Node) (operand, bool) {
	if group, found := b.grouping.written[node]; found {
		return groupRef(group), true
	}
	value, err := catch(func() operand { return b.ungrouped("GROUP BY").operand(node) })
	if err != nil || value.value == nil || !expr.Contains(b.grouping.groups, value.value) {
		return operand{}, false
	}
	if value.value.Op() == expr.Constant { // Some functions need to see that it is one.
		return value, true
	}
	return groupRef(value.value), true
}

// groupedColumn admits a column that is a group, or that belongs to a source whose whole key is grouped.
func (b binder) groupedColumn(c column) operand {
	if expr.Contains(b.grouping.groups, c.value) {
		return groupRef(c.value)
	}
	source := b.scope.keyedSource(c.table, func(value *expr.Expr) bool { return expr.Contains(b.grouping.groups, value) })
	if source == "" {
		panic(refusef("column %q must be grouped by, or be inside an aggregate function", c.name))
	}
	b.trustedKeys[source] = true
	b.grouping.groups = append(b.grouping.groups, c.value)
	return groupRef(c.value)
}

func (r relation) keyedSource(alias string, grouped func(*expr.Expr) bool) string {
	use, _ := r.table(alias)
	if use.source == nil || len(use.source.Table.PrimaryKey) == 0 {
		return ""
	}
	for _, name := range use.source.Table.PrimaryKey {
		if !grouped(r.find([]string{alias, name}).value) {
			return ""
		}
	}
	return use.source.Table.Name
}

func (g *grouping) measure(measure flow.Measure) *expr.Expr {
	standIn := expr.ColumnID("?" + measure.Key())
	g.measures[standIn] = measure
	return expr.Ref(standIn, measure.Type, true)
}

// build returns the Aggregate, and a function that carries the expressions that were bound over to it.
func (g *grouping) build(input flow.Operation) (flow.Operation, func(*expr.Expr) *expr.Expr) {
	aggregate := flow.NewAggregate(input, g.groups, slices.Collect(maps.Values(g.measures)))
	return aggregate, func(e *expr.Expr) *expr.Expr {
		return e.Rename(func(id expr.ColumnID) expr.ColumnID {
			if measure, found := g.measures[id]; found {
				return aggregate.ColumnOf(measure)
			}
			return id
		})
	}
}
