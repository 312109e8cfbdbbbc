package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

type sortKey struct {
	value                  *expr.Expr
	descending, nullsFirst bool
}

// sortKeys reads ORDER BY, in which a name or position of the select list comes before any other meaning.
func sortKeys(clause []*pg.Node, selected []column, bind func(*pg.Node) *expr.Expr) []sortKey {
	var keys []sortKey
	for _, node := range clause {
		by := node.GetSortBy()
		if by.GetSortbyDir() == pg.SortByDir_SORTBY_USING {
			panic(unsupported("ORDER BY ... USING"))
		}
		key := sortKey{
			value: selectedValue(by.GetNode(), selected), descending: by.GetSortbyDir() == pg.SortByDir_SORTBY_DESC,
		}
		if key.value == nil {
			key.value = bind(by.GetNode())
		}
		nulls := by.GetSortbyNulls()
		key.nullsFirst = nulls == pg.SortByNulls_SORTBY_NULLS_FIRST ||
			key.descending && nulls != pg.SortByNulls_SORTBY_NULLS_LAST
		keys = append(keys, key)
	}
	return keys
}

func selectedValue(node *pg.Node, selected []column) *expr.Expr {
	if i, found := position(node, len(selected), "ORDER BY"); found {
		return selected[i].value
	}
	var value *expr.Expr
	for _, column := range selected {
		if column.name == bareName(node) {
			if value != nil && !expr.Same(value, column.value) {
				panic(refusef("ORDER BY %q is ambiguous", column.name))
			}
			value = column.value
		}
	}
	return value
}

func reorder(keys []sortKey, change func(*expr.Expr) *expr.Expr) []sortKey {
	keys = slices.Clone(keys)
	for i := range keys {
		keys[i].value = change(keys[i].value)
	}
	return keys
}

// limit applies LIMIT and OFFSET. Without them an order changes nothing, as a table has none.
func (q query) limit(result relation, order []sortKey, statement *pg.SelectStmt) relation {
	count, limited := q.rowCount(statement.GetLimitCount(), "LIMIT")
	offset, _ := q.rowCount(statement.GetLimitOffset(), "OFFSET")
	if !limited {
		if offset > 0 {
			panic(unsupported("OFFSET without LIMIT"))
		}
		return result
	}
	var keys []flow.SortKey
	var values []*expr.Expr
	for _, key := range order {
		if !expr.Contains(values, key.value) {
			values = append(values, key.value)
			keys = append(keys, flow.SortKey{
				Column: flow.ColumnOf(key.value), Descending: key.descending, NullsFirst: key.nullsFirst,
			})
		}
	}
	op := flow.NewLimit(flow.NewFunction(result.op, values...), keys, offset, count)
	return result.over(op, func(e *expr.Expr) *expr.Expr {
		if expr.Contains(values, e) {
			return op.Schema().Ref(flow.ColumnOf(e))
		}
		return e
	})
}

// maxRowCount leaves room to add an offset to a count.
const maxRowCount = 1 << 61

func (q query) rowCount(node *pg.Node, clause string) (count int64, given bool) {
	if node == nil {
		return 0, false
	}
	value := q.cast(q.binder(relation{}, clause).operand(node), expr.Of(expr.BigInt))
	if value.IsNullConstant() {
		return 0, false
	}
	if !value.IsValue() || value.Int64() < 0 {
		panic(refusef("%s must be a whole number that is not negative", clause))
	}
	return min(value.Int64(), maxRowCount), true
}
