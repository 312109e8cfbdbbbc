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
	return typed(b.castWithPrecision(value, typeOf(name), name))
}

// castWithPrecision is cast, with the rounding of a timestamp(p), which no expr.Type holds.
func (t *translation) castWithPrecision(value operand, to expr.Type, name *pg.TypeName) *expr.Expr {
	if precision := modifiers(name); to.IsTemporal() && len(precision) > 0 {
		return t.roundTime(t.cast(value, to), precision[0])
	}
	return t.cast(value, to)
}

// castFunctions are casts that are written as calls, such as date(x).
func castFunctions() map[string]function {
	all := map[string]function{}
	for _, name := range []string{"date", "text", "bool", "int2", "int4", "int8", "float4", "float8"} {
		all[name] = func(t *translation, args []operand) *expr.Expr {
			if len(args) != 1 {
				return nil
			}
			return t.cast(args[0], expr.Of(kinds[name]))
		}
	}
	return all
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
	case to.IsText() && from.Kind == expr.Instant:
		return expr.Call(expr.Cast, to, t.instantToText(value))
	case to.IsText() && !from.IsText():
		return expr.Call(expr.Cast, to, toText(value))
	case from.IsText() && to.Kind == expr.Instant:
		return t.textToInstant(t.text(typed(value)))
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
	case from.IsFloat():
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
