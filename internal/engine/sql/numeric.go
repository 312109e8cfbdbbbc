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
		return r.product(r.numerics(e.Args()), e.Type())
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

func (r *renderer) product(args []value, result expr.Type) value {
	a, b := args[0], args[1]
	if isQuotient(a.typ) || isQuotient(b.typ) || isQuotient(result) {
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
	return r.roundDecimal(e.Op(), arg, places)
}

func (r *renderer) roundDecimal(op expr.Op, v value, places int) value {
	// DuckDB rounds every value, even NULL, to 0 if the type has no digit in the place that is kept.
	roomy := decimal(max(wholeDigits(v.typ), -places)+1, v.typ.Scale)
	if places < 0 && wholeDigits(roomy) <= -places {
		r.refuse("rounding to %d digits, which takes a numeric of more than %d", places, maxDigits)
	}
	args := []string{r.convert(v, roomy).sql}
	if op == expr.Round || op == expr.Trunc {
		args = append(args, fmt.Sprint(places))
	}
	typ := decimal(max(wholeDigits(v.typ), -places)+1, max(places, 0))
	return value{sql: cast(call(string(op), args...), r.typeName(typ)), typ: typ}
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
	kept := typ.Scale
	switch {
	case op == expr.Floor:
		q.sql = macro("coal_quotient_floor", q)
	case op == expr.Ceil:
		q.sql = "(- " + macro("coal_quotient_floor", value{sql: "(- " + q.sql + ")"}) + ")"
	case op == expr.Round && places >= 0:
		kept++ // The cast rounds by this digit.
	}
	rounded := value{sql: cast(call("coal_quotient_cut", q.sql, fmt.Sprint(kept)), r.typeName(typ)), typ: typ}
	if places < 0 {
		return r.roundDecimal(op, rounded, places)
	}
	return rounded
}
