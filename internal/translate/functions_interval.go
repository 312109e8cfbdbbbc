package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
)

// intervalFunction is a function whose result is an interval, or nil if the arguments do not fit.
type intervalFunction func(t *translation, args []operand) *interval

var intervalFunctions = map[string]intervalFunction{"age": age, "make_interval": makeInterval}

var intervalParameters = []string{"years", "months", "weeks", "days", "hours", "mins", "secs"}

func (b binder) intervalCall(name string, node *pg.FuncCall) *interval {
	var args []operand
	if name == "make_interval" {
		args = b.namedArguments(name, node.GetArgs(), intervalParameters)
	} else {
		args = b.operands(node.GetArgs())
	}
	result := intervalFunctions[name](b.translation, args)
	if result == nil {
		panic(noSuchFunction(name, args))
	}
	return result
}

// namedArguments puts arguments in the order of the parameters, with 0 for those that are left out.
func (b binder) namedArguments(function string, nodes []*pg.Node, parameters []string) []operand {
	args, given := slices.Repeat([]operand{typed(expr.Int(0))}, len(parameters)), map[int]bool{}
	for place, node := range nodes {
		if named := node.GetNamedArgExpr(); named != nil {
			place, node = slices.Index(parameters, named.GetName()), named.GetArg()
		}
		if place < 0 || place >= len(args) || given[place] {
			panic(refusef("%s takes each of %v at most once, and nothing else", function, parameters))
		}
		args[place], given[place] = b.operand(node), true
	}
	return args
}

func makeInterval(t *translation, args []operand) *interval {
	values := t.fit(args, append(slices.Repeat(signature{expr.Integer}, 6), expr.Double))
	if values == nil {
		return nil
	}
	seconds := t.product(values[6], t.double(microsecondsInSecond))
	if whole := asWhole(args[6].value); whole != nil && whole.IsValue() {
		seconds = t.product(whole, t.bigint(microsecondsInSecond))
	}
	clock := t.plus(
		t.product(values[4], t.bigint(microsecondsInHour)), t.product(values[5], t.bigint(microsecondsInMinute)))
	return t.newInterval(
		t.plus(t.product(values[0], expr.Int(12)), values[1]),
		t.plus(t.product(values[2], expr.Int(7)), values[3]),
		t.plus(clock, t.as(expr.BigInt, seconds)))
}

// age counts whole months first. What is left borrows the days of the earlier time's month.
func age(t *translation, args []operand) *interval {
	if len(args) == 1 {
		args = []operand{typed(t.convertTime(t.function("now", nil), expr.Date)), args[0]}
	}
	times := t.fitTimes(args)
	if len(times) != 2 {
		return nil
	}
	repeatable("age", times...)
	end, start := t.convertTime(times[0], expr.Timestamp), t.convertTime(times[1], expr.Timestamp)
	forwards, backwards := t.calendarDistance(end, start), t.negated(t.calendarDistance(start, end))
	distance := t.partByPart(func(a, b *expr.Expr) *expr.Expr {
		return t.either(t.is(times[0], expr.Less, times[1]), b, a)
	}, forwards, backwards)
	distance.nullWith = times
	return distance
}

func (t *translation) calendarDistance(late, early *expr.Expr) *interval {
	monthOf := func(local *expr.Expr) *expr.Expr {
		return t.plus(t.product(t.astronomicalYear(local), expr.Int(12)), t.wholeField("month", local))
	}
	intoMonth := func(local *expr.Expr) *expr.Expr { return microsecondsBetween(local, cutTo("month", local)) }
	zero, day, first := expr.Int(0), expr.Int(microsecondsInDay), cutTo("month", early)
	rest := t.minus(intoMonth(late), intoMonth(early))
	borrows := t.is(rest, expr.Less, zero)
	rest = t.plus(rest, t.either(borrows, microsecondsBetween(moved(first, expr.Int(1), zero), first), zero))
	months := t.minus(t.minus(monthOf(late), monthOf(early)), t.as(expr.Integer, borrows))
	return t.newInterval(months, t.quotient(rest, day), t.remainder(rest, day))
}

// intervalField is extract of an interval.
func (t *translation) intervalField(field string, i *interval) *expr.Expr {
	over := func(value *expr.Expr, unit int64) *expr.Expr { return t.quotient(value, expr.Int(unit)) }
	below := func(value *expr.Expr, unit int64) *expr.Expr { return t.remainder(value, expr.Int(unit)) }
	var value *expr.Expr
	switch field {
	case "epoch":
		return t.shifted(t.totalMicroseconds(i), 6)
	case "millennium", "century", "decade", "year":
		value = over(i.months, spanUnits[field].months)
	case "month":
		value = below(i.months, 12)
	case "day":
		value = i.days
	case "hour":
		value = over(i.microseconds, microsecondsInHour)
	case "minute":
		value = below(over(i.microseconds, microsecondsInMinute), 60)
	case "second":
		value = t.shifted(below(i.microseconds, microsecondsInMinute), 6)
	case "millisecond":
		value = t.shifted(below(i.microseconds, microsecondsInMinute), 3)
	case "microsecond":
		value = below(i.microseconds, microsecondsInMinute)
	default:
		panic(refusef("field %q of type interval is not supported", field))
	}
	return t.unlessNullInterval(toNumeric(value), i)
}

// totalMicroseconds counts 365.25 days to a year.
func (t *translation) totalMicroseconds(i *interval) *expr.Expr {
	if i.elapsed != nil {
		return i.elapsed
	}
	years, months := i.months, i.months
	if !isZero(i.months) {
		repeatable("a field of an interval", i.months)
		years, months = t.quotient(i.months, expr.Int(12)), t.remainder(i.months, expr.Int(12))
	}
	return t.weighted(i.microseconds, []*expr.Expr{years, months, i.days},
		365.25*microsecondsInDay, daysInMonth*microsecondsInDay, microsecondsInDay)
}
