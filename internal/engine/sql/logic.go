package sql

import (
	"strings"

	"coal.dev/coal/internal/expr"
)

// DuckDB reorders AND and OR, and lifts common parts out of COALESCE. Only CASE is sure to leave alone what it
// does not reach, so whatever can fail is written as one.

func (r *renderer) logic(e *expr.Expr) string {
	args := e.Args()
	switch e.Op() {
	case expr.And, expr.Or:
		return r.junction(e.Op(), args)
	case expr.Not:
		return "(NOT " + r.value(args[0]).sql + ")"
	case expr.IsNull:
		return "(" + r.value(args[0]).sql + " IS NULL)"
	case expr.In:
		return r.membership(args)
	case expr.Case:
		return r.choice(e)
	case expr.Single:
		return "CASE WHEN " + r.value(args[0]).sql + " > 1 THEN " +
			"error('more than one row returned by a subquery used as an expression')" +
			" ELSE " + r.convert(r.value(args[1]), e.Type()).sql + " END"
	case expr.Fail:
		return cast(call("error", r.value(args[0]).sql), r.typeName(e.Type()))
	case expr.Coalesce:
		return r.coalesce(args, e.Type())
	default:
		return call(string(e.Op()), sqlOf(r.convertAll(r.values(args), e.Type()))...)
	}
}

// condition writes a predicate for a place where NULL is as good as false, and so guards as well.
func (r *renderer) condition(e *expr.Expr) string {
	if e.Op() != expr.And || !e.Fallible() {
		return r.value(e).sql
	}
	conjuncts := each(e.Args(), r.condition)
	text := conjuncts[len(conjuncts)-1]
	for i := len(conjuncts) - 2; i >= 0; i-- {
		text = onlyIf(conjuncts[i], text)
	}
	return text
}

func onlyIf(guard, predicate string) string {
	return "CASE WHEN " + guard + " THEN " + predicate + " ELSE false END"
}

func (r *renderer) junction(op expr.Op, args []*expr.Expr) string {
	operator := strings.ToUpper(string(op))
	if len(args) == 1 {
		return r.value(args[0]).sql
	}
	if expr.AllMovable(args) {
		return infix(operator, r.values(args)...)
	}
	decisive := "false"
	if op == expr.Or {
		decisive = "true"
	}
	first, rest := r.value(args[0]), r.junction(op, args[1:])
	first.simple = args[0].Movable()
	return once([]value{first}, func(v ...string) string {
		return "CASE WHEN " + v[0] + " IS " + decisive + " THEN " + decisive +
			" ELSE " + v[0] + " " + operator + " " + rest + " END"
	})
}

func (r *renderer) membership(args []*expr.Expr) string {
	operands := r.comparable(r.values(args)...)
	// DuckDB turns IN into a join or into several comparisons, which would evaluate the value early or often.
	operands[0].simple = args[0].Movable()
	return once(operands[:1], func(v ...string) string { return "(" + v[0] + " IN (" + list(sqlOf(operands[1:])) + "))" })
}

func (r *renderer) choice(e *expr.Expr) string {
	args := e.Args()
	result := func(arg *expr.Expr) string { return r.convert(r.value(arg), e.Type()).sql }
	var text strings.Builder
	for i := 0; i+1 < len(args); i += 2 {
		text.WriteString(" WHEN " + r.value(args[i]).sql + " THEN " + result(args[i+1]))
	}
	return "CASE" + text.String() + " ELSE " + result(args[len(args)-1]) + " END"
}

func (r *renderer) coalesce(args []*expr.Expr, typ expr.Type) string {
	if expr.AllMovable(args[1:]) {
		return call("coalesce", sqlOf(r.convertAll(r.values(args), typ))...)
	}
	rest := r.coalesce(args[1:], typ)
	return once([]value{r.convert(r.value(args[0]), typ)}, func(v ...string) string {
		return "CASE WHEN " + v[0] + " IS NULL THEN " + rest + " ELSE " + v[0] + " END"
	})
}
