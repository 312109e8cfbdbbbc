package translate

import (
	"slices"
	"strconv"

	"coal.dev/coal/internal/expr"
)

// These are the words in which a function that is no Op of its own is written. Each follows SQL's rules of type.

func (t *translation) plus(a, b *expr.Expr) *expr.Expr {
	switch {
	case isZero(b):
		return a
	case isZero(a):
		return b
	default:
		return t.arithmetic(expr.Add, typed(a), typed(b))
	}
}

func (t *translation) minus(a, b *expr.Expr) *expr.Expr {
	if isZero(b) {
		return a
	}
	return t.arithmetic(expr.Subtract, typed(a), typed(b))
}

func (t *translation) product(a, b *expr.Expr) *expr.Expr {
	return t.arithmetic(expr.Multiply, typed(a), typed(b))
}

func (t *translation) quotient(a, b *expr.Expr) *expr.Expr {
	return t.arithmetic(expr.Divide, typed(a), typed(b))
}

func (t *translation) remainder(a, b *expr.Expr) *expr.Expr {
	return t.arithmetic(expr.Modulo, typed(a), typed(b))
}

func (t *translation) is(a *expr.Expr, comparison expr.Op, b *expr.Expr) *expr.Expr {
	return t.compare(comparison, typed(a), typed(b))
}

func (t *translation) as(kind expr.Kind, value *expr.Expr) *expr.Expr {
	return t.cast(typed(value), expr.Of(kind))
}

// either is CASE WHEN condition THEN a ELSE b END.
func (t *translation) either(condition, a, b *expr.Expr) *expr.Expr {
	if condition.Op() == expr.Constant {
		return map[bool]*expr.Expr{true: a, false: b}[condition.IsTrue()]
	}
	values := t.unify("CASE", []operand{typed(a), typed(b)})
	return expr.Call(expr.Case, values[0].Type(), condition, values[0], values[1])
}

// require gives a value, but fails with a message where the condition is false.
func (t *translation) require(condition, value, message *expr.Expr) *expr.Expr {
	return t.either(expr.Negation(condition), expr.Call(expr.Fail, value.Type(), message), value)
}

// unlessNull gives NULL where any of some arguments is, and does not evaluate the value there.
func (t *translation) unlessNull(value *expr.Expr, args ...*expr.Expr) *expr.Expr {
	var tests []*expr.Expr
	for _, arg := range args {
		tests = append(tests, expr.Test(expr.IsNull, arg))
	}
	return t.either(expr.AnyOf(tests...), expr.Null(value.Type()), value)
}

// repeatable refuses arguments that a formula cannot write twice.
func repeatable(construct string, args ...*expr.Expr) {
	for _, arg := range args {
		once(typed(arg), construct)
	}
}

func isZero(value *expr.Expr) bool {
	return value.IsValue() && value.Type().IsInteger() && value.Int64() == 0
}

func (t *translation) bigint(value int64) *expr.Expr { return t.as(expr.BigInt, expr.Int(value)) }

func (t *translation) double(value float64) *expr.Expr {
	return t.parse(strconv.FormatFloat(value, 'g', -1, 64), expr.Of(expr.Double))
}

// shifted moves an integer's point to the left.
func (t *translation) shifted(whole *expr.Expr, places int) *expr.Expr {
	return t.product(whole, t.parse("1e-"+strconv.Itoa(places), expr.Of(expr.Numeric)))
}

// asWhole returns a number as an integer or a numeric if it certainly has no fraction, and otherwise nil.
func asWhole(number *expr.Expr) *expr.Expr {
	switch typ := number.Type(); {
	case typ.IsInteger(), typ.Kind == expr.Numeric && typ.Scaling == expr.Fixed && typ.Scale == 0:
		return number
	case typ.Kind == expr.Double && number.Op() == expr.Cast: // As from date_part.
		return asWhole(number.Args()[0])
	default:
		return nil
	}
}

func hasInterval(operands ...operand) bool {
	return slices.ContainsFunc(operands, func(o operand) bool { return o.interval != nil })
}
