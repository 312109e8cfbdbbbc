package translate

import (
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Plans must not depend on which zones a machine has.

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
)

func timeFunctions() map[string]function {
	now := direct(expr.Now, expr.Instant, signature{})
	return map[string]function{
		"now": now, "transaction_timestamp": now,
		"extract":    ofTime(extractField),
		"date_part":  ofTime(datePart),
		"date_trunc": ofTime(truncate),
		"timezone":   ofTime(atTimeZone),
		"to_char":    toChar,
		"make_date":  direct(expr.MakeDate, expr.Date, signature{expr.Integer, expr.Integer, expr.Integer}),
		"date": func(t *translation, args []operand) *expr.Expr {
			if len(args) != 1 {
				return nil
			}
			return t.cast(args[0], expr.Of(expr.Date))
		},
	}
}

func (t *translation) valueFunction(node *pg.SQLValueFunction) *expr.Expr {
	kind, known := map[pg.SQLValueFunctionOp]expr.Kind{
		pg.SQLValueFunctionOp_SVFOP_CURRENT_DATE:      expr.Date,
		pg.SQLValueFunctionOp_SVFOP_LOCALTIMESTAMP:    expr.Timestamp,
		pg.SQLValueFunctionOp_SVFOP_CURRENT_TIMESTAMP: expr.Instant,
	}[node.GetOp()]
	if !known {
		panic(unsupported("this form of " + valueFunctionName(node)))
	}
	return t.convertTime(t.function("now", nil), kind)
}

// ofTime is a function of a constant word and a date or time.
func ofTime(build func(t *translation, word string, value *expr.Expr) *expr.Expr) function {
	return func(t *translation, args []operand) *expr.Expr {
		if len(args) != 2 || !args[0].typ().IsText() || !args[1].typ().IsTemporal() {
			return nil
		}
		return build(t, constantArg(args[0].value, "a field, unit or time zone").Value(), args[1].value)
	}
}

var (
	// fieldDigits gives the digits before and after the point.
	fieldDigits = map[string][2]int{
		"year": {7, 0}, "isoyear": {7, 0}, "quarter": {1, 0}, "month": {2, 0}, "week": {2, 0}, "day": {2, 0},
		"dow": {1, 0}, "isodow": {1, 0}, "doy": {3, 0}, "hour": {2, 0}, "minute": {2, 0}, "second": {2, 6}, "epoch": {15, 6},
	}
	clockUnits    = []string{"hour", "minute", "second"}
	calendarUnits = []string{"year", "quarter", "month", "week", "day"}
)

func extractField(t *translation, field string, value *expr.Expr) *expr.Expr {
	field = strings.ToLower(field)
	digits, known := fieldDigits[field]
	switch kind := value.Type().Kind; {
	case !known || kind == expr.Date && slices.Contains(clockUnits, field):
		panic(refusef("field %q of type %s is not supported", field, kind))
	case kind == expr.Date:
		digits[1] = 0
	case kind == expr.Instant && field == "epoch":
		value = toLocal(utc, value)
	default:
		value = t.convertTime(value, expr.Timestamp)
	}
	return expr.Call(expr.Extract, numeric(digits[0], digits[1], expr.Fixed), expr.String(field), value)
}

func datePart(t *translation, field string, value *expr.Expr) *expr.Expr {
	if value.Type().Kind == expr.Date {
		value = t.convertTime(value, expr.Timestamp)
	}
	return t.convert(extractField(t, field, value), expr.Of(expr.Double))
}

// isElapsed recognizes extract(epoch from a - b), which needs no interval to hold the difference.
func isElapsed(name string, args []*pg.Node) bool {
	if name != "extract" && name != "date_part" || len(args) != 2 {
		return false
	}
	difference := args[1].GetAExpr()
	return strings.EqualFold(args[0].GetAConst().GetSval().GetSval(), "epoch") &&
		difference.GetLexpr() != nil && builtinName(difference.GetName()) == "-"
}

func (b binder) elapsed(name string, args []*pg.Node) *expr.Expr {
	later, earlier := b.operand(args[1].GetAExpr().GetLexpr()), b.operand(args[1].GetAExpr().GetRexpr())
	if moved := b.timeArithmetic(expr.Subtract, later, earlier); moved != nil {
		return b.function(name, []operand{b.operand(args[0]), typed(moved)})
	}
	end, start := b.resolve("-", later, earlier)
	kind := higher(end.Type(), start.Type())
	if !expr.Of(kind).IsTemporal() {
		panic(noSuchFunction(name, []operand{b.operand(args[0]), typed(end)}))
	}
	epoch := func(value *expr.Expr) operand {
		return typed(extractField(b.translation, "epoch", b.convertTime(value, kind)))
	}
	seconds := b.arithmetic(expr.Subtract, epoch(end), epoch(start))
	if name == "date_part" {
		return b.convert(seconds, expr.Of(expr.Double))
	}
	return seconds
}

// truncate gives an instant for a date, as PostgreSQL prefers that overload.
func truncate(t *translation, unit string, value *expr.Expr) *expr.Expr {
	unit = strings.ToLower(unit)
	cut := func(local *expr.Expr) *expr.Expr {
		return expr.Call(expr.Truncate, local.Type(), expr.String(unit), local)
	}
	switch {
	case !slices.Contains(calendarUnits, unit) && !slices.Contains(clockUnits, unit):
		panic(refusef("date_trunc to %q is not supported", unit))
	case value.Type().Kind == expr.Timestamp:
		return cut(value)
	case value.Type().Kind == expr.Date || slices.Contains(calendarUnits, unit):
		return t.convertTime(cut(t.convertTime(value, expr.Timestamp)), expr.Instant)
	case unit == "hour" && !wholeHoursFromUTC(t.catalog.Zone):
		return t.convertTime(cut(t.convertTime(value, expr.Timestamp)), expr.Instant)
	default: // By UTC, so that an hour that the local clocks repeat stays two hours.
		return fromLocal(utc, cut(toLocal(utc, value)))
	}
}

// wholeHoursFromUTC refuses a zone that is not, and also changes its clocks: neither way of cutting is right there.
func wholeHoursFromUTC(zone *time.Location) bool {
	_, winter := time.Date(2020, time.January, 1, 0, 0, 0, 0, zone).Zone()
	_, summer := time.Date(2020, time.July, 1, 0, 0, 0, 0, zone).Zone()
	whole := winter%3600 == 0 && summer%3600 == 0
	if !whole && winter != summer {
		panic(unsupported("date_trunc to an hour in time zone " + zone.String()))
	}
	return whole
}

var zoneName = regexp.MustCompile(`^(UTC|[A-Z][A-Za-z_]+(/[A-Z][A-Za-z0-9_+-]+)+)$`)

// LoadZone finds a time zone by its IANA name. Abbreviations and offsets mean different things to each engine.
func LoadZone(name string) (*time.Location, error) {
	if strings.EqualFold(name, utc) {
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || !zoneName.MatchString(name) {
		return nil, refusef("time zone %q is not UTC or a known name such as Europe/Madrid", name)
	}
	return zone, nil
}

func atTimeZone(t *translation, name string, value *expr.Expr) *expr.Expr {
	zone, err := LoadZone(name)
	if err != nil {
		panic(refusef("%v", err))
	}
	if value.Type().Kind == expr.Timestamp {
		return fromLocal(zone.String(), value)
	}
	return toLocal(zone.String(), t.convertTime(value, expr.Instant))
}
