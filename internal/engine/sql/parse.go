package sql

import (
	"fmt"

	"coal.dev/coal/internal/expr"
)

// fromText casts text to another type, and fails showing the text if it is not of that type.
func (r *renderer) fromText(v value, to expr.Type) string {
	checked := func(parse func(text string) string) string {
		return once([]value{v}, func(text ...string) string {
			return orElse(text[0], "NULL", parse(text[0]), call("error", invalid(text[0], to)))
		})
	}
	switch to.Kind {
	case expr.Numeric:
		return r.fromDigits(checked(func(text string) string { return call("coal_plain", text) }), to)
	case expr.Date:
		return checked(func(text string) string { return call("coal_parse_date", text, "true") })
	case expr.Instant:
		return r.refuse("a cast from text to %s", to)
	default:
		return checked(func(text string) string { return r.parse(text, to, "") })
	}
}

func orElse(text, ifNull, parsed, ifInvalid string) string {
	return "CASE WHEN " + text + " IS NULL THEN " + ifNull + " ELSE " + call("coalesce", parsed, ifInvalid) + " END"
}

func invalid(text string, typ expr.Type) string {
	return call("coal_invalid", text, Literal(typ.String()))
}

// parse reads text as a type, and gives NULL where that would take rounding or cutting, or cannot be done.
func (r *renderer) parse(text string, typ expr.Type, zone string) string {
	switch {
	case typ.IsText():
		if typ.Length > 0 {
			text = call("coal_parse_varchar", text, fmt.Sprint(typ.Length))
		}
		if typ.Kind == expr.Char {
			text = call("rtrim", text, "' '")
		}
		return text
	case typ.IsInteger():
		return tryCast(call("coal_parse_integer", text), r.typeName(typ))
	case typ.IsFloat():
		return call("coal_parse_float", text, tryCast(text, r.typeName(typ)))
	case isQuotient(typ):
		return r.fromDigits(call("coal_plain", text), typ)
	case typ.Kind == expr.Numeric:
		return tryCast(call("coal_parse_decimal", text, fmt.Sprint(typ.Scale)), r.typeName(typ))
	case typ.Kind == expr.Boolean:
		return call("coal_parse_boolean", text)
	case typ.Kind == expr.Date:
		return call("coal_parse_date", text, "false")
	case typ.Kind == expr.Timestamp:
		return call("coal_parse_timestamp", text)
	default:
		return call("coal_parse_instant", text, Literal(zone))
	}
}
