package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// sortKeys reads a query's ORDER BY.
func (t *translation) sortKeys(clause []*pg.Node, selected []column, bind func(*pg.Node) *expr.Expr) []flow.Ordering {
	return t.orderings(clause, func(node *pg.Node) *expr.Expr { return t.sortValue(node, selected, bind) })
}

func (q query) orderOfResult(statement *pg.SelectStmt, result relation, construct string) []flow.Ordering {
	return q.sortKeys(statement.GetSortClause(), result.columns, func(*pg.Node) *expr.Expr {
		panic(refusef("ORDER BY of %s takes only the names or positions of its columns", construct))
	})
}

// orderBy reads the ORDER BY of a window or an aggregate function, which knows nothing of the select list.
func (b binder) orderBy(clause []*pg.Node) []flow.Ordering { return b.orderings(clause, b.value) }

func (t *translation) orderings(clause []*pg.Node, bind func(*pg.Node) *expr.Expr) []flow.Ordering {
	var keys []flow.Ordering
	for _, node := range clause {
		by := node.GetSortBy()
		if by.GetSortbyDir() == pg.SortByDir_SORTBY_USING {
			t.at = by
			panic(unsupported("ORDER BY ... USING"))
		}
		key := flow.Ordering{Value: bind(by.GetNode()), Descending: by.GetSortbyDir() == pg.SortByDir_SORTBY_DESC}
		nulls := by.GetSortbyNulls()
		key.NullsFirst = nulls == pg.SortByNulls_SORTBY_NULLS_FIRST ||
			key.Descending && nulls != pg.SortByNulls_SORTBY_NULLS_LAST
		keys = append(keys, key)
	}
	return keys
}

// sortValue takes a name or position of the select list before any other meaning.
func (t *translation) sortValue(node *pg.Node, selected []column, bind func(*pg.Node) *expr.Expr) *expr.Expr {
	return located(t, node, func() *expr.Expr {
		if value := selectedValue(node, selected); value != nil {
			return value
		}
		return bind(node)
	})
}

func selectedValue(node *pg.Node, selected []column) *expr.Expr {
	if i, found := position(node, len(selected), "ORDER BY"); found {
		return selected[i].value
	}
	var value *expr.Expr
	for _, column := range selected {
		if column.name == bareName(node) && column.name != "" {
			if value != nil && !expr.Same(value, column.value) {
				panic(refusef("ORDER BY %q is ambiguous", column.name))
			}
			value = column.value
		}
	}
	return value
}

func sortValues(order []flow.Ordering) []*expr.Expr {
	values := make([]*expr.Expr, len(order))
	for i, by := range order {
		values[i] = by.Value
	}
	return values
}

func reorder(order []flow.Ordering, change carrier) []flow.Ordering {
	order = slices.Clone(order)
	for i := range order {
		order[i].Value = change.one(order[i].Value)
	}
	return order
}

// limit applies LIMIT and OFFSET. Without them an order changes nothing, as a table has none.
func (q query) limit(result relation, order []flow.Ordering, statement *pg.SelectStmt) relation {
	count, limited := q.rowCount(statement.GetLimitCount(), "LIMIT")
	offset, _ := q.rowCount(statement.GetLimitOffset(), "OFFSET")
	if !limited {
		if count = maxRowCount; offset == 0 {
			return result
		}
	}
	withTies := statement.GetLimitOption() == pg.LimitOption_LIMIT_OPTION_WITH_TIES && count > 0
	return result.limited(order, offset, count, withTies)
}

func (r relation) limited(order []flow.Ordering, offset, count int64, withTies bool) relation {
	result, _ := r.settled().keyed(sortValues(order)...)
	width := len(result.columns)
	values := sortValues(reorder(order, result.carry))
	result = result.with(values...).materialize(func(e *expr.Expr) bool { return expr.Contains(values, e) })
	result.columns, order = result.columns[:width], reorder(order, result.carry)
	if withTies || len(result.keys()) > 0 {
		return result.limitByWindow(order, offset, count, withTies)
	}
	var keys []flow.SortKey
	for _, by := range order {
		if !slices.ContainsFunc(keys, func(key flow.SortKey) bool { return key.Column == by.Value.Column() }) {
			keys = append(keys, flow.SortKey{Column: by.Value.Column(), Descending: by.Descending, NullsFirst: by.NullsFirst})
		}
	}
	result.op = flow.NewLimit(result.op, keys, offset, count)
	return result
}

func (r relation) limitByWindow(order []flow.Ordering, offset, count int64, withTies bool) relation {
	calls := []flow.Call{ranking(flow.RowNumber)}
	if withTies {
		calls = append(calls, ranking(flow.Rank))
	}
	r, places := r.window(sorting{order: order}, calls)
	bounds := []*expr.Expr{expr.Test(expr.LessOrEqual, places[len(places)-1], expr.Int(offset+count))}
	if offset > 0 {
		bounds = append(bounds, expr.Test(expr.Greater, places[0], expr.Int(offset)))
	}
	return r.where(bounds...)
}

// maxRowCount leaves room to add an offset to a count.
const maxRowCount = 1 << 61

func (t *translation) rowCount(node *pg.Node, clause string) (count int64, given bool) {
	if node == nil {
		return 0, false
	}
	value := located(t, node, func() *expr.Expr {
		value := t.cast(t.binder(relation{}, clause).operand(node), expr.Of(expr.BigInt))
		if !value.IsNullConstant() && (!value.IsValue() || value.Int64() < 0) {
			panic(refusef("%s must be a whole number that is not negative", clause))
		}
		return value
	})
	return min(value.Int64(), maxRowCount), value.IsValue()
}
