package translate

import (
	"math"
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

// epoch is where PostgreSQL counts time from, which shows in how it rounds.
var epoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// roundTime keeps some digits of the seconds.
func (t *translation) roundTime(value *expr.Expr, digits int) *expr.Expr {
	if digits >= 6 {
		return value
	}
	repeatable("a cast to a timestamp with a precision", value)
	step := expr.Int(int64(math.Pow10(6 - max(digits, 0))))
	rest := t.remainder(microsecondsBetween(value, expr.Time(value.Type().Kind, epoch)), step)
	return moved(value, expr.Int(0), t.minus(t.product(t.quotient(t.product(rest, expr.Int(2)), step), step), rest))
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
