package expr

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
)

// maxLiteralDigits keeps a literal such as 1e999999 from being written out.
const maxLiteralDigits = 1000

var (
	decimalSyntax = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?$`)
	timeSyntax    = regexp.MustCompile(
		`^(\d{4}-\d{1,2}-\d{1,2})(?:[ T](\d{1,2}:\d{2})(:\d{2}(?:\.\d{1,6})?)?)? ?(Z|UTC|[+-]\d{2}(?::?\d{2})?)?$`)
	booleans = map[string]bool{
		"t": true, "true": true, "y": true, "yes": true, "on": true, "1": true,
		"f": false, "false": false, "n": false, "no": false, "off": false, "0": false,
	}
)

// Parse reads text as a constant of a type, as PostgreSQL reads a quoted literal. Dates must be ISO 8601.
// An Instant that states no offset is read in zone.
func Parse(text string, typ Type, zone *time.Location) (*Expr, error) {
	if typ.IsText() {
		return textConstant(text, typ), nil
	}
	trimmed := strings.TrimSpace(text)
	var value *Expr
	switch {
	case typ.Kind == Boolean:
		if truth, known := booleans[strings.ToLower(trimmed)]; known {
			value = Bool(truth)
		}
	case typ.IsInteger():
		number, err := strconv.ParseInt(trimmed, 10, typ.Bits())
		if errors.Is(err, strconv.ErrRange) {
			return nil, fmt.Errorf("value %q is out of range for type %s", text, typ)
		} else if err == nil {
			value = constant(typ, strconv.FormatInt(number, 10))
		}
	case typ.IsNumber() && decimalSyntax.MatchString(trimmed):
		return parseFraction(trimmed, typ)
	case typ.IsTemporal():
		if value = parseTime(trimmed, typ.Kind, zone); value == nil {
			return nil, fmt.Errorf("invalid input for type %s: %q; write it as YYYY-MM-DD, then any HH:MM:SS", typ, text)
		}
	}
	if value == nil {
		return nil, fmt.Errorf("invalid input syntax for type %s: %q", typ, text)
	}
	return value, nil
}

func textConstant(text string, typ Type) *Expr {
	if runes := []rune(text); typ.Length > 0 && len(runes) > typ.Length {
		text = string(runes[:typ.Length])
	}
	if typ.Kind == Char {
		text = strings.TrimRight(text, " ")
	}
	return constant(typ, text)
}

func parseFraction(text string, typ Type) (*Expr, error) {
	outOfRange := fmt.Errorf("value %q is out of range for type %s", text, typ)
	if typ.IsFloat() {
		bits := 64
		if typ.Kind == Real {
			bits = 32
		}
		number, err := strconv.ParseFloat(text, bits)
		if err != nil {
			return nil, outOfRange
		}
		return constant(typ, strconv.FormatFloat(number, 'g', -1, bits)), nil
	}
	number, _, err := apd.NewFromString(text)
	if err != nil || number.NumDigits()+int64(max(number.Exponent, -number.Exponent)) > maxLiteralDigits {
		return nil, outOfRange
	}
	if !typ.Declared {
		return decimalConstant(number), nil
	}
	context := apd.BaseContext.WithPrecision(uint32(typ.Precision))
	context.Rounding = apd.RoundHalfUp
	if _, err := context.Quantize(number, number, -int32(typ.Scale)); err != nil {
		return nil, outOfRange
	}
	return constant(typ, decimalConstant(number).value), nil
}

func parseTime(text string, kind Kind, zone *time.Location) *Expr {
	parts := timeSyntax.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	day, clock, seconds, offset := parts[1], parts[2], parts[3], parts[4]
	if clock == "" {
		clock = "00:00"
	}
	if seconds == "" {
		seconds = ":00"
	}
	local, err := time.Parse("2006-1-2 15:04:05.999999", day+" "+clock+seconds)
	switch {
	case err != nil || local.Year() < 1:
		return nil
	case kind != Instant || offset == "Z" || offset == "UTC":
		return Time(kind, local)
	case offset == "":
		return Time(kind, fromLocal(local, zone))
	}
	stated, err := time.Parse("-0700", (strings.Replace(offset, ":", "", 1) + "00")[:5])
	if err != nil {
		return nil
	}
	_, east := stated.Zone()
	return Time(kind, local.Add(-time.Duration(east)*time.Second))
}

// fromLocal computes the Op FromLocal; time.Date leaves skipped and repeated times undefined.
func fromLocal(local time.Time, zone *time.Location) time.Time {
	offsetAt := func(instant time.Time) time.Duration {
		_, east := instant.In(zone).Zone()
		return time.Duration(east) * time.Second
	}
	before, after := offsetAt(local.AddDate(0, 0, -1)), offsetAt(local.AddDate(0, 0, 1))
	if offsetAt(local.Add(-after)) == after {
		return local.Add(-after)
	}
	return local.Add(-before)
}
