package translate

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

func setOperationName(statement *pg.SelectStmt) string {
	return strings.TrimPrefix(statement.GetOp().String(), "SETOP_")
}

func (q query) setOperation(statement *pg.SelectStmt) relation {
	name := setOperationName(statement)
	left, right := q.statement(statement.GetLarg()), q.statement(statement.GetRarg())
	q.at = statement.GetRarg()
	if len(left.columns) != len(right.columns) {
		panic(refusef("the branches of %s have %d and %d columns", name, len(left.columns), len(right.columns)))
	}
	checkReads(left.reads + right.reads)
	for i := range left.columns {
		a, b := &left.columns[i], &right.columns[i]
		unified := q.unify(name, []operand{{value: a.value, untyped: a.untyped}, {value: b.value, untyped: b.untyped}})
		a.value, b.value = unified[0], unified[1]
	}
	switch {
	case statement.GetOp() != pg.SetOperation_SETOP_UNION:
		return q.byCounts(left, right, statement.GetOp() == pg.SetOperation_SETOP_EXCEPT, statement.GetAll())
	case statement.GetAll():
		return unionAll(left, right)
	default:
		return unionAll(left, right).distinct()
	}
}

// byCounts makes INTERSECT and EXCEPT of the number of times that each branch has a row.
func (t *translation) byCounts(left, right relation, except, all bool) relation {
	width, yes, no := len(left.columns), expr.Bool(true), expr.Null(expr.Of(expr.Boolean))
	both := unionAll(left.with(yes, no), right.with(no, yes))
	values := both.values()
	counted := both.aggregate(values[:width], []flow.Measure{countOf(values[width]), countOf(values[width+1])})
	inLeft, inRight := counted.columns[width].value, counted.columns[width+1].value
	counted.columns = named(counted.columns[:width], left.columns)
	switch {
	case all && except:
		counted, _ = counted.repeated(t.minus(inLeft, inRight))
	case all:
		counted, _ = counted.repeated(expr.Call(expr.Least, inLeft.Type(), inLeft, inRight))
	default:
		counted = counted.where(isPositive(inLeft), negateIf(except, isPositive(inRight)))
	}
	return counted
}

// with adds columns that have no name.
func (r relation) with(values ...*expr.Expr) relation {
	r.columns = slices.Clone(r.columns)
	for _, value := range values {
		r.columns = append(r.columns, column{value: value})
	}
	return r
}

// named gives columns the names of others.
func named(columns, like []column) []column {
	for i := range columns {
		columns[i].name, columns[i].trail = like[i].name, like[i].trail
	}
	return columns
}

func (r relation) distinct() relation {
	result := r.aggregate(r.values(), nil)
	result.columns = named(result.columns, r.columns)
	return result
}

// unionAll takes parts whose columns agree in type. Correlated ones all get the same domain.
func unionAll(parts ...relation) relation {
	var parameters []*expr.Expr
	for _, part := range parts {
		parameters = expr.Set(append(parameters, part.parameters()...)...)
	}
	var result relation
	branches := make([]flow.Branch, len(parts))
	for i, part := range parts {
		if part = part.unpadded(); len(parameters) > 0 {
			part = part.with(parameters...).withDomain(parameters...)
		}
		part = part.materialize(everything)
		result.reads, branches[i].Input = result.reads+part.reads, part.op
		for _, value := range part.values() {
			branches[i].Columns = append(branches[i].Columns, value.Column())
		}
	}
	union, outputs := flow.NewUnion(branches)
	result.op, result.restricted = union, true
	for i, first := range parts[0].columns {
		result.columns = append(result.columns, column{name: first.name, value: union.Schema().Ref(outputs[i])})
	}
	for i, parameter := range parameters {
		value := union.Schema().Ref(outputs[len(result.columns)+i])
		result.pending = append(result.pending, matching(value, parameter, parameter.Nullable())...)
	}
	return result
}
