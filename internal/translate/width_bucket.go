package translate

import (
	"math"
	"slices"

	"coal.dev/coal/internal/expr"
)

// widthBucket numbers equal buckets between two bounds from 1, with one more bucket outside each bound.
func widthBucket(t *translation, args []operand) *expr.Expr {
	values := t.fit(args, signature{expr.Numeric, expr.Numeric, expr.Numeric, expr.Integer})
	inDoubles := values == nil || !slices.ContainsFunc(args, isNumeric)
	if inDoubles {
		values = t.fit(args, signature{expr.Double, expr.Double, expr.Double, expr.Integer})
	}
	if values == nil {
		return nil
	}
	repeatable("width_bucket", values...)
	value, first, last, count := values[0], values[1], values[2], values[3]
	zero, one := expr.Int(0), expr.Int(1)
	place := t.plus(t.quotient(t.product(count, t.minus(value, first)), t.minus(last, first)), one)
	inside := t.as(expr.Integer, t.function("floor", []operand{typed(place)}))
	bucket := func(before, beyond expr.Op) *expr.Expr {
		return t.either(t.is(value, before, first), zero, t.either(t.is(value, beyond, last), t.plus(count, one), inside))
	}
	result := t.either(t.is(first, expr.Less, last),
		bucket(expr.Less, expr.GreaterOrEqual), bucket(expr.Greater, expr.LessOrEqual))
	valid := expr.AllOf(t.is(count, expr.Greater, zero), t.is(first, expr.NotEqual, last))
	if inDoubles { // NaN is above every number, and so is its negation.
		finite := func(x *expr.Expr) *expr.Expr { return t.is(x, expr.LessOrEqual, t.double(math.MaxFloat64)) }
		valid = expr.AllOf(valid, finite(t.signed(expr.Abs, first)), finite(t.signed(expr.Abs, last)),
			expr.AnyOf(finite(value), finite(t.signed(expr.Negate, value))))
	}
	complaint := expr.String("width_bucket needs a count above zero, finite bounds that differ, and no NaN")
	return t.unlessNull(t.require(valid, result, complaint), values...)
}
