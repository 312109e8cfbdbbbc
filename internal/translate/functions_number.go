package translate

import (
	"math"
	"slices"

	"coal.dev/coal/internal/expr"
)

func numberFunctions() map[string]function {
	power := firstOf(ofNumerics(2, numericPower), ofDoubles(expr.Power, 2))
	log10 := firstOf(ofNumerics(1, numericLog10), ofDoubles(expr.Log10, 1))
	ceil := firstOf(toWhole(expr.Ceil), ofDoubles(expr.Ceil, 1))
	return map[string]function{
		"abs":   abs,
		"sign":  sign,
		"round": firstOf(toDigits(expr.Round), ofDoubles(expr.Round, 1)),
		"trunc": firstOf(toDigits(expr.Trunc), ofDoubles(expr.Trunc, 1)),
		"floor": firstOf(toWhole(expr.Floor), ofDoubles(expr.Floor, 1)),
		"ceil":  ceil, "ceiling": ceil,
		"mod":  mod,
		"sqrt": firstOf(ofNumerics(1, byDouble(expr.Sqrt)), ofDoubles(expr.Sqrt, 1)),
		"ln":   firstOf(ofNumerics(1, numericLn), ofDoubles(expr.Ln, 1)),
		"exp":  firstOf(ofNumerics(1, byDouble(expr.Exp)), ofDoubles(expr.Exp, 1)),
		"log":  firstOf(log10, logToBase), "log10": log10,
		"sin": ofDoubles(expr.Sin, 1), "cos": ofDoubles(expr.Cos, 1), "tan": ofDoubles(expr.Tan, 1),
		"asin": ofDoubles(expr.Asin, 1), "acos": ofDoubles(expr.Acos, 1), "atan2": ofDoubles(expr.Atan2, 2),
		"atan":    withConstant(expr.Atan2, 1),
		"radians": withConstant(expr.Multiply, math.Pi/180), "degrees": withConstant(expr.Divide, math.Pi/180),
		"pi":           pi,
		"div":          div,
		"width_bucket": widthBucket,
		"num_nulls":    countWhere(true), "num_nonnulls": countWhere(false),
		"power": power, "pow": power,
		"random": func(t *translation, args []operand) *expr.Expr {
			if len(args) > 0 {
				return nil
			}
			return t.random()
		},
	}
}

func isNumeric(arg operand) bool { return arg.typ().Kind == expr.Numeric }

// ofDoubles is a function of doubles, which PostgreSQL also chooses for integers.
func ofDoubles(op expr.Op, arity int) function {
	return direct(op, expr.Double, slices.Repeat(signature{expr.Double}, arity))
}

// withConstant is a function of one double, which is an Op of that and a constant.
func withConstant(op expr.Op, second float64) function {
	return func(t *translation, args []operand) *expr.Expr {
		return ofDoubles(op, 2)(t, append(slices.Clip(args), typed(t.double(second))))
	}
}

func pi(t *translation, args []operand) *expr.Expr {
	if len(args) > 0 {
		return nil
	}
	return t.double(math.Pi)
}

// div divides exactly, as a quotient could round up to the next whole number.
func div(t *translation, args []operand) *expr.Expr {
	values := t.fit(args, signature{expr.Numeric, expr.Numeric})
	if values == nil {
		return nil
	}
	repeatable("div", values...)
	multiple := t.minus(values[0], t.remainder(values[0], values[1]))
	return t.function("round", []operand{typed(t.quotient(multiple, values[1]))})
}

// countWhere counts the arguments that are NULL, or those that are not.
func countWhere(null bool) function {
	return func(t *translation, args []operand) *expr.Expr {
		if len(args) == 0 {
			return nil
		}
		count := expr.Int(0)
		for _, arg := range args {
			count = t.plus(count, t.as(expr.Integer, negateIf(!null, expr.Test(expr.IsNull, arg.concrete()))))
		}
		return count
	}
}

func abs(t *translation, args []operand) *expr.Expr {
	if len(args) != 1 || !args[0].typ().IsNumber() {
		return nil
	}
	return t.signed(expr.Abs, args[0].value)
}

// sign gives a numeric for a numeric, and a double for any other number.
func sign(t *translation, args []operand) *expr.Expr {
	if len(args) != 1 || !args[0].typ().IsNumber() {
		return nil
	}
	value, typ := once(args[0], "sign").value, numeric(1, 0, expr.Fixed)
	if !isNumeric(args[0]) {
		typ = expr.Of(expr.Double)
		value = t.convert(value, typ)
	}
	negative := func(e *expr.Expr) *expr.Expr { return t.compare(expr.Less, typed(e), typed(expr.Int(0))) }
	result := func(sign int64) *expr.Expr { return expr.Call(expr.Cast, typ, expr.Int(sign)) }
	return expr.Call(expr.Case, typ,
		expr.Test(expr.IsNull, value), expr.Null(typ),
		negative(value), result(-1),
		negative(t.signed(expr.Negate, value)), result(1), // Not value > 0, which is true of NaN.
		result(0))
}

func mod(t *translation, args []operand) *expr.Expr {
	if len(args) != 2 {
		return nil
	}
	return t.arithmetic(expr.Modulo, args[0], args[1])
}

func toWhole(op expr.Op) function {
	return func(_ *translation, args []operand) *expr.Expr {
		if len(args) != 1 || !isNumeric(args[0]) {
			return nil
		}
		return expr.Call(op, rounded(args[0].typ(), 0), args[0].value)
	}
}

func toDigits(op expr.Op) function {
	return func(t *translation, args []operand) *expr.Expr {
		if len(args) == 1 && isNumeric(args[0]) {
			args = []operand{args[0], typed(expr.Int(0))}
		}
		values := t.fit(args, signature{expr.Numeric, expr.Integer})
		if values == nil {
			return nil
		}
		digits := constantArg(values[1], "the digits of "+string(op)).Int64()
		if digits < -maxPrecision || digits > maxPrecision {
			panic(refusef("the digits of %s must be within %d of zero", op, maxPrecision))
		}
		return expr.Call(op, rounded(values[0].Type(), int(digits)), values...)
	}
}
