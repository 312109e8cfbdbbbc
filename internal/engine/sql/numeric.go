package sql

import (
	"fmt"

	"coal.dev/coal/internal/expr"
)

// numericArithmetic computes exactly, in whatever type that takes.
func (r *renderer) numericArithmetic(e *expr.Expr) value {
	switch e.Op() {
	case expr.Round, expr.Trunc, expr.Floor, expr.Ceil:
		return r.rounding(e)
	case expr.Add, expr.Subtract:
		return r.sum(e.Op(), r.numerics(e.Args()))
	case expr.Multiply:
		return r.product(r.numerics(e.Args()))
	case expr.Divide:
		return quotient(r.numerics(e.Args()))
	case expr.Modulo:
		return r.remainder(r.numerics(e.Args()))
	case expr.Negate:
		arg := r.numeric(e.Args()[0])
		return value{sql: "(- " + arg.sql + ")", typ: arg.typ}
	case expr.Abs:
		arg := r.numeric(e.Args()[0])
		if isQuotient(arg.typ) {
			return value{sql: call("coal_quotient_abs", arg.sql), typ: arg.typ}
		}
		return value{sql: call("abs", arg.sql), typ: arg.typ}
	default:
		return value{sql: r.refuse("%s of a numeric", e.Op()), typ: e.Type()}
	}
}

func (r *renderer) numeric(e *expr.Expr) value { return r.convert(r.value(e), e.Type().AsNumeric()) }

func (r *renderer) numerics(args []*expr.Expr) []value { return each(args, r.numeric) }

func (r *renderer) sum(op expr.Op, args []value) value {
	typ := commonDecimal(args...)
	if isQuotient(typ) {
		return value{sql: infix(string(op), r.convertAll(args, typ)...), typ: typ}
	}
	typ = decimal(wholeDigits(typ)+1, typ.Scale)
	return value{sql: cast(infix(string(op), r.convertAll(args, typ)...), r.typeName(typ)), typ: typ}
}

func (r *renderer) product(args []value) value {
	a, b := args[0], args[1]
	if isQuotient(a.typ) || isQuotient(b.typ) {
		return value{sql: call("coal_multiply", parts(a), parts(b)), typ: quotientType}
	}
	typ := decimal(wholeDigits(a.typ)+wholeDigits(b.typ), a.typ.Scale+b.typ.Scale)
	if width(typ) > narrowDigits && width(a.typ) <= narrowDigits && width(b.typ) <= narrowDigits {
		a = r.convert(a, decimal(maxDigits, a.typ.Scale))
	}
	return value{sql: cast(a.sql+" * "+b.sql, r.typeName(typ)), typ: typ}
}

func quotient(args []value) value {
	// PostgreSQL gives a quotient no fewer places than its operands show. Only a Fixed one shows them all.
	places := 0
	for _, arg := range args {
		if arg.typ.Scaling == expr.Fixed {
			places = max(places, arg.typ.Scale)
		}
	}
	return value{sql: call("coal_divide", parts(args[0]), parts(args[1]), fmt.Sprint(places)), typ: quotientType}
}

func parts(v value) string {
	return call("coal_parts", cast(v.sql, "VARCHAR"), fmt.Sprint(placesHeld(v.typ)))
}

func placesHeld(t expr.Type) int {
	if isQuotient(t) {
		return quotientPlaces
	}
	return t.Scale
}

// remainder gives both operands one type: on two that no DECIMAL holds together DuckDB would use doubles.
func (r *renderer) remainder(args []value) value {
	typ := commonDecimal(args...)
	if isQuotient(typ) {
		typ = decimal(maxDigits, expr.QuotientScale)
	}
	return value{sql: cast(infix("%", r.convertAll(args, typ)...), r.typeName(typ)), typ: typ}
}

func (r *renderer) rounding(e *expr.Expr) value {
	places := 0
	if len(e.Args()) > 1 {
		places = int(max(min(e.Args()[1].Int64(), quotientPlaces), -maxDigits-1))
	}
	arg := r.toBeRounded(e.Args()[0])
	switch {
	case places >= placesHeld(arg.typ):
		return arg
	case isQuotient(arg.typ):
		return r.roundQuotient(e.Op(), arg, places)
	}
	args := []string{r.convert(arg, decimal(wholeDigits(arg.typ)+1, arg.typ.Scale)).sql}
	if e.Op() == expr.Round || e.Op() == expr.Trunc {
		args = append(args, fmt.Sprint(places))
	}
	typ := decimal(wholeDigits(arg.typ)+1, max(places, 0))
	return value{sql: cast(call(string(e.Op()), args...), r.typeName(typ)), typ: typ}
}

// toBeRounded lets round(x::numeric, 2) see all the digits of a text, which no fixed scale would hold.
func (r *renderer) toBeRounded(e *expr.Expr) value {
	if e.Op() == expr.Cast && !e.Type().Declared && e.Args()[0].Type().IsText() {
		return r.convert(r.value(e.Args()[0]), quotientType)
	}
	return r.numeric(e)
}

func (r *renderer) roundQuotient(op expr.Op, q value, places int) value {
	typ := decimal(maxDigits, max(places, 0))
	switch {
	case op == expr.Floor:
		q.sql = macro("coal_quotient_floor", q)
	case op == expr.Ceil:
		q.sql = "(- " + macro("coal_quotient_floor", value{sql: "(- " + q.sql + ")"}) + ")"
	case op == expr.Trunc || places < 0:
		q.sql = call("coal_quotient_trunc", q.sql, fmt.Sprint(typ.Scale))
	}
	rounded := cast(call("coal_quotient_text", q.sql), r.typeName(typ))
	if places < 0 {
		rounded = call(string(op), rounded, fmt.Sprint(places))
	}
	return value{sql: rounded, typ: typ}
}
