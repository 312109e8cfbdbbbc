package translate

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// aggregateCall is a call of an aggregate function, whose argument is nil for count(*).
type aggregateCall struct {
	*translation
	grouping *grouping
	arg      *expr.Expr
	distinct bool
}

// aggregates gives each function's result over the measures that it adds, or nil for a wrong argument.
var aggregates = map[string]func(aggregateCall) *expr.Expr{
	"count":    aggregateCall.count,
	"sum":      aggregateCall.sum,
	"avg":      aggregateCall.average,
	"min":      func(c aggregateCall) *expr.Expr { return c.extreme(flow.Min, false) },
	"max":      func(c aggregateCall) *expr.Expr { return c.extreme(flow.Max, false) },
	"bool_and": func(c aggregateCall) *expr.Expr { return c.extreme(flow.Min, true) },
	"every":    func(c aggregateCall) *expr.Expr { return c.extreme(flow.Min, true) },
	"bool_or":  func(c aggregateCall) *expr.Expr { return c.extreme(flow.Max, true) },
}

func isAggregateCall(call *pg.FuncCall) bool {
	return call.GetOver() == nil && aggregates[builtinName(call.GetFuncname())] != nil
}

func (b binder) aggregate(name string, node *pg.FuncCall) *expr.Expr {
	if b.grouping == nil {
		panic(refusef("aggregate function %s is not allowed in %s", name, b.place))
	}
	inner := b.ungrouped("another aggregate function")
	call := aggregateCall{translation: b.translation, grouping: b.grouping, distinct: node.GetAggDistinct()}
	args := inner.operands(node.GetArgs())
	switch {
	case node.GetAggWithinGroup():
		panic(unsupported("WITHIN GROUP"))
	case len(args) == 1:
		call.arg = args[0].concrete()
	case name != "count" || !node.GetAggStar():
		panic(noSuchFunction(name, args))
	}
	for _, order := range node.GetAggOrder() { // It cannot change the result of these functions.
		inner.operand(order.GetSortBy().GetNode())
	}
	if filter := node.GetAggFilter(); filter != nil {
		if call.arg == nil {
			call.arg = expr.Int(1)
		}
		typ := call.arg.Type()
		call.arg = expr.Call(expr.Case, typ, inner.condition(filter, "FILTER"), call.arg, expr.Null(typ))
	}
	result := aggregates[name](call)
	if result == nil {
		panic(noSuchFunction(name, args))
	}
	return result
}

func (c aggregateCall) measure(summary flow.Summary, typ expr.Type) *expr.Expr {
	return c.grouping.measure(flow.Measure{Summary: summary, Arg: c.arg, Distinct: c.distinct, Type: typ})
}

func (c aggregateCall) count() *expr.Expr { return c.measure(flow.Count, expr.Of(expr.BigInt)) }

func (c aggregateCall) sum() *expr.Expr {
	switch typ := c.arg.Type(); typ.Kind {
	case expr.SmallInt, expr.Integer:
		return c.measure(flow.Sum, expr.Of(expr.BigInt))
	case expr.BigInt, expr.Numeric:
		total := typ.AsNumeric()
		total.Precision = 0
		return c.measure(flow.Sum, total)
	case expr.Real, expr.Double:
		c.arg = c.convert(c.arg, expr.Of(expr.Double))
		return c.convert(c.measure(flow.Sum, c.arg.Type()), typ)
	default:
		return nil
	}
}

// average is a sum over a count, so that it rolls up and shares its parts with other measures.
func (c aggregateCall) average() *expr.Expr {
	if !c.arg.Type().IsNumber() {
		return nil
	}
	count := c.count()
	if c.arg.Type().IsFloat() {
		c.arg = c.convert(c.arg, expr.Of(expr.Double))
		return c.arithmetic(expr.Divide, typed(c.sum()), typed(count))
	}
	return c.arithmetic(expr.Divide, typed(toNumeric(c.sum())), typed(count))
}

func (c aggregateCall) extreme(summary flow.Summary, ofBooleans bool) *expr.Expr {
	typ := c.arg.Type()
	if ofBooleans != (typ.Kind == expr.Boolean) {
		return nil
	}
	if typ.Kind == expr.Varchar {
		typ = expr.Of(expr.Text)
	}
	typ.Declared, c.distinct = false, false
	return c.measure(summary, typ)
}
