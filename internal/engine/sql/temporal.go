package sql

import "coal.dev/coal/internal/expr"

func (r *renderer) temporal(e *expr.Expr) string {
	args := r.values(e.Args())
	switch e.Op() {
	case expr.AddDays:
		return infix("+", args[0], r.convert(args[1], expr.Of(expr.Integer)))
	case expr.DaysBetween:
		return cast(macro("coal_finite", args[0])+" - "+macro("coal_finite", args[1]), r.typeName(e.Type()))
	case expr.MicrosecondsBetween:
		return "(" + call("epoch_us", macro("coal_finite", args[0])) + " - " +
			call("epoch_us", macro("coal_finite", args[1])) + ")"
	case expr.AddInterval:
		months, microseconds := call("to_months", cast(args[1].sql, "INTEGER")), call("to_microseconds", args[2].sql)
		sum := "(" + args[0].sql + " + " + months + " + " + microseconds + ")"
		if e.Fallible() {
			return macro("coal_in_calendar", value{sql: sum})
		}
		return sum
	case expr.Extract:
		return r.convert(r.extract(e.Args()[0].Value(), args[1]), e.Type()).sql
	case expr.Truncate:
		return call("date_trunc", sqlOf(args)...)
	case expr.ToLocal:
		return call("timezone", args[0].sql, call("timezone", "'UTC'", args[1].sql))
	case expr.FromLocal:
		return call("timezone", "'UTC'", call("timezone", sqlOf(args)...))
	default:
		return macro("coal_make_date", args...)
	}
}

func (r *renderer) extract(field string, moment value) value {
	whole := func(sql string) value { return value{sql: sql, typ: expr.Of(expr.BigInt)} }
	seconds := func(microseconds string) value {
		return value{sql: cast(cast(microseconds, "DECIMAL(19,0)")+" * 0.000001", "DECIMAL(19,6)"), typ: decimal(13, 6)}
	}
	switch field {
	case "year", "isoyear":
		return whole(macro("coal_year", value{sql: call(field, macro("coal_finite", moment)), simple: moment.simple}))
	case "quarter", "month", "week", "day", "dow", "isodow", "doy", "hour", "minute":
		return whole(call("date_part", Literal(field), moment.sql))
	case "second":
		return seconds(call("date_part", "'microseconds'", moment.sql))
	case "epoch":
		return seconds(call("epoch_us", macro("coal_finite", moment)))
	default:
		return whole(r.refuse("extract(%s ...)", field))
	}
}
