package sql

import "coal.dev/coal/internal/expr"

func (r *renderer) arithmetic(e *expr.Expr) string {
	switch {
	case e.Type().IsInteger():
		return r.integerArithmetic(e)
	case e.Type().IsFloat():
		return r.floatArithmetic(e)
	default:
		return r.convert(r.numericArithmetic(e), e.Type()).sql
	}
}

func (r *renderer) integerArithmetic(e *expr.Expr) string {
	args := r.convertAll(r.values(e.Args()), e.Type())
	switch e.Op() {
	case expr.Add, expr.Subtract, expr.Multiply, expr.BitAnd, expr.BitOr:
		return infix(string(e.Op()), args...)
	case expr.BitXor:
		return call("xor", sqlOf(args)...)
	case expr.Divide:
		return infix("//", args...)
	case expr.Modulo:
		if !e.Fallible() {
			return infix("%", args...)
		}
		// The least integer % -1 would overflow in its own type.
		return cast(cast(args[0].sql, "HUGEINT")+" % "+args[1].sql, r.typeName(e.Type()))
	case expr.Negate:
		return "(- " + args[0].sql + ")"
	case expr.Abs:
		return call("abs", args[0].sql)
	default:
		return r.refuse("%s of an integer", e.Op())
	}
}

var floatMacros = map[expr.Op]string{
	expr.Add: "coal_float_add", expr.Subtract: "coal_float_subtract",
	expr.Multiply: "coal_float_multiply", expr.Divide: "coal_float_divide",
	expr.Sqrt: "coal_sqrt", expr.Ln: "coal_ln", expr.Ln1p: "coal_ln1p", expr.Exp: "coal_exp", expr.Power: "coal_power",
	expr.Log10: "coal_log10",
}

func (r *renderer) floatArithmetic(e *expr.Expr) string {
	args := r.convertAll(r.values(e.Args()), e.Type())
	if name, found := floatMacros[e.Op()]; found {
		return macro(name, args...)
	}
	switch e.Op() {
	case expr.Negate:
		return "(- " + args[0].sql + ")"
	case expr.Round:
		return call("round_even", args[0].sql, "0")
	case expr.Abs, expr.Trunc, expr.Floor, expr.Ceil, expr.Atan2:
		return call(string(e.Op()), sqlOf(args)...)
	case expr.Sin, expr.Cos, expr.Tan:
		return call(string(e.Op()), macro("coal_within", args[0], value{sql: "1.7976931348623157e308", simple: true}))
	case expr.Asin, expr.Acos:
		return call(string(e.Op()), macro("coal_within", args[0], number(1)))
	default:
		return r.refuse("%s of a float", e.Op())
	}
}
