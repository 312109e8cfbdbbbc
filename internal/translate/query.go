package translate

import (
	"maps"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// SQL translates a requirement that is one SELECT.
func (c Catalog) SQL(destination Destination, sql string) (*flow.Target, error) {
	return c.translate(destination, func(t *translation) relation {
		return query{translation: t}.statement(parseSelect(sql, 0))
	})
}

// query translates statements that can see some common table expressions.
type query struct {
	*translation
	with map[string]relation
}

func (q query) statement(statement *pg.SelectStmt) relation {
	checkClauses(statement)
	q = q.withClause(statement.GetWithClause())
	var result relation
	var order []sortKey
	if statement.GetOp() == pg.SetOperation_SETOP_NONE {
		result, order = q.block(statement)
	} else {
		result = q.union(statement)
		order = sortKeys(statement.GetSortClause(), result.columns, func(*pg.Node) *expr.Expr {
			panic(refusef("ORDER BY of a UNION takes only the names or positions of its columns"))
		})
	}
	result.tables = nil
	return q.limit(result, order, statement).materialize((*expr.Expr).Volatile)
}

func checkClauses(statement *pg.SelectStmt) {
	distinct := statement.GetDistinctClause()
	switch {
	case statement.GetIntoClause() != nil:
		panic(unsupported("SELECT INTO"))
	case len(statement.GetLockingClause()) > 0:
		panic(unsupported("locking rows with FOR UPDATE or FOR SHARE"))
	case len(statement.GetValuesLists()) > 0:
		panic(unsupported("VALUES"))
	case len(statement.GetWindowClause()) > 0:
		panic(unsupported("a window definition"))
	case len(distinct) > 0 && distinct[0].GetNode() != nil:
		panic(unsupported("DISTINCT ON"))
	case statement.GetLimitOption() == pg.LimitOption_LIMIT_OPTION_WITH_TIES:
		panic(unsupported("WITH TIES"))
	case statement.GetWithClause().GetRecursive():
		panic(unsupported("WITH RECURSIVE"))
	case statement.GetOp() == pg.SetOperation_SETOP_INTERSECT:
		panic(unsupported("INTERSECT"))
	case statement.GetOp() == pg.SetOperation_SETOP_EXCEPT:
		panic(unsupported("EXCEPT"))
	}
}

func (q query) withClause(clause *pg.WithClause) query {
	outer, seen := q.with, map[string]bool{}
	q.with = map[string]relation{}
	maps.Copy(q.with, outer)
	for _, node := range clause.GetCtes() {
		common := node.GetCommonTableExpr()
		name, statement := common.GetCtename(), common.GetCtequery().GetSelectStmt()
		if statement == nil {
			panic(refusef("WITH %s is %s; a requirement is one SELECT statement", name, nodeName(common.GetCtequery())))
		}
		if seen[name] {
			panic(refusef("WITH names %q more than once", name))
		}
		seen[name] = true
		q.with[name] = q.statement(statement).as(&pg.Alias{Aliasname: name, Colnames: common.GetAliascolnames()}, nil)
	}
	return q
}

// block translates one SELECT ... FROM, up to its DISTINCT.
func (q query) block(statement *pg.SelectStmt) (relation, []sortKey) {
	from := q.fromClause(statement.GetFromClause())
	if where := statement.GetWhereClause(); where != nil {
		from = from.where(q.binder(from, "WHERE").condition(where, "WHERE"))
	}
	items, bind := selectItems(statement.GetTargetList(), from), q.binder(from, "")
	if isGrouped(statement) {
		bind.grouping = q.groupBy(statement.GetGroupClause(), items, from)
	}

	result := relation{op: from.op, reads: from.reads, joins: from.joins}
	for _, item := range items {
		value := bind.item(item)
		result.columns = append(result.columns, column{name: item.name, value: value.concrete(), untyped: value.untyped})
	}
	order := sortKeys(statement.GetSortClause(), result.columns, func(node *pg.Node) *expr.Expr {
		return bind.operand(node).concrete()
	})
	if bind.grouping != nil {
		having := expr.Bool(true)
		if node := statement.GetHavingClause(); node != nil {
			having = bind.condition(node, "HAVING")
		}
		aggregate, resolve := bind.grouping.build(from.op)
		result, order = result.over(aggregate, resolve).where(resolve(having)), reorder(order, resolve)
	}
	if len(statement.GetDistinctClause()) > 0 {
		order = reorder(order, func(key *expr.Expr) *expr.Expr {
			if !expr.Contains(result.values(), key) {
				panic(refusef("with SELECT DISTINCT, ORDER BY takes only what is selected"))
			}
			return expr.Ref(flow.ColumnOf(key), key.Type(), true)
		})
		result = result.distinct()
	}
	return result, order
}

func (r relation) distinct() relation {
	op := flow.NewAggregate(r.op, r.values(), nil)
	r = r.over(op, func(e *expr.Expr) *expr.Expr { return op.Schema().Ref(flow.ColumnOf(e)) })
	for i := range r.columns {
		r.columns[i].untyped = false
	}
	return r
}

func (q query) union(statement *pg.SelectStmt) relation {
	parts := []relation{q.statement(statement.GetLarg()), q.statement(statement.GetRarg())}
	if len(parts[0].columns) != len(parts[1].columns) {
		panic(refusef("the branches of UNION have %d and %d columns", len(parts[0].columns), len(parts[1].columns)))
	}
	result := relation{columns: slices.Clone(parts[0].columns), reads: parts[0].reads + parts[1].reads}
	checkReads(result.reads)
	for i := range result.columns {
		left, right := &parts[0].columns[i], &parts[1].columns[i]
		unified := q.unify("UNION", []operand{
			{value: left.value, untyped: left.untyped}, {value: right.value, untyped: right.untyped},
		})
		left.value, right.value = unified[0], unified[1]
	}
	branches := make([]flow.Branch, len(parts))
	for i, part := range parts {
		part = part.materialize(everything)
		branches[i].Input = part.op
		for _, value := range part.values() {
			branches[i].Columns = append(branches[i].Columns, value.Column())
		}
	}
	union, outputs := flow.NewUnion(branches)
	result.op = union
	for i, id := range outputs {
		result.columns[i] = column{name: result.columns[i].name, value: union.Schema().Ref(id)}
	}
	if !statement.GetAll() {
		return result.distinct()
	}
	return result
}
