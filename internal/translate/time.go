package translate

import (
	"regexp"
	"strconv"
	"strings"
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
		right = operand{interval: intervalOf(right, nil)}
	}
	if right.interval != nil {
		return t.addInterval(left.value, right.interval.times(map[expr.Op]int64{expr.Add: 1, expr.Subtract: -1}[op]))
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

// interval keeps months and days apart from the clock, as their length depends on where they are added.
type interval struct{ months, days, microseconds int64 }

func (i interval) times(factor int64) interval {
	return interval{i.months * factor, i.days * factor, i.microseconds * factor}
}

const microsecondsInDay = 24 * 60 * 60 * 1_000_000

func (t *translation) addInterval(value *expr.Expr, by interval) *expr.Expr {
	add := func(value *expr.Expr, months, microseconds int64) *expr.Expr {
		if months == 0 && microseconds == 0 {
			return value
		}
		return expr.Call(expr.AddInterval, value.Type(), value, expr.Int(months), expr.Int(microseconds))
	}
	if value.Type().Kind != expr.Instant {
		return add(t.convertTime(value, expr.Timestamp), by.months, by.days*microsecondsInDay+by.microseconds)
	}
	// PostgreSQL goes to the local clock and back for the months, and again for the days.
	for _, step := range []interval{{months: by.months}, {days: by.days}} {
		if step != (interval{}) {
			value = t.convertTime(t.addInterval(t.convertTime(value, expr.Timestamp), step), expr.Instant)
		}
	}
	return add(value, 0, by.microseconds)
}

var (
	intervalPart  = regexp.MustCompile(`^\s*([+-]?\d{1,6})\s*([a-z]+)\s*`)
	intervalUnits = map[string]interval{
		"year": {months: 12}, "month": {months: 1}, "mon": {months: 1}, "week": {days: 7}, "day": {days: 1},
		"hour": {microseconds: 3600e6}, "minute": {microseconds: 60e6}, "min": {microseconds: 60e6},
		"second": {microseconds: 1e6}, "sec": {microseconds: 1e6},
	}
	// intervalFields names the parser's masks for the unit in interval '3' month.
	intervalFields = map[int]string{
		1 << 2: "year", 1 << 1: "month", 1 << 3: "day", 1 << 10: "hour", 1 << 11: "minute", 1 << 12: "second",
	}
)

func intervalOf(value operand, modifiers []int) *interval {
	if !value.untyped || !value.value.IsValue() {
		panic(unsupported("an interval that is not a literal"))
	}
	invalid := refusef("interval %s is not supported; write whole numbers with units, as in '1 year 3 days'", value.value)
	text := strings.ToLower(value.value.Value())
	if len(modifiers) > 0 {
		if _, err := strconv.Atoi(strings.TrimSpace(text)); err != nil || len(modifiers) > 1 {
			panic(invalid)
		}
		text += intervalFields[modifiers[0]]
	}
	var sum interval
	seen := map[interval]bool{}
	for text != "" || len(seen) == 0 {
		part := intervalPart.FindStringSubmatch(text)
		if part == nil {
			panic(invalid)
		}
		unit, known := intervalUnits[strings.TrimSuffix(part[2], "s")]
		if !known || seen[unit] {
			panic(invalid)
		}
		count, _ := strconv.ParseInt(part[1], 10, 64) // The pattern admits only numbers.
		seen[unit], text, unit = true, text[len(part[0]):], unit.times(count)
		sum = interval{sum.months + unit.months, sum.days + unit.days, sum.microseconds + unit.microseconds}
	}
	return &sum
}
