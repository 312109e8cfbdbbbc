package translate

import "coal.dev/coal/internal/expr"

// The degrees of freedom that an estimate loses.
const (
	population = 0
	sample     = 1
)

// variance is made of a count, a sum and a sum of squares, so that it rolls up. Floats are taken as decimals, in which
// the difference of the two large terms loses nothing.
func (c aggregateCall) variance(lost int64) *expr.Expr {
	if !c.arg.Type().IsNumber() {
		return nil
	}
	if c.distinct {
		panic(unsupported("DISTINCT in a variance or standard deviation"))
	}
	repeatable("a variance or standard deviation", c.arg)
	values, squares := c, c
	if c.arg.Type().IsFloat() {
		values.arg = c.as(expr.Numeric, c.as(expr.Double, c.arg))
	}
	squares.arg = c.product(toNumeric(values.arg), toNumeric(values.arg))
	count, sum := toNumeric(c.count()), toNumeric(values.sum())
	freedom := c.minus(count, expr.Int(lost))
	excess := c.minus(c.product(count, squares.sum()), c.product(sum, sum))
	if excess.Type().Scaling == expr.Quotient { // Its terms are rounded.
		excess = c.either(c.is(excess, expr.Less, expr.Int(0)), expr.Int(0), excess)
	}
	result := c.quotient(excess, c.product(count, freedom))
	if c.arg.Type().IsFloat() {
		result = c.as(expr.Double, result)
	}
	return expr.Call(expr.Case, result.Type(), c.is(freedom, expr.Greater, expr.Int(0)), result, expr.Null(result.Type()))
}

func (c aggregateCall) deviation(lost int64) *expr.Expr {
	variance := c.variance(lost)
	if variance == nil {
		return nil
	}
	return c.function("sqrt", []operand{typed(variance)})
}
