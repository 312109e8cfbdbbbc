package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
)

func (b binder) typeCast(node *pg.TypeCast) operand {
	value, name := b.operand(node.GetArg()), node.GetTypeName()
	if builtinName(name.GetNames()) == "interval" && len(name.GetArrayBounds()) == 0 {
		return operand{interval: b.intervalOf(value, modifiers(name))}
	}
	to := typeOf(name)
	if to.IsTemporal() && len(name.GetTypmods()) > 0 {
		panic(unsupported("a cast to a timestamp with a precision"))
	}
	return typed(b.cast(value, to))
}

func (t *translation) parse(text string, typ expr.Type) *expr.Expr {
	value, err := expr.Parse(text, typ, t.catalog.Zone)
	if err != nil {
		panic(refusef("%v", err))
	}
	return value
}

// cast converts an operand as CAST does.
func (t *translation) cast(value operand, to expr.Type) *expr.Expr {
	switch {
	case value.concrete().IsNullConstant():
		return expr.Null(to)
	case value.untyped:
		return t.parse(value.value.Value(), to)
	default:
		return t.convert(value.value, to)
	}
}

// convert builds a cast from the ones that expr.Cast documents.
func (t *translation) convert(value *expr.Expr, to expr.Type) *expr.Expr {
	from := value.Type()
	switch {
	case from == to:
		return value
	case to == expr.Of(expr.Numeric) && from.IsFloat():
		return expr.Call(expr.Cast, numeric(-1, 0, expr.Quotient), value)
	case to == expr.Of(expr.Numeric) && from.IsNumber():
		return toNumeric(value)
	case from.IsTemporal() && to.IsTemporal():
		return t.convertTime(value, to.Kind)
	case to.IsText() && !from.IsText():
		return expr.Call(expr.Cast, to, toText(value))
	case from.IsText() && to.Kind == expr.Instant:
		panic(unsupported("a cast from text to timestamp with time zone, other than of a literal,"))
	case from.IsText(), from.IsNumber() && to.IsNumber(),
		from.Kind == expr.Boolean && to.Kind == expr.Integer, from.Kind == expr.Integer && to.Kind == expr.Boolean:
		return expr.Call(expr.Cast, to, value)
	default:
		panic(refusef("cannot cast type %s to %s", from.Kind, to.Kind))
	}
}

func toText(value *expr.Expr) *expr.Expr {
	from, args := value.Type(), value.Args()
	digits, bounded := 0, false
	if value.Op() == expr.Cast {
		digits, bounded = args[0].Type().AsNumeric().WholeDigits()
	}
	switch {
	case from.Kind == expr.Double && bounded && digits <= 15 && args[0].Type().Scale == 0: // As from date_part.
		return toText(args[0])
	case from.IsFloat() || from.Kind == expr.Instant:
		panic(unsupported("a cast from " + string(from.Kind) + " to text"))
	case from.Scaling != expr.Fixed:
		return branchesToText(value)
	default:
		return expr.Call(expr.Cast, expr.Of(expr.Text), value)
	}
}

// branchesToText prints a choice between numerics of different scales, each at its own.
func branchesToText(value *expr.Expr) *expr.Expr {
	args := slices.Clone(value.Args())
	switch op := value.Op(); {
	case value.IsNullConstant():
		return expr.Null(expr.Of(expr.Text))
	case value.IsValue():
		return expr.String(value.Value())
	case op == expr.Cast && (args[0].Type().IsInteger() || args[0].Type().Kind == expr.Numeric):
		return toText(args[0])
	case op == expr.Case || op == expr.Coalesce:
		for i, arg := range args {
			if arg.Type().Kind == expr.Numeric { // Not a condition.
				args[i] = toText(arg)
			}
		}
		return textCall(op, args...)
	default:
		panic(refusef("a cast to text of a numeric whose scale varies is not supported; round it first"))
	}
}
