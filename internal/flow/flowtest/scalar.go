package flowtest

import (
	"errors"
	"math"
	"slices"

	"coal.dev/coal/internal/expr"
)

// failure is an error that PostgreSQL would raise too. It unwinds the interpreter as a panic.
type failure string

// unsupported stops the test: an error might be taken for the flow's own.
func unsupported(what string) string { return "flowtest does not interpret " + what }

func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = errors.New(string(cause))
	default:
		panic(cause)
	}
}

// Eval computes an expression on a row.
func (in *Interpreter) Eval(e *expr.Expr, row Row) (value Value, err error) {
	defer catch(&err)
	return in.eval(e, row), nil
}

func (in *Interpreter) eval(e *expr.Expr, row Row) Value {
	switch e.Op() {
	case expr.Column:
		value := row.get(e.Column())
		if value == nil && !e.Nullable() {
			panic("NULL in column " + string(e.Column()) + ", which claims to have none")
		}
		return value
	case expr.Constant:
		return ValueOf(e)
	case expr.Now:
		return Time{in.Now}
	case expr.Random:
		in.Draws++
		_, fraction := math.Modf(float64(in.Draws) * math.Phi)
		return Float(fraction)
	case expr.Newer:
		return in.newer(e, row)
	case expr.And, expr.Or:
		return in.junction(e, row)
	case expr.Case:
		args := e.Args()
		for ; len(args) > 1; args = args[2:] {
			if isTrue(in.eval(args[0], row)) {
				return in.eval(args[1], row)
			}
		}
		return in.eval(args[0], row)
	case expr.Coalesce:
		for _, arg := range e.Args() {
			if value := in.eval(arg, row); value != nil {
				return value
			}
		}
		return nil
	default:
		return apply(e, in.evalAll(e.Args(), row))
	}
}

func (in *Interpreter) evalAll(exprs []*expr.Expr, row Row) []Value {
	values := make([]Value, len(exprs))
	for i, e := range exprs {
		values[i] = in.eval(e, row)
	}
	return values
}

func (in *Interpreter) junction(e *expr.Expr, row Row) Value {
	decisive := Bool(e.Op() == expr.Or)
	var result Value = !decisive
	for _, arg := range e.Args() {
		switch in.eval(arg, row) {
		case decisive:
			return decisive
		case nil:
			result = nil
		}
	}
	return result
}

var orders = map[expr.Op][]int{
	expr.Equal: {0}, expr.NotEqual: {-1, 1}, expr.Less: {-1}, expr.LessOrEqual: {-1, 0},
	expr.Greater: {1}, expr.GreaterOrEqual: {0, 1},
}

func apply(e *expr.Expr, args []Value) Value {
	switch op := e.Op(); {
	case op == expr.IsNull:
		return Bool(args[0] == nil)
	case op == expr.Greatest:
		return extreme(args, slices.MaxFunc)
	case op == expr.Least:
		return extreme(args, slices.MinFunc)
	case op == expr.Single:
		if args[0] != nil && integer(args[0]) > 1 {
			panic(failure("more than one row returned by a subquery used as an expression"))
		}
		return args[1]
	case slices.Contains(args, nil):
		return nil
	case op == expr.Not:
		return !args[0].(Bool)
	case op.IsComparison():
		return Bool(slices.Contains(orders[op], args[0].compare(args[1])))
	case op == expr.In:
		return Bool(slices.ContainsFunc(args[1:], func(value Value) bool { return args[0].compare(value) == 0 }))
	case op == expr.Cast:
		return cast(args[0], e.Args()[0].Type(), e.Type())
	}
	switch first := args[0].(type) {
	case Number:
		return fit(arithmetic(e, args), e.Type())
	case Float:
		return floatOf(floatArithmetic(e.Op(), float64(first), float64(args[len(args)-1].(Float))), e.Type())
	}
	if slices.ContainsFunc(e.Args(), func(arg *expr.Expr) bool { return arg.Type().IsTemporal() }) {
		return temporal(e.Op(), args)
	}
	return textual(e.Op(), args)
}

func present(values []Value) []Value {
	return slices.DeleteFunc(slices.Clone(values), func(value Value) bool { return value == nil })
}

func extreme(values []Value, pick func([]Value, func(a, b Value) int) Value) Value {
	if values = present(values); len(values) == 0 {
		return nil
	}
	return pick(values, Value.compare)
}
