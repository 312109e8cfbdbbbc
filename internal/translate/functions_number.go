package translate

import (
	"slices"

	"coal.dev/coal/internal/expr"
)

func numberFunctions() map[string]function {
	power := firstOf(ofNumerics(2, numericPower), ofDoubles(expr.Power, 2))
	ceil := firstOf(toWhole(expr.Ceil), ofDoubles(expr.Ceil, 1))
	return map[string]function{
		"abs":   abs,
		"sign":  sign,
		"round": firstOf(toDigits(expr.Round), ofDoubles(expr.Round, 1)),
		"trunc": firstOf(toDigits(expr.Trunc), ofDoubles(expr.Trunc, 1)),
		"floor": firstOf(toWhole(expr.Floor), ofDoubles(expr.Floor, 1)),
		"ceil":  ceil, "ceiling": ceil,
		"mod":   mod,
		"sqrt":  firstOf(ofNumerics(1, byDouble(expr.Sqrt)), ofDoubles(expr.Sqrt, 1)),
		"ln":    firstOf(ofNumerics(1, numericLn), ofDoubles(expr.Ln, 1)),
		"exp":   firstOf(ofNumerics(1, byDouble(expr.Exp)), ofDoubles(expr.Exp, 1)),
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
