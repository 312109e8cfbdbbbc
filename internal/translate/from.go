package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

func (q query) fromClause(items []*pg.Node) relation {
	if len(items) == 0 {
		panic(unsupported("SELECT without FROM"))
	}
	from := q.fromItem(items[0])
	for _, item := range items[1:] {
		from = pair(from, q.fromItem(item)).cross()
	}
	return from
}

func (q query) fromItem(node *pg.Node) relation {
	switch item := node.GetNode().(type) {
	case *pg.Node_RangeVar:
		return q.named(item.RangeVar)
	case *pg.Node_RangeSubselect:
		if item.RangeSubselect.GetLateral() {
			panic(unsupported("LATERAL"))
		}
		return q.statement(item.RangeSubselect.GetSubquery().GetSelectStmt()).as(item.RangeSubselect.GetAlias(), nil)
	case *pg.Node_JoinExpr:
		joined := q.join(item.JoinExpr)
		if alias := item.JoinExpr.GetAlias(); alias != nil {
			joined.columns = joined.star("")
			return joined.as(alias, nil)
		}
		return joined
	default:
		panic(unsupported(nodeName(node)))
	}
}

func (q query) named(table *pg.RangeVar) relation {
	name, alias := table.GetRelname(), table.GetAlias()
	if alias == nil {
		alias = &pg.Alias{Aliasname: name}
	}
	switch schema := table.GetSchemaname(); schema {
	case "":
	case "warehouse":
		return q.published(name).as(alias, nil)
	default:
		panic(refusef("%s.%s names a schema; a source is known by its bare name", schema, name))
	}
	if common, found := q.with[name]; found {
		return common.as(alias, nil)
	}
	source := q.source(name)
	read := relation{op: flow.NewSource(source.Table), reads: 1}
	for _, declared := range source.Table.Columns {
		read.columns = append(read.columns, column{
			name: declared.Name, value: read.op.Schema().Ref(source.Table.ColumnID(declared.Name)),
		})
	}
	if len(alias.GetColnames()) > 0 {
		read.tables = []tableUse{{source: &source}}
		read.star("") // Renaming goes by position, so every column must be there.
		return read.as(alias, nil)
	}
	return read.as(alias, &source)
}

// as makes the relation one table in FROM.
func (r relation) as(alias *pg.Alias, source *Source) relation {
	renames := names(alias.GetColnames())
	if len(renames) > len(r.columns) {
		panic(refusef("table %q has %d columns, but %d are named", alias.GetAliasname(), len(r.columns), len(renames)))
	}
	r.tables, r.columns = []tableUse{{alias: alias.GetAliasname(), source: source}}, slices.Clone(r.columns)
	for i := range r.columns {
		r.columns[i].table, r.columns[i].untyped = alias.GetAliasname(), false
		if i < len(renames) {
			r.columns[i].name = renames[i]
		}
	}
	return r
}

// sides is two relations whose columns have been carried over to the roles that they will have in a join.
type sides struct{ left, right relation }

const leftRole, rightRole flow.Role = "left", "right"

func pair(left, right relation) sides {
	for _, use := range right.tables {
		if _, taken := left.table(use.alias); taken && use.alias != "" {
			panic(refusef("table name %q is used more than once in FROM; give each use an alias", use.alias))
		}
	}
	checkReads(left.reads + right.reads)
	checkJoined(left.joins + right.joins + 2)
	through := func(r relation, role flow.Role) relation {
		return r.over(r.op, func(e *expr.Expr) *expr.Expr { return e.Rename(role.Column) })
	}
	return sides{through(left, leftRole), through(right, rightRole)}
}

func checkReads(reads int) {
	if reads > maxTableReads {
		panic(refusef("the query reads tables more than %d times", maxTableReads))
	}
}

func checkJoined(tables int) {
	if tables > maxJoined {
		panic(refusef("the query joins more than %d tables", maxJoined))
	}
}

// scope returns the names that both sides offer. It has no operation until they are joined.
func (s sides) scope() relation {
	return relation{
		columns: slices.Concat(s.left.columns, s.right.columns),
		tables:  slices.Concat(s.left.tables, s.right.tables),
		reads:   s.left.reads + s.right.reads,
		joins:   s.left.joins + s.right.joins + 1,
	}
}

func (s sides) cross() relation { return s.join(s.scope(), pg.JoinType_JOIN_INNER, expr.Bool(true)) }

// join builds the join as written. Normalizing the flow later merges joins, and moves conditions into them.
func (s sides) join(scope relation, kind pg.JoinType, on *expr.Expr) relation {
	both := []flow.Side{{Role: leftRole, Input: s.left.op}, {Role: rightRole, Input: s.right.op}}
	if kind == pg.JoinType_JOIN_INNER {
		join := flow.NewJoin(both, nil)
		return scope.over(join.Op, join.Expr).where(join.Expr(on))
	}
	if on.Volatile() {
		panic(unsupported("random() in the condition of an outer join"))
	}
	optional := &both[1]
	if kind == pg.JoinType_JOIN_RIGHT {
		optional = &both[0]
	}
	conjuncts := expr.Conjuncts(on)
	others := slices.DeleteFunc(slices.Clone(conjuncts), flow.EquatesSides)
	movable, ordered := expr.InOrder(others)
	optional.Optional, optional.On = true, slices.Concat(expr.Without(conjuncts, others), movable, ordered)
	join := flow.NewJoin(both, nil)
	return scope.over(join.Op, join.Expr)
}

func (q query) join(node *pg.JoinExpr) relation {
	left, right := q.fromItem(node.GetLarg()), q.fromItem(node.GetRarg())
	switch node.GetJointype() {
	case pg.JoinType_JOIN_INNER:
	case pg.JoinType_JOIN_LEFT:
		right = right.materialize(survivesNull)
	case pg.JoinType_JOIN_RIGHT:
		left = left.materialize(survivesNull)
	default:
		panic(unsupported("FULL JOIN"))
	}
	if node.GetJoinUsingAlias() != nil {
		panic(unsupported("an alias for USING"))
	}
	both := pair(left, right)
	scope, on := both.scope(), expr.Bool(true)
	switch {
	case node.GetIsNatural():
		scope, on = q.using(both, commonNames(left, right), node.GetJointype())
	case len(node.GetUsingClause()) > 0:
		scope, on = q.using(both, names(node.GetUsingClause()), node.GetJointype())
	case node.GetQuals() != nil:
		on = q.binder(scope, "JOIN conditions").condition(node.GetQuals(), "ON")
	}
	return both.join(scope, node.GetJointype(), on)
}

// survivesNull reports whether a value could be other than NULL on a row that an outer join has padded, and so
// must be computed before the join.
func survivesNull(e *expr.Expr) bool { return !e.NullWhen(func(expr.ColumnID) bool { return true }) }

func commonNames(left, right relation) []string {
	var common []string
	others := relation{columns: right.star("")}
	for _, column := range left.star("") {
		if others.has(column.name) {
			common = append(common, column.name)
		}
	}
	return common
}

// using equates the named columns, and replaces each pair by one column in front.
func (q query) using(both sides, shared []string, kind pg.JoinType) (relation, *expr.Expr) {
	scope := both.scope()
	var merged []column
	var equalities []*expr.Expr
	for _, name := range shared {
		left, right := typed(both.left.find([]string{name}).value), typed(both.right.find([]string{name}).value)
		equalities = append(equalities, q.compare(expr.Equal, left, right))
		unified := q.unify("USING", []operand{left, right})
		value := unified[0]
		if kind == pg.JoinType_JOIN_RIGHT {
			value = unified[1]
		}
		merged = append(merged, column{name: name, value: value})
	}
	for i, column := range scope.columns {
		scope.columns[i].merged = column.merged || slices.Contains(shared, column.name)
	}
	scope.columns = append(merged, scope.columns...)
	return scope, expr.AllOf(equalities...)
}
