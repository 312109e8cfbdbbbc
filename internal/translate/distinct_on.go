package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// distinctOn binds the expressions of DISTINCT ON, if there are any, and checks either DISTINCT against the order.
func (q query) distinctOn(
	statement *pg.SelectStmt, selected relation, order []flow.Ordering, bind func(*pg.Node) *expr.Expr,
) []*expr.Expr {
	clause := statement.GetDistinctClause()
	if len(clause) == 0 {
		return nil
	}
	var on []*expr.Expr
	for _, node := range withoutParentheses(clause) {
		if node.GetNode() != nil {
			on = append(on, q.sortValue(node, selected.columns, bind))
		}
	}
	unsorted := on
	for i, key := range sortValues(order) {
		switch unsorted = expr.Without(unsorted, []*expr.Expr{key}); {
		case on == nil && !expr.Contains(selected.values(), key):
			q.at = statement.GetSortClause()[i]
			panic(refusef("with SELECT DISTINCT, ORDER BY takes only what is selected"))
		case len(unsorted) > 0 && !expr.Contains(on, key):
			q.at = statement.GetSortClause()[i]
			panic(refusef("ORDER BY must begin with the expressions of DISTINCT ON"))
		}
	}
	return on
}

// firstOfEach keeps the first row, in an order, of those that agree on some values. It also returns the order, for
// the result.
func (r relation) firstOfEach(values []*expr.Expr, order []flow.Ordering) (relation, []flow.Ordering) {
	drawn := r.with(slices.Concat(values, sortValues(order))...).materialize((*expr.Expr).Volatile)
	drawn.columns = drawn.columns[:len(r.columns)]
	within := slices.DeleteFunc(slices.Clone(order), func(by flow.Ordering) bool {
		return expr.Contains(values, by.Value)
	})
	r, places := drawn.window(sorting{values, within}.carried(drawn.carry, []flow.Call{ranking(flow.RowNumber)}))
	return r.where(expr.Test(expr.Equal, places[0], expr.Int(1))), reorder(order, r.carry)
}
