package translate

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"coal.dev/coal/internal/expr"
)

// span is the value of a constant interval.
type span struct{ months, days, microseconds int64 }

func (s span) plus(count int64, unit span) span {
	return span{s.months + count*unit.months, s.days + count*unit.days, s.microseconds + count*unit.microseconds}
}

var (
	spanPart  = regexp.MustCompile(`^\s*([+-]?)(\d{1,9})(\.\d+)?\s*([a-z]+)\s*`)
	spanClock = regexp.MustCompile(`^\s*([+-]?)(\d{1,6}):([0-5]\d)(?::([0-5]\d)(\.\d{1,6})?)?\s*$`)
	spanUnits = map[string]span{
		"millennium": {months: 12_000}, "century": {months: 1200}, "decade": {months: 120}, "year": {months: 12},
		"month": {months: 1}, "week": {days: 7}, "day": {days: 1},
		"hour": {microseconds: microsecondsInHour}, "minute": {microseconds: microsecondsInMinute},
		"second":      {microseconds: microsecondsInSecond},
		"millisecond": {microseconds: 1000}, "microsecond": {microseconds: 1},
	}
	unitSpellings = map[string]string{
		"millennia": "millennium", "centuries": "century", "decades": "decade",
		"years": "year", "yrs": "year", "yr": "year", "y": "year", "qtr": "quarter",
		"months": "month", "mons": "month", "mon": "month", "weeks": "week", "w": "week", "days": "day", "d": "day",
		"hours": "hour", "hrs": "hour", "hr": "hour", "h": "hour",
		"minutes": "minute", "mins": "minute", "min": "minute", "m": "minute",
		"seconds": "second", "secs": "second", "sec": "second", "s": "second",
		"milliseconds": "millisecond", "msec": "millisecond", "ms": "millisecond",
		"microseconds": "microsecond", "usec": "microsecond", "us": "microsecond",
	}
	// intervalFields names the parser's masks for the unit in interval '3' month.
	intervalFields = map[int]string{
		1 << 2: "year", 1 << 1: "month", 1 << 3: "day", 1 << 10: "hour", 1 << 11: "minute", 1 << 12: "second",
	}
)

// unitNamed gives the one name of a unit or field of time that has several.
func unitNamed(spelling string) string {
	spelling = strings.ToLower(spelling)
	if name, found := unitSpellings[spelling]; found {
		return name
	}
	return spelling
}

// intervalOf casts to an interval.
func (t *translation) intervalOf(value operand, modifiers []int) *interval {
	switch {
	case value.interval != nil && len(modifiers) == 0:
		return value.interval
	case value.interval != nil || !value.typ().IsText():
		panic(unsupported("this cast from " + value.typeName() + " to interval"))
	case value.value.IsNullConstant():
		return t.newInterval(expr.Int(0), expr.Int(0), value.value)
	case !value.value.IsValue():
		if counted := t.countOfUnits(value.value); counted != nil && len(modifiers) == 0 {
			return counted
		}
		panic(refusef("a cast to interval of text that is not a literal is not supported; write n * interval '1 day'"))
	}
	text := strings.ToLower(value.value.Value())
	_, err := strconv.Atoi(strings.TrimSpace(text))
	switch {
	case err == nil && len(modifiers) == 0:
		text += "second"
	case err == nil && len(modifiers) == 1:
		text += intervalFields[modifiers[0]]
	case len(modifiers) > 0:
		text = ""
	}
	parsed, valid := parseSpan(text)
	if !valid {
		panic(refusef("interval %s is not supported; write numbers with units, as in '1 year 3 days'", value.value))
	}
	return t.constantInterval(parsed)
}

// countOfUnits recognizes n || ' days' for a whole n, and returns nil for other text.
func (t *translation) countOfUnits(text *expr.Expr) *interval {
	parts := text.Args()
	if text.Op() != expr.Concat || len(parts) != 2 || parts[0].Op() != expr.Cast || !parts[1].IsValue() {
		return nil
	}
	count := asWhole(parts[0].Args()[0])
	unit, known := spanUnits[unitNamed(strings.TrimSpace(parts[1].Value()))]
	if count == nil || !known || parts[0].Type() != expr.Of(expr.Text) {
		return nil
	}
	if unit.microseconds != 0 { // Text is read exactly, and a multiple is not.
		return t.newInterval(expr.Int(0), expr.Int(0), t.product(count, t.bigint(unit.microseconds)))
	}
	return t.scaled(t.constantInterval(unit), expr.Multiply, typed(count))
}

func parseSpan(text string) (sum span, valid bool) {
	text, ago := strings.CutSuffix(strings.TrimSpace(text), " ago")
	seen := map[string]bool{}
	for text != "" || len(seen) == 0 {
		amounts, length := leadingAmounts(text)
		if length == 0 {
			return span{}, false
		}
		for _, a := range amounts {
			unit, known := spanUnits[a.unit]
			if !known || seen[a.unit] {
				return span{}, false
			}
			seen[a.unit], sum = true, sum.plus(1, a.of(unit))
		}
		text = text[length:]
	}
	if ago {
		sum = span{}.plus(-1, sum)
	}
	return sum, max(sum.months, -sum.months, sum.days, -sum.days) <= math.MaxInt32
}

// amount is a number with its unit, as it is written.
type amount struct{ sign, whole, fraction, unit string }

// leadingAmounts reads a number with a unit, or a time of day, and says how much text that took.
func leadingAmounts(text string) (amounts []amount, length int) {
	if part := spanPart.FindStringSubmatch(text); part != nil {
		return []amount{{part[1], part[2], part[3], unitNamed(part[4])}}, len(part[0])
	}
	if clock := spanClock.FindStringSubmatch(text); clock != nil {
		sign := clock[1]
		return []amount{
			{sign, clock[2], "", "hour"}, {sign, clock[3], "", "minute"}, {sign, clock[4], clock[5], "second"},
		}, len(text)
	}
	return nil, 0
}

// of hands a fraction down to smaller units as PostgreSQL does: that of a year only as far as months.
func (a amount) of(unit span) span {
	whole, _ := strconv.ParseInt("0"+a.whole, 10, 64) // The patterns admit only numbers.
	fraction, _ := strconv.ParseFloat("0"+a.fraction, 64)
	sum := span{}.plus(whole, unit)
	if unit.months > 1 {
		sum.months += int64(math.RoundToEven(fraction * float64(unit.months)))
	} else {
		days, rest := math.Modf(fraction * float64(unit.months*daysInMonth+unit.days))
		microseconds := float64(rest*microsecondsInDay) + float64(fraction*float64(unit.microseconds))
		sum = sum.plus(1, span{days: int64(days), microseconds: int64(math.Ceil(microseconds - 0.5))})
	}
	if a.sign == "-" {
		return span{}.plus(-1, sum)
	}
	return sum
}
