package translate

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"coal.dev/coal/internal/expr"
)

// Lookback checks how far a watermark on a column of some type looks back; empty text is not at all. It returns what
// PostgreSQL reads as the same interval, for a date or time, or as the same numeric, for a number.
func Lookback(text string, column expr.Type) (string, error) {
	switch {
	case column.IsTemporal():
		back, valid := parseSpan(strings.ToLower(cmp.Or(text, "0 days")))
		if !valid && strings.TrimSpace(text) != "0" || min(back.months, back.days, back.microseconds) < 0 {
			return "", fmt.Errorf("lookback %q must be an interval that is not negative, such as \"2 hours\"", text)
		}
		return fmt.Sprintf("%d months %d days %d.%06d seconds",
			back.months, back.days, back.microseconds/microsecondsInSecond, back.microseconds%microsecondsInSecond), nil
	case column.IsInteger() || column.Kind == expr.Numeric:
		back, err := expr.Parse(cmp.Or(text, "0"), expr.Of(expr.Numeric), time.UTC)
		if err != nil || strings.HasPrefix(back.Value(), "-") {
			return "", fmt.Errorf("lookback %q must be a number that is not negative, as the column has type %s", text, column)
		}
		return back.Value(), nil
	default:
		return "", fmt.Errorf("a watermark must be a date, a timestamp, an integer or a numeric, and not %s", column)
	}
}
