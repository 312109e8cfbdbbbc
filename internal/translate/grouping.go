package translate

import (
	"maps"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// grouping collects the groups and measures of a query while the expressions above them are bound.
type grouping struct {
	groups []*expr.Expr
	// sets is nil unless there are grouping sets, and indicators has the arguments of each GROUPING, by its stand-in.
	sets       []groupSet
	indicators map[expr.ColumnID][]*expr.Expr
	// written has the group that each node of the select list was named as.
	written map[*pg.Node]*expr.Expr
	// measures go by a stand-in column until the groups, which are part of a measure's ID, are all known.
	measures map[expr.ColumnID]flow.Measure
}

func newGrouping() *grouping {
	return &grouping{
		written: map[*pg.Node]*expr.Expr{}, measures: map[expr.ColumnID]flow.Measure{},
		indicators: map[expr.ColumnID][]*expr.Expr{},
	}
}

func isGrouped(statement *pg.SelectStmt) bool {
	return len(statement.GetGroupClause()) > 0 || statement.GetHavingClause() != nil ||
		slices.ContainsFunc(slices.Concat(
			statement.GetTargetList(), statement.GetSortClause(), statement.GetWindowClause(), statement.GetDistinctClause(),
		), hasAggregate)
}

// hasAggregate reports whether an expression calls an aggregate function, other than in a subquery.
func hasAggregate(node *pg.Node) (found bool) {
	visit(node, func(part proto.Message) bool {
		call, isCall := part.(*pg.FuncCall)
		_, isSubquery := part.(*pg.SelectStmt)
		found = found || isCall && isAggregateCall(call)
		return !found && !isSubquery
	})
	return found
}

func hasSubquery(node *pg.Node) (found bool) {
	visit(node, func(part proto.Message) bool {
		_, isSubquery := part.(*pg.SubLink)
		found = found || isSubquery
		return !found
	})
	return found
}

func (q query) groupBy(statement *pg.SelectStmt, items []selectItem, from relation) *grouping {
	g, bind, sets := newGrouping(), q.binder(from, "GROUP BY"), []groupSet{nil}
	for _, entry := range statement.GetGroupClause() {
		sets = located(q.translation, entry, func() []groupSet {
			return combinations(sets, groupSets(entry, func(node *pg.Node) *expr.Expr {
				item := located(q.translation, node, func() selectItem { return groupedItem(node, items, from) })
				return g.add(item.node, bind.selected(item).value)
			}))
		})
	}
	if statement.GetGroupDistinct() {
		sets = distinctSets(sets)
	}
	if len(sets) > 1 {
		g.sets = sets
	}
	return g
}

// groupedItem reads an expression of GROUP BY, in which a name is a column of FROM before it is one of the select list.
func groupedItem(node *pg.Node, items []selectItem, from relation) selectItem {
	if i, found := position(node, len(items), "GROUP BY"); found {
		return items[i]
	}
	var named []selectItem
	if name := bareName(node); name != "" && !from.has(name) {
		named = slices.DeleteFunc(slices.Clone(items), func(item selectItem) bool { return item.name != name })
	}
	if len(named) > 1 {
		panic(refusef("GROUP BY %q is ambiguous", named[0].name))
	}
	return append(named, selectItem{node: node})[0]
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

func (g *grouping) add(node *pg.Node, group *expr.Expr) *expr.Expr {
	if g.written[node] = group; !expr.Contains(g.groups, group) {
		g.groups = append(g.groups, group)
	}
	return group
}

// always reports whether every set has a group.
func (g *grouping) always(group *expr.Expr) bool {
	return expr.Contains(g.groups, group) &&
		!slices.ContainsFunc(g.sets, func(set groupSet) bool { return !expr.Contains(set, group) })
}

func groupRef(group *expr.Expr) operand {
	return typed(expr.Ref(flow.ColumnOf(group), group.Type(), true))
}

// asGroup returns the group that a whole expression is, if it is one.
func (b binder) asGroup(node *pg.Node) (operand, bool) {
	if group, found := b.grouping.written[node]; found {
		return groupRef(group), true
	}
	if len(b.lookupsOf(b.grouping.groups...)) == 0 && hasSubquery(node) { // Spare translating it twice.
		return operand{}, false
	}
	if b.query != nil && len(b.query.outer) > 0 && hasAggregate(node) { // Ungrouped, it could pass for the outer query's.
		return operand{}, false
	}
	at := b.at
	value, err := catch(func() operand { return b.ungrouped("GROUP BY").operand(node) })
	b.at = at
	if err != nil || value.value == nil || !expr.Contains(b.grouping.groups, value.value) {
		return operand{}, false
	}
	// Some functions need to see that it is a constant.
	if value.value.Op() == expr.Constant && (node.GetAConst() != nil || b.grouping.always(value.value)) {
		return value, true
	}
	return groupRef(value.value), true
}

// groupedColumn admits a column that is a group, or that belongs to a source whose whole key is grouped.
func (b binder) groupedColumn(c column) operand {
	if expr.Contains(b.grouping.groups, c.value) {
		return groupRef(c.value)
	}
	source := b.scope.keyedSource(c.table, b.grouping.always)
	if source == "" {
		panic(refusef("column %q must be grouped by, or be inside an aggregate function", c.name))
	}
	b.trustedKeys[source] = true
	b.grouping.groups = append(b.grouping.groups, c.value)
	for i, set := range b.grouping.sets {
		b.grouping.sets[i] = append(slices.Clip(set), c.value)
	}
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
	value := standIn(measure.Type, measure.Key())
	g.measures[value.Column()] = measure
	return value
}

func (g *grouping) sortedMeasures() []flow.Measure {
	var measures []flow.Measure
	for _, id := range slices.Sorted(maps.Keys(g.measures)) {
		measures = append(measures, g.measures[id])
	}
	return measures
}

func (g *grouping) exprs() []*expr.Expr { return exprsOf(g.groups, g.sortedMeasures()) }

func exprsOf(groups []*expr.Expr, measures []flow.Measure) []*expr.Expr {
	exprs := slices.Clone(groups)
	for _, measure := range measures {
		if measure.Arg != nil {
			exprs = append(append(exprs, measure.Arg), sortValues(measure.Order)...)
		}
	}
	return exprs
}

func mapMeasures(measures []flow.Measure, change carrier) []flow.Measure {
	measures = slices.Clone(measures)
	for i := range measures {
		measures[i] = measures[i].Map(change.one)
	}
	return measures
}

// apply aggregates the rows. The result carries the expressions that were bound above the grouping.
func (g *grouping) apply(rows relation) relation {
	measures := mapMeasures(g.sortedMeasures(), rows.carry)
	if g.sets == nil {
		rows = rows.aggregate(rows.carry.all(g.groups), measures)
	} else {
		rows = g.bySets(rows, measures)
	}
	var standIns []expr.ColumnID
	for _, group := range g.groups {
		standIns = append(standIns, flow.ColumnOf(group))
	}
	standIns = slices.Concat(standIns, slices.Sorted(maps.Keys(g.measures)), slices.Sorted(maps.Keys(g.indicators)))
	values := map[expr.ColumnID]*expr.Expr{}
	for i, id := range standIns {
		values[id] = rows.columns[i].value
	}
	rows.columns, rows.carry = nil, replacing(values)
	return rows
}

// build returns the Aggregate, and what carries the expressions that were bound over to it.
func (g *grouping) build(input flow.Operation) (flow.Operation, carrier) {
	rows := g.apply(relation{op: input})
	return rows.op, rows.carry
}
