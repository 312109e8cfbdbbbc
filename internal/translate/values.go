package translate

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// oneRow is what a SELECT without FROM reads.
func oneRow() relation { return relation{op: flow.NewValues([][]*expr.Expr{{}}), reads: 1} }

// valueRows translates VALUES. A row that is not of constants is a SELECT of its own.
func (q query) valueRows(lists []*pg.Node) relation {
	rows := q.unifiedRows(lists)
	var parts []relation
	var constants [][]*expr.Expr
	for _, row := range rows {
		if !slices.ContainsFunc(row, func(e *expr.Expr) bool { return e.Op() != expr.Constant }) {
			constants = append(constants, row)
			continue
		}
		part := q.withLookups(oneRow(), row...)
		parts = append(parts, part.with(part.carry.all(row)...))
		checkReads(len(parts))
	}
	if len(constants) > 0 {
		op := flow.NewValues(constants)
		part := relation{op: op, reads: 1}
		for _, id := range op.Columns {
			part = part.with(op.Schema().Ref(id))
		}
		parts = append(parts, part)
	}
	result := parts[0]
	if len(parts) > 1 {
		result = unionAll(parts...)
	}
	for i := range result.columns {
		result.columns[i].name = "column" + strconv.Itoa(i+1)
	}
	return result
}

func (q query) unifiedRows(lists []*pg.Node) [][]*expr.Expr {
	columns := make([][]operand, len(lists[0].GetList().GetItems()))
	for _, list := range lists {
		items := list.GetList().GetItems()
		if q.at = list; len(items) != len(columns) {
			panic(refusef("the rows of VALUES have %d and %d columns", len(columns), len(items)))
		}
		for i, value := range q.binder(relation{}, "VALUES").operands(items) {
			columns[i] = append(columns[i], value)
		}
	}
	rows := make([][]*expr.Expr, len(lists))
	for _, column := range columns {
		for i, value := range q.unify("VALUES", column) {
			rows[i] = append(rows[i], value)
		}
	}
	return rows
}
