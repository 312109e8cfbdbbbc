package translate

import (
	"maps"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// windowCall is a call with OVER.
type windowCall struct {
	*translation
	windows *windows
	sorting sorting
	frame   flow.Frame
	args    []operand
}

// windowFunction gives a result over the calls that it adds, or nil for a wrong argument.
type windowFunction struct {
	fewest, most int
	result       func(windowCall) *expr.Expr
}

var windowFunctions = map[string]windowFunction{
	"row_number":   {0, 0, func(c windowCall) *expr.Expr { return c.place(flow.RowNumber) }},
	"rank":         {0, 0, func(c windowCall) *expr.Expr { return c.place(flow.Rank) }},
	"dense_rank":   {0, 0, func(c windowCall) *expr.Expr { return c.place(flow.DenseRank) }},
	"percent_rank": {0, 0, windowCall.percentRank},
	"cume_dist":    {0, 0, windowCall.cumulativeShare},
	"ntile":        {1, 1, windowCall.tile},
	"lag":          {1, 3, func(c windowCall) *expr.Expr { return c.neighbour(-1) }},
	"lead":         {1, 3, func(c windowCall) *expr.Expr { return c.neighbour(1) }},
	"first_value":  {1, 1, func(c windowCall) *expr.Expr { return c.pick(flow.NthValue, 1) }},
	"last_value":   {1, 1, func(c windowCall) *expr.Expr { return c.pick(flow.LastValue, 0) }},
	"nth_value":    {2, 2, windowCall.nthValue},
}

func (b binder) windowCall(node *pg.FuncCall) operand {
	name, over := builtinName(node.GetFuncname()), node.GetOver()
	function, isWindowFunction := windowFunctions[name]
	switch {
	case !isWindowFunction && aggregates[name] == nil:
		known := slices.Concat(slices.Collect(maps.Keys(windowFunctions)), slices.Collect(maps.Keys(aggregates)))
		panic(refusef("window function %s is not supported%s", name, suggest(name, known)))
	case over == nil:
		panic(refusef("window function %s needs OVER", name))
	case b.windows == nil:
		panic(refusef("window function %s is not allowed in %s", name, b.placeName()))
	case node.GetAggDistinct() || len(node.GetAggOrder()) > 0:
		panic(unsupported("DISTINCT or ORDER BY among the arguments of a window function"))
	case isWindowFunction && (node.GetAggFilter() != nil || node.GetAggStar()):
		panic(refusef("%s is not an aggregate function", name))
	}
	call := windowCall{translation: b.translation, windows: b.windows}
	b.windows, b.series, b.place = nil, nil, "another window function"
	if over.GetName() != "" {
		over = call.windows.find(over.GetName())
	}
	call.sorting, call.frame = b.frame(over, call.windows.sorting(b, over))
	if !isWindowFunction {
		return b.summary(name, node, call.measure)
	}
	if call.args = b.operands(node.GetArgs()); len(call.args) >= function.fewest && len(call.args) <= function.most {
		if result := function.result(call); result != nil {
			return typed(result)
		}
	}
	panic(noSuchFunction(name, call.args))
}

func (c windowCall) measure(measure flow.Measure) *expr.Expr {
	if measure.Parameter != nil {
		panic(unsupported(string(measure.Summary) + " as a window function"))
	}
	return c.windows.add(c.sorting, flow.Call{
		Summary: measure.Summary, Arg: measure.Arg, Frame: c.frame, Type: measure.Type,
	})
}

func (c windowCall) place(summary flow.Summary) *expr.Expr {
	return c.windows.add(c.sorting, ranking(summary))
}

func (c windowCall) rowsIn(frame flow.Frame) *expr.Expr {
	c.frame = frame
	return c.measure(countOf(nil))
}

func (c windowCall) percentRank() *expr.Expr {
	before := c.as(expr.Double, c.minus(c.place(flow.Rank), expr.Int(1)))
	others := c.minus(c.rowsIn(flow.WholePartition), expr.Int(1))
	return c.either(isPositive(others), c.quotient(before, others), c.double(0))
}

func (c windowCall) cumulativeShare() *expr.Expr {
	return c.quotient(c.as(expr.Double, c.rowsIn(upToPeers)), c.rowsIn(flow.WholePartition))
}

// tile deals the rows out in runs, of which the first are one row longer than the rest.
func (c windowCall) tile() *expr.Expr {
	tiles := c.wholeArg(0, "the argument of ntile")
	if tiles == nil {
		return nil
	}
	if tiles.Int64() < 1 {
		panic(refusef("the argument of ntile must be greater than zero"))
	}
	one, rows := expr.Int(1), c.rowsIn(flow.WholePartition)
	before, short, longRuns := c.minus(c.place(flow.RowNumber), one), c.quotient(rows, tiles), c.remainder(rows, tiles)
	long := c.plus(short, one)
	return c.as(expr.Integer, c.plus(one, c.either(
		c.is(before, expr.Less, c.product(longRuns, long)),
		c.quotient(before, long), c.quotient(c.minus(before, longRuns), short),
	)))
}

func (c windowCall) wholeArg(i int, what string) *expr.Expr {
	values := c.fit(c.args[i:i+1], signature{expr.Integer})
	if values == nil {
		return nil
	}
	return constantArg(values[0], what)
}

func (c windowCall) neighbour(direction int64) *expr.Expr {
	distance := expr.Int(1)
	if len(c.args) > 1 {
		if distance = c.wholeArg(1, "the offset of lag or lead"); distance == nil {
			return nil
		}
	}
	offset := direction * distance.Int64()
	c.frame = flow.Frame{Unit: flow.Rows, Start: offset, End: offset}
	value := c.pick(flow.NthValue, 1)
	if len(c.args) < 3 {
		return value
	}
	both := c.unify("lag or lead", []operand{typed(value), c.args[2]})
	return c.either(isPositive(c.rowsIn(c.frame)), both[0], both[1])
}

func (c windowCall) nthValue() *expr.Expr {
	nth := c.wholeArg(1, "the position of nth_value")
	if nth == nil {
		return nil
	}
	if nth.Int64() < 1 {
		panic(refusef("the position of nth_value must be greater than zero"))
	}
	return c.pick(flow.NthValue, nth.Int64())
}

func (c windowCall) pick(summary flow.Summary, nth int64) *expr.Expr {
	arg := c.args[0].concrete()
	return c.windows.add(c.sorting, flow.Call{Summary: summary, Arg: arg, Nth: nth, Frame: c.frame, Type: arg.Type()})
}
