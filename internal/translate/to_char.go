package translate

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"coal.dev/coal/internal/expr"
)

// datePattern prints a field as a number of at least some digits, or as one of a list of words of some width.
type datePattern struct {
	field string
	width int
	words string
}

const (
	months = "January February March April May June July August September October November December"
	days   = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
)

var (
	datePatterns = map[string]datePattern{
		"YYYY": {"year", 4, ""}, "YY": {"year", 2, ""}, "IYYY": {"isoyear", 4, ""}, "Q": {"quarter", 1, ""},
		"MM": {"month", 2, ""}, "IW": {"week", 2, ""}, "DD": {"day", 2, ""}, "DDD": {"doy", 3, ""},
		"HH24": {"hour", 2, ""}, "MI": {"minute", 2, ""}, "SS": {"second", 2, ""},
		"MONTH": {"month", 9, months}, "MON": {"month", 3, months}, "DAY": {"isodow", 9, days}, "DY": {"isodow", 3, days},
	}
	// Runs of Y and of S are kept whole, since YYY and SSSS are patterns of their own.
	formatPart = regexp.MustCompile(
		`^(?:(FM)?((?i:Y+|IYYY|MONTH|MON|MM|DAY|DY|DDD|DD|IW|Q|HH24|MI|S+))|"([^"\\]*)"|([-/:._ ,;()\[\]|#]+))`)
)

func toChar(t *translation, args []operand) *expr.Expr {
	if len(args) != 2 || !args[0].typ().IsTemporal() || !args[1].typ().IsText() {
		return nil
	}
	local := t.convertTime(once(args[0], "to_char").value, expr.Timestamp)
	format := constantArg(args[1].value, "the format of to_char").Value()
	var parts []*expr.Expr
	for rest := format; rest != ""; {
		found := formatPart.FindStringSubmatch(rest)
		var part *expr.Expr
		switch {
		case found == nil:
		case found[2] == "":
			part = expr.String(found[3] + found[4])
		default:
			part = t.printField(local, found[2], found[1] == "")
		}
		if part == nil {
			panic(refusef("the to_char pattern at %q is not supported", rest))
		}
		parts, rest = append(parts, part), rest[len(found[0]):]
	}
	if len(expr.Columns(parts...)) < len(expr.Columns(local)) || len(parts) == 0 {
		panic(refusef("the to_char format %q has no pattern", format))
	}
	return joinTexts(parts)
}

// printField returns nil for a pattern that is unknown, or in a mixture of cases that PostgreSQL reads otherwise.
func (t *translation) printField(local *expr.Expr, spelling string, padded bool) *expr.Expr {
	upper, lower := strings.ToUpper(spelling), strings.ToLower(spelling)
	pattern, known := datePatterns[upper]
	capitalized := pattern.words != "" && spelling == upper[:1]+lower[1:]
	if !known || spelling != upper && spelling != lower && !capitalized {
		return nil
	}
	number := t.wholeField(pattern.field, local)
	if pattern.words != "" {
		words := map[string]string{upper: strings.ToUpper(pattern.words), lower: strings.ToLower(pattern.words)}[spelling]
		return wordAt(number, strings.Fields(cmp.Or(words, pattern.words)), pattern.width, padded)
	}
	if upper == "YY" {
		number = t.arithmetic(expr.Modulo, typed(number), typed(expr.Int(100)))
	}
	digits := toText(number)
	if !padded {
		return digits
	}
	integer := expr.Of(expr.Integer)
	width := expr.Call(expr.Greatest, integer, expr.Call(expr.Length, integer, digits), expr.Int(int64(pattern.width)))
	return textCall(expr.PadLeft, digits, width, expr.String("0"))
}

func wordAt(number *expr.Expr, words []string, width int, padded bool) *expr.Expr {
	var arms []*expr.Expr
	for i, word := range words {
		word = word[:min(len(word), width)]
		if padded {
			word = fmt.Sprintf("%-*s", width, word)
		}
		arms = append(arms, expr.Test(expr.Equal, number, expr.Int(int64(i+1))), expr.String(word))
	}
	return textCall(expr.Case, append(arms, expr.Null(expr.Of(expr.Text)))...)
}
