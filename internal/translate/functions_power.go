package translate

import (
	"math"
	"slices"
	"strconv"

	"coal.dev/coal/internal/expr"
)

// Roots, powers and logarithms of numerics are computed in doubles, and cut to the 15 digits that a double is sure
// of. So a result that has no more digits than that, such as sqrt(2.25), is exact.

type numericFunction func(t *translation, values []*expr.Expr) *expr.Expr

// ofNumerics is the overload that PostgreSQL chooses where there is a numeric and no float.
func ofNumerics(arity int, build numericFunction) function {
	return func(t *translation, args []operand) *expr.Expr {
		values := t.fit(args, slices.Repeat(signature{expr.Numeric}, arity))
		if values == nil || !slices.ContainsFunc(args, isNumeric) {
			return nil
		}
		return t.convert(build(t, values), expr.Of(expr.Numeric))
	}
}

func (t *translation) inDoubles(op expr.Op, values ...*expr.Expr) *expr.Expr {
	args := make([]*expr.Expr, len(values))
	for i, value := range values {
		args[i] = t.convert(value, expr.Of(expr.Double))
	}
	return expr.Call(op, expr.Of(expr.Double), args...)
}

func byDouble(op expr.Op) numericFunction {
	return func(t *translation, values []*expr.Expr) *expr.Expr { return t.inDoubles(op, values...) }
}

// nearOne tests for a number whose double would lose the digits that its logarithm depends on. It also gives the
// logarithm of such a number.
func (t *translation) nearOne(value *expr.Expr) (test, logarithm *expr.Expr) {
	excess := t.arithmetic(expr.Subtract, once(typed(value), "a power or logarithm"), typed(expr.Int(1)))
	tenth := t.parse("0.1", expr.Of(expr.Numeric))
	return t.compare(expr.Less, typed(t.signed(expr.Abs, excess)), typed(tenth)), t.inDoubles(expr.Ln1p, excess)
}

func numericLn(t *translation, values []*expr.Expr) *expr.Expr {
	near, logarithm := t.nearOne(values[0])
	return expr.Call(expr.Case, logarithm.Type(), near, logarithm, t.inDoubles(expr.Ln, values[0]))
}

func numericLog10(t *translation, values []*expr.Expr) *expr.Expr {
	near, logarithm := t.nearOne(values[0])
	return t.either(near, t.quotient(logarithm, t.double(math.Ln10)), t.inDoubles(expr.Log10, values[0]))
}

// logToBase has no overload for doubles, so it takes integers as numerics.
func logToBase(t *translation, args []operand) *expr.Expr {
	values := t.fit(args, signature{expr.Numeric, expr.Numeric})
	if values == nil {
		return nil
	}
	return t.unlessNull(t.as(expr.Numeric, t.quotient(numericLn(t, values[1:]), numericLn(t, values[:1]))), values...)
}

// maxExactPower bounds the exponents that are multiplied out.
const maxExactPower = 4

func numericPower(t *translation, values []*expr.Expr) *expr.Expr {
	base, exponent := values[0], values[1]
	near, logarithm := t.nearOne(base)
	if times, err := strconv.Atoi(exponent.Value()); exponent.IsValue() && err == nil &&
		times > 1 && times <= maxExactPower {
		product := base
		for range times - 1 {
			product = expr.Call(expr.Multiply, numeric(-1, 0, expr.Quotient), product, base)
		}
		return product
	}
	compounded := t.inDoubles(expr.Exp, t.inDoubles(expr.Multiply, exponent, logarithm))
	return expr.Call(expr.Case, compounded.Type(), near, compounded, t.inDoubles(expr.Power, base, exponent))
}
