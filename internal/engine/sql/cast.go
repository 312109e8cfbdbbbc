package sql

import (
	"fmt"

	"coal.dev/coal/internal/expr"
)

// convert implements expr.Cast.
func (r *renderer) convert(v value, to expr.Type) value {
	from := v.typ
	switch {
	case from == to:
		return v
	case to.IsText():
		return value{sql: r.toText(v, to), typ: to}
	case from.IsText():
		return value{sql: r.fromText(v, to), typ: to}
	case from.IsNumber() && to.IsNumber() && r.typeName(from) == r.typeName(to):
		return value{v.sql, to, v.simple}
	case from.IsNumber() && to.Kind == expr.Numeric:
		return value{sql: r.toNumeric(v, to), typ: to}
	case from.IsNumber() && to.IsFloat():
		sql := r.toFloat(v, to)
		return value{sql, to, v.simple && from.Kind != expr.Numeric && to.Kind == expr.Double}
	case isQuotient(from) && to.IsInteger():
		return r.convert(r.roundQuotient(expr.Round, v, 0), to)
	case castsAlike(from, to):
		return value{cast(v.sql, r.typeName(to)), to, v.simple}
	default:
		return value{sql: r.refuse("a cast from %s to %s", from, to), typ: to}
	}
}

// castsAlike reports whether DuckDB's own cast is PostgreSQL's.
func castsAlike(from, to expr.Type) bool {
	between := func(a, b expr.Kind) bool { return from.Kind == a && to.Kind == b || from.Kind == b && to.Kind == a }
	return from.IsNumber() && to.IsInteger() || between(expr.Boolean, expr.Integer) || between(expr.Date, expr.Timestamp)
}

func (r *renderer) toNumeric(v value, to expr.Type) string {
	from := v.typ
	switch {
	case from.Kind == expr.Real:
		return r.fromDigits(macro("coal_float_decimal", v, word("%.6g")), to)
	case from.Kind == expr.Double:
		return r.fromDigits(macro("coal_float_decimal", v, word("%.15g")), to)
	case isQuotient(from):
		return r.fromDigits(call("coal_quotient_text", v.sql), to)
	case isQuotient(to):
		return call("coal_quotient", cast(v.sql, "VARCHAR"), fmt.Sprint(from.Scale))
	case from.Scale > to.Scale && !to.Declared:
		return cast(macro("coal_exact", v, number(to.Scale)), r.typeName(to))
	default:
		return cast(v.sql, r.typeName(to))
	}
}

// fromDigits converts the text of a number without an exponent. Only a Declared type may round it.
func (r *renderer) fromDigits(digits string, to expr.Type) string {
	switch {
	case isQuotient(to):
		return call("coal_quotient_of_text", digits)
	case to.Declared:
		return cast(digits, r.typeName(to))
	default:
		return cast(macro("coal_exact_text", value{sql: digits}, number(to.Scale)), r.typeName(to))
	}
}

func (r *renderer) toFloat(v value, to expr.Type) string {
	const exactInDouble = 15
	switch {
	case v.typ.Kind == expr.Double:
		return macro("coal_real", v)
	case isQuotient(v.typ):
		return cast(call("coal_quotient_text", v.sql), r.typeName(to))
	case v.typ.Kind == expr.Numeric && (to.Kind == expr.Real || width(v.typ) > exactInDouble):
		return cast(cast(v.sql, "VARCHAR"), r.typeName(to)) // The direct cast rounds twice.
	default:
		return cast(v.sql, r.typeName(to))
	}
}

func (r *renderer) toText(v value, to expr.Type) string {
	text, from := v.sql, v.typ
	switch {
	case from.Kind == expr.Boolean:
		text = cast(text, "VARCHAR")
	case from.Kind == expr.Instant, from.Kind == expr.Numeric && from.Scaling != expr.Fixed:
		return r.refuse("a cast from %s to %s, whose spelling it cannot know", from, to)
	case !from.IsText():
		text = r.print(v)
	}
	if to.Length > 0 {
		text = call("left", text, fmt.Sprint(to.Length))
	}
	if to.Kind == expr.Char {
		text = call("rtrim", text, "' '")
	}
	return text
}

// print writes a value as PostgreSQL's COPY does, with an Instant in UTC. A numeric that is not Fixed has no
// zeros at its end.
func (r *renderer) print(v value) string {
	switch typ := v.typ; {
	case typ.Kind == expr.Char && typ.Length > 0:
		return call("rpad", v.sql, fmt.Sprint(typ.Length), "' '")
	case typ.IsText():
		return v.sql
	case typ.Kind == expr.Boolean:
		return cast(v.sql, "VARCHAR") + "[1]"
	case typ.Kind == expr.Real:
		return macro("coal_float_text", v, number(1e6))
	case typ.Kind == expr.Double:
		return macro("coal_float_text", v, number(1e15))
	case typ.Kind == expr.Instant:
		return macro("coal_time_text", v, word("+00"))
	case typ.IsTemporal():
		return macro("coal_time_text", v, word(""))
	case isQuotient(typ):
		return call("coal_quotient_text", v.sql)
	default:
		return printExact(v)
	}
}

func printExact(v value) string {
	text := cast(v.sql, "VARCHAR")
	if v.typ.Scale == 0 {
		return text
	}
	if wholeDigits(v.typ) == 0 { // DuckDB would write .5.
		text = call("replace", text, "'.'", "'0.'")
	}
	if v.typ.Scaling == expr.Unconstrained { // Its scale is only nominal.
		text = call("coal_trim", text)
	}
	return text
}
