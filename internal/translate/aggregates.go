package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// aggregateCall is a call of an aggregate function, whose argument is nil for count(*).
type aggregateCall struct {
	*translation
	// add has a grouping or a window compute a measure, and returns its stand-in.
	add      func(flow.Measure) *expr.Expr
	arg      *expr.Expr
	extra    []operand
	order    []flow.Ordering
	distinct bool
}

// aggregate gives its result over the measures that it adds, or nil for a wrong argument.
type aggregate struct {
	result func(aggregateCall) *expr.Expr
	// extra counts the arguments besides the one that is summarized, which for an ordered set is in WITHIN GROUP.
	extra      int
	orderedSet bool
}

var aggregates = map[string]*aggregate{
	"count":       {result: aggregateCall.count},
	"sum":         {result: aggregateCall.sum},
	"avg":         {result: aggregateCall.average},
	"min":         {result: func(c aggregateCall) *expr.Expr { return c.extreme(flow.Min, false) }},
	"max":         {result: func(c aggregateCall) *expr.Expr { return c.extreme(flow.Max, false) }},
	"bool_and":    {result: func(c aggregateCall) *expr.Expr { return c.extreme(flow.Min, true) }},
	"every":       {result: func(c aggregateCall) *expr.Expr { return c.extreme(flow.Min, true) }},
	"bool_or":     {result: func(c aggregateCall) *expr.Expr { return c.extreme(flow.Max, true) }},
	"variance":    {result: func(c aggregateCall) *expr.Expr { return c.variance(sample) }},
	"var_samp":    {result: func(c aggregateCall) *expr.Expr { return c.variance(sample) }},
	"var_pop":     {result: func(c aggregateCall) *expr.Expr { return c.variance(population) }},
	"stddev":      {result: func(c aggregateCall) *expr.Expr { return c.deviation(sample) }},
	"stddev_samp": {result: func(c aggregateCall) *expr.Expr { return c.deviation(sample) }},
	"stddev_pop":  {result: func(c aggregateCall) *expr.Expr { return c.deviation(population) }},
	"string_agg":  {result: aggregateCall.stringAgg, extra: 1},
	"percentile_disc": {
		result: func(c aggregateCall) *expr.Expr { return c.percentile(flow.PercentileDisc) }, extra: 1, orderedSet: true,
	},
	"percentile_cont": {
		result: func(c aggregateCall) *expr.Expr { return c.percentile(flow.PercentileCont) }, extra: 1, orderedSet: true,
	},
}

func isAggregateCall(call *pg.FuncCall) bool {
	return call.GetOver() == nil && aggregates[builtinName(call.GetFuncname())] != nil
}

func (b binder) aggregate(name string, node *pg.FuncCall) operand {
	switch ofOuter := b.namesOnlyOuterColumns(node); { // SQL then makes it an aggregate of the outer query.
	case ofOuter && b.grouping != nil:
		panic(unsupported("an aggregate function of the outer query's columns alone, other than in WHERE,"))
	case ofOuter:
		outer := b.query.outer[len(b.query.outer)-1]
		return typed(outer.binder.aggregate(name, node).concrete().Rename(outer.depth.parameter))
	case b.grouping == nil:
		panic(refusef("aggregate function %s is not allowed in %s", name, b.placeName()))
	default:
		return b.ungrouped("another aggregate function").summary(name, node, b.grouping.measure)
	}
}

// summary binds a call of an aggregate function, for a grouping or for a window.
func (b binder) summary(name string, node *pg.FuncCall, add func(flow.Measure) *expr.Expr) operand {
	function, args := aggregates[name], b.operands(node.GetArgs())
	call := aggregateCall{
		translation: b.translation, add: add, order: b.orderBy(node.GetAggOrder()), distinct: node.GetAggDistinct(),
	}
	if function.orderedSet != node.GetAggWithinGroup() {
		panic(refusef("WITHIN GROUP is for percentile_disc and percentile_cont, which need it"))
	}
	if function.orderedSet {
		for _, value := range sortValues(call.order) {
			args = slices.Insert(args, 0, typed(value))
		}
	}
	if (len(args) != 1+function.extra || function.orderedSet && len(call.order) != 1) &&
		(name != "count" || !node.GetAggStar()) {
		panic(noSuchFunction(name, args))
	}
	var condition *expr.Expr
	if filter := node.GetAggFilter(); filter != nil {
		condition = b.condition(filter, "FILTER")
	}
	of := func(name string, arg *expr.Expr) *expr.Expr {
		call := call
		call.arg = arg
		if condition != nil {
			call = call.filtered(condition)
		}
		result := aggregates[name].result(call)
		if result == nil {
			panic(noSuchFunction(name, args))
		}
		return result
	}
	if len(args) == 0 {
		return typed(of(name, nil))
	}
	if call.extra = args[1:]; args[0].interval != nil {
		return b.intervalSummary(name, call.distinct, args[0].interval, of)
	}
	return typed(of(name, args[0].value))
}

// filtered makes the argument NULL, which every measure skips, on the rows that fail a condition.
func (c aggregateCall) filtered(condition *expr.Expr) aggregateCall {
	only := func(e *expr.Expr) *expr.Expr {
		return expr.Call(expr.Case, e.Type(), condition, c.guard(e, []*expr.Expr{condition}), expr.Null(e.Type()))
	}
	if c.arg == nil {
		c.arg = expr.Int(1)
	}
	c.order = reorder(c.order, func(key *expr.Expr) *expr.Expr {
		if key.Fallible() || expr.Same(key, c.arg) {
			return only(key)
		}
		return key
	})
	c.arg = only(c.arg)
	return c
}

func (c aggregateCall) measure(summary flow.Summary, typ expr.Type) *expr.Expr {
	return c.add(flow.Measure{Summary: summary, Arg: c.arg, Distinct: c.distinct, Type: typ})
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
