package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"coal.dev/coal/api/v1alpha1"
)

func (a *activity) aggregate() stream {
	a.needs("groupBy or measures", len(a.Aggregate.GroupBy)+len(a.Aggregate.Measures) > 0)
	checkDefinitions(a.Aggregate.Measures)
	return a.grouped(a.Aggregate.GroupBy, func(scope stepScope, bind binder) (columns []column) {
		for _, measure := range a.Aggregate.Measures {
			columns = append(columns, scope.define(bind, measure, nil))
		}
		return columns
	})
}

// pivot is an aggregate that has its measure once for each value, with a FILTER on each aggregate function.
func (a *activity) pivot() stream {
	spec := a.Pivot
	a.needs("a column, values and a measure", spec.Column != "" && len(spec.Values) > 0 && spec.Measure != "")
	if !hasAggregate(parseExpression(spec.Measure)) {
		panic(refusef("the measure %q calls no aggregate function", spec.Measure))
	}
	return a.grouped(spec.GroupBy, func(scope stepScope, bind binder) (columns []column) {
		for _, value := range spec.Values {
			checkPivotValue(value, scope.column(spec.Column))
			name := literalText(value.Text).Value()
			chosen := pg.MakeAExprNode(pg.A_Expr_Kind_AEXPR_OP, []*pg.Node{pg.MakeStrNode("=")},
				reference(scope.path(spec.Column)...), pg.MakeAConstStrNode(name, 0), 0)
			measure := v1alpha1.NamedExpression{Name: name, Expression: spec.Measure}
			columns = append(columns, scope.define(bind, measure, func(call *pg.FuncCall) { restrict(call, chosen) }))
		}
		return columns
	})
}

// checkPivotValue refuses for a column of text what YAML may have changed: it reads NO as false, and 010 as 8.
func checkPivotValue(value v1alpha1.Scalar, of column) {
	if value.Bare && of.value.Type().IsText() {
		panic(refusef("column %q is text, and YAML has read one of the values as %s; quote it", of.name, value.Text))
	}
}

// restrict makes an aggregate function see only the rows that meet a condition.
func restrict(call *pg.FuncCall, condition *pg.Node) {
	if !isAggregateCall(call) {
		return
	}
	if call.GetAggFilter() != nil {
		condition = pg.MakeBoolExprNode(pg.BoolExprType_AND_EXPR, []*pg.Node{condition, call.GetAggFilter()}, 0)
	}
	call.AggFilter = condition
}

func eachCall(node *pg.Node, change func(*pg.FuncCall)) {
	var calls []*pg.FuncCall
	visit(node, func(part proto.Message) bool {
		if call, isCall := part.(*pg.FuncCall); isCall {
			calls = append(calls, call)
		}
		return true
	})
	for _, call := range calls {
		change(call)
	}
}

// grouped gives a row for each group, with its columns and then some measures.
func (a *activity) grouped(groupBy []string, measures func(stepScope, binder) []column) stream {
	scope := a.scope(a.in.relation)
	bind, result := scope.binder(), relation{columns: scope.items(groupBy)}
	bind.grouping = newGrouping()
	for i, group := range result.columns {
		result.columns[i].value = groupRef(bind.grouping.add(nil, group.value)).value
	}
	result.columns = distinctNames(slices.Concat(result.columns, measures(scope, bind)))
	rows := bind.grouping.apply(a.in.relation)
	rows.columns = result.over(nil, rows.carry).columns
	return stream{relation: rows}
}

func (a *activity) deduplicate() stream {
	spec, scope, order := a.Deduplicate, a.scope(a.in.relation), a.in.order
	if len(spec.OrderBy) > 0 {
		a.needs("keys to go with its orderBy", len(spec.Keys) > 0)
		order = scope.order(spec.OrderBy)
	}
	keys := scope.named(spec.Keys)
	if len(spec.Keys) == 0 {
		if keys.columns = scope.star([]string{""}); len(order) == 0 {
			return stream{relation: a.in.distinct()}
		}
	}
	rows, _ := a.in.firstOfEach(keys.values(), order)
	return a.in.then(rows)
}
