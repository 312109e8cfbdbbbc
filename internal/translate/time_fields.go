package translate

import (
	"slices"
	"strings"
	"time"

	"coal.dev/coal/internal/expr"
)

var (
	// fieldDigits gives the digits before and after the point, for each field that expr.Extract reads.
	fieldDigits = map[string][2]int{
		"year": {7, 0}, "isoyear": {7, 0}, "quarter": {1, 0}, "month": {2, 0}, "week": {2, 0}, "day": {2, 0},
		"dow": {1, 0}, "isodow": {1, 0}, "doy": {3, 0}, "hour": {2, 0}, "minute": {2, 0}, "second": {2, 6}, "epoch": {15, 6},
	}
	clockUnits    = []string{"hour", "minute", "second", "millisecond", "microsecond"}
	calendarUnits = []string{"year", "quarter", "month", "week", "day"}
	// eraYears gives the length of each unit that is longer than a year.
	eraYears = map[string]int64{"decade": 10, "century": 100, "millennium": 1000}
)

func extractField(t *translation, field string, value *expr.Expr) *expr.Expr {
	field = unitNamed(field)
	digits, known := fieldDigits[field]
	switch kind := value.Type().Kind; {
	case kind == expr.Date && slices.Contains(clockUnits, field):
		panic(refusef("field %q of type %s is not supported", field, kind))
	case !known:
		return toNumeric(t.derivedField(field, value))
	case kind == expr.Date:
		digits[1] = 0
	case kind == expr.Instant && field == "epoch":
		value = toLocal(utc, value)
	default:
		value = t.convertTime(value, expr.Timestamp)
	}
	return expr.Call(expr.Extract, numeric(digits[0], digits[1], expr.Fixed), expr.String(field), value)
}

func (t *translation) derivedField(field string, value *expr.Expr) *expr.Expr {
	repeatable("extract", value)
	switch {
	case field == "microsecond":
		return t.as(expr.Integer, t.product(extractField(t, "second", value), expr.Int(microsecondsInSecond)))
	case field == "millisecond":
		return t.shifted(t.derivedField("microsecond", value), 3)
	case field == "decade":
		year := t.astronomicalYear(value)
		return t.quotient(t.minus(year, t.excess(year, 10)), expr.Int(10))
	case eraYears[field] > 0: // They are counted from 1, in both directions.
		year, length := t.wholeField("year", value), eraYears[field]
		rest := t.either(t.is(year, expr.Less, expr.Int(0)), expr.Int(1-length), expr.Int(length-1))
		return t.quotient(t.plus(year, rest), expr.Int(length))
	case value.Type().Kind != expr.Instant:
	case field == "timezone":
		return t.offsetSeconds(value)
	case field == "timezone_hour":
		return t.quotient(t.offsetSeconds(value), expr.Int(3600))
	case field == "timezone_minute":
		return t.remainder(t.quotient(t.offsetSeconds(value), expr.Int(60)), expr.Int(60))
	}
	panic(refusef("field %q of type %s is not supported", field, value.Type().Kind))
}

// excess is how far an integer is above a multiple of the step, which is never negative.
func (t *translation) excess(value *expr.Expr, step int64) *expr.Expr {
	return t.remainder(t.plus(t.remainder(value, expr.Int(step)), expr.Int(step)), expr.Int(step))
}

// wholeField is a field as an integer, without any fraction.
func (t *translation) wholeField(field string, value *expr.Expr) *expr.Expr {
	number := extractField(t, field, value)
	if number.Type().Scale > 0 {
		number = expr.Call(expr.Floor, rounded(number.Type(), 0), number)
	}
	return t.as(expr.Integer, number)
}

// astronomicalYear counts 1 BC as 0.
func (t *translation) astronomicalYear(value *expr.Expr) *expr.Expr {
	year := t.wholeField("year", value)
	return t.plus(year, t.as(expr.Integer, t.is(year, expr.Less, expr.Int(0))))
}

// offsetSeconds is how far the design's clocks are ahead of UTC at an instant.
func (t *translation) offsetSeconds(instant *expr.Expr) *expr.Expr {
	ahead := microsecondsBetween(toLocal(t.zone(), instant), toLocal(utc, instant))
	return t.quotient(ahead, expr.Int(microsecondsInSecond))
}

func datePart(t *translation, field string, value *expr.Expr) *expr.Expr {
	if value.Type().Kind == expr.Date {
		value = t.convertTime(value, expr.Timestamp)
	}
	return t.as(expr.Double, extractField(t, field, value))
}

func cutTo(unit string, local *expr.Expr) *expr.Expr {
	return expr.Call(expr.Truncate, local.Type(), expr.String(unit), local)
}

// truncate gives an instant for a date, as PostgreSQL prefers that overload.
func truncate(t *translation, unit string, value *expr.Expr) *expr.Expr {
	unit = unitNamed(unit)
	switch value.Type().Kind {
	case expr.Timestamp:
		return t.truncateLocal(unit, value)
	case expr.Date:
		return t.convertTime(t.truncateLocal(unit, t.convertTime(value, expr.Timestamp)), expr.Instant)
	default:
		return t.truncateInstant(unit, value, t.catalog.Zone)
	}
}

func (t *translation) truncateLocal(unit string, local *expr.Expr) *expr.Expr {
	zero := expr.Int(0)
	switch {
	case unit == "microsecond":
		return local
	case unit == "millisecond":
		return moved(local, zero, t.minus(zero, t.remainder(t.derivedField("microsecond", local), expr.Int(1000))))
	case eraYears[unit] > 0:
		repeatable("date_trunc", local)
		year := t.astronomicalYear(local)
		if unit != "decade" {
			year = t.minus(year, expr.Int(1))
		}
		return moved(cutTo("year", local), t.product(t.excess(year, eraYears[unit]), expr.Int(-12)), zero)
	case slices.Contains(calendarUnits, unit) || slices.Contains(clockUnits, unit):
		return cutTo(unit, local)
	default:
		panic(refusef("date_trunc to %q is not supported", unit))
	}
}

// truncateInstant keeps the offset for a unit of the clock, so that an hour which the clocks repeat stays two hours.
func (t *translation) truncateInstant(unit string, instant *expr.Expr, zone *time.Location) *expr.Expr {
	local := toLocal(zone.String(), instant)
	cut := t.truncateLocal(unit, local)
	switch {
	case !slices.Contains(clockUnits, unit):
		return fromLocal(zone.String(), cut)
	case strings.HasSuffix(unit, "second") || zone.String() == utc: // Every offset is of whole seconds.
		return fromLocal(utc, t.truncateLocal(unit, toLocal(utc, instant)))
	default:
		repeatable("date_trunc", instant)
		return moved(instant, expr.Int(0), t.remainder(microsecondsBetween(cut, local), expr.Int(microsecondsInHour)))
	}
}
