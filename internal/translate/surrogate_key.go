package translate

import (
	"fmt"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

func (a *activity) surrogateKey() stream {
	spec := a.SurrogateKey
	a.needs("columns, as and lookup", len(spec.Columns) > 0 && spec.As != "" && spec.Lookup != "")
	checkTableName(spec.Lookup)
	key := a.naturalKey(a.scope(a.in.relation).named(spec.Columns).columns)
	op := flow.NewSurrogateKey(a.in.op, spec.Lookup, literalText(spec.Origin).Value(), key)
	s := a.in
	s.op = op
	return s.setting(column{name: spec.As, value: op.Schema().Ref(op.Generated())})
}

// naturalKey writes a key as lookups store it, so this text must never change. The parts are joined by |, and a NULL
// among them is \N. If all are NULL, so is the key.
func (t *translation) naturalKey(columns []column) *expr.Expr {
	var parts, nulls []*expr.Expr
	for _, c := range columns {
		part := within(fmt.Sprintf("column %q", c.name), func() *expr.Expr { return t.keyPart(c.value) })
		if len(columns) == 1 {
			return part
		}
		parts = append(parts, textCall(expr.Coalesce, part, expr.String(`\N`)), expr.String("|"))
		nulls = append(nulls, isNull(c.value))
	}
	return t.either(expr.AllOf(nulls...), expr.Null(expr.Of(expr.Text)), joinTexts(parts[:len(parts)-1]))
}

// keyPart gives equal values one text, whatever their types within a family, and whatever the design's time zone.
func (t *translation) keyPart(value *expr.Expr) *expr.Expr {
	switch typ := value.Type(); {
	case typ.IsText():
		escaped := textCall(expr.Replace, t.text(typed(value)), expr.String(`\`), expr.String(`\\`))
		return textCall(expr.Replace, escaped, expr.String("|"), expr.String(`\|`))
	case typ.IsFloat() || typ.Scaling == expr.Quotient:
		panic(refusef("a float or a quotient is not exact enough for a natural key; cast it to numeric(p,s) first"))
	case typ.Kind == expr.Numeric && typ.Scaling != expr.Fixed:
		return t.keyPart(t.atFullScale(value))
	case typ.Kind == expr.Numeric && typ.Scale > 0:
		return textCall(expr.TrimRight, textCall(expr.TrimRight, toText(value), expr.String("0")), expr.String("."))
	case typ.Kind == expr.Instant:
		return t.keyPart(toLocal(utc, value))
	case typ.Kind == expr.Timestamp:
		day := t.convertTime(value, expr.Date)
		return t.either(t.is(value, expr.Equal, day), toText(day), toText(value))
	default:
		return toText(value)
	}
}

// atFullScale gives a numeric whose scale varies the greatest that every engine holds, and fails rather than round.
func (t *translation) atFullScale(value *expr.Expr) *expr.Expr {
	scale := value.Type().Scale
	fixed := expr.Call(expr.Round, rounded(value.Type(), scale), value, expr.Int(int64(scale)))
	if value.Type().Scaling == expr.Bounded {
		return fixed
	}
	message := expr.String(fmt.Sprintf("a natural key has more than %d digits after its point", scale))
	return t.require(t.is(fixed, expr.Equal, value), fixed, message)
}
