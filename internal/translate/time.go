package translate

import (
	"time"

	"coal.dev/coal/internal/expr"
)

// convertTime converts between dates, timestamps and instants, in the design's time zone.
func (t *translation) convertTime(value *expr.Expr, to expr.Kind) *expr.Expr {
	switch from := value.Type().Kind; {
	case from == to:
		return value
	case to == expr.Instant && value.IsValue():
		return t.parse(value.Value(), expr.Of(to))
	case to == expr.Instant:
		return fromLocal(t.zone(), t.convertTime(value, expr.Timestamp))
	case from == expr.Instant:
		return t.convertTime(toLocal(t.zone(), value), to)
	default:
		return expr.Call(expr.Cast, expr.Of(to), value)
	}
}

const utc = "UTC"

func (t *translation) zone() string { return t.catalog.Zone.String() }

func toLocal(zone string, instant *expr.Expr) *expr.Expr {
	return expr.Call(expr.ToLocal, expr.Of(expr.Timestamp), expr.String(zone), instant)
}

func fromLocal(zone string, local *expr.Expr) *expr.Expr {
	return expr.Call(expr.FromLocal, expr.Of(expr.Instant), expr.String(zone), local)
}

// asDateIfMidnight spares a cast of the date that a constant is compared with, so that its bounds can be matched.
func asDateIfMidnight(value, other *expr.Expr) *expr.Expr {
	if value.IsValue() && value.Type().Kind == expr.Timestamp && other.Type().Kind == expr.Date &&
		value.Time().Equal(value.Time().Truncate(24*time.Hour)) {
		return expr.Time(expr.Date, value.Time())
	}
	return value
}

// timeArithmetic adds to or subtracts from a date or time. It returns nil for any other operation.
func (t *translation) timeArithmetic(op expr.Op, left, right operand) *expr.Expr {
	isTime := func(o operand) bool { return o.interval == nil && o.typ().IsTemporal() }
	if op == expr.Add && isTime(right) {
		left, right = right, left
	}
	if op != expr.Add && op != expr.Subtract || !isTime(left) {
		return nil
	}
	if right.untyped && op == expr.Add && left.typ().Kind != expr.Date {
		right = operand{interval: t.intervalOf(right, nil)}
	}
	if right.interval != nil && op == expr.Subtract {
		return t.addInterval(left.value, t.negated(right.interval))
	}
	if right.interval != nil {
		return t.addInterval(left.value, right.interval)
	}
	if left.typ().Kind != expr.Date {
		return nil
	}
	if op == expr.Subtract && (right.untyped || right.typ().Kind == expr.Date) {
		return expr.Call(expr.DaysBetween, expr.Of(expr.Integer), left.value, t.cast(right, left.typ()))
	}
	if right.untyped || t.fit([]operand{right}, signature{expr.Integer}) == nil {
		return nil
	}
	days := t.convert(right.value, expr.Of(expr.Integer))
	if op == expr.Subtract {
		days = t.signed(expr.Negate, days)
	}
	return expr.Call(expr.AddDays, left.typ(), left.value, days)
}
