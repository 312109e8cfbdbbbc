// Package flowtest is for tests only: a plain interpreter of logical flows over tiny tables. It shares no logic
// with the rules, the reasoner or the engines, so that it can judge them.
package flowtest

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"coal.dev/coal/internal/expr"
)

// Value is a Bool, Number, Float, Text or Time, or nil for NULL. Values that are equal in SQL print alike.
type Value interface {
	fmt.Stringer
	compare(other Value) int
}

// Bool is a boolean.
type Bool bool

// Number is an integer or a numeric. It is exact, even as a quotient.
type Number struct{ *big.Rat }

// Float is a real or a double.
type Float float64

// Text is a text, a varchar, or a char without its trailing spaces.
type Text string

// Time is a date, a timestamp or an instant, in UTC.
type Time struct{ time.Time }

// Int returns an integer.
func Int(value int64) Number { return Number{big.NewRat(value, 1)} }

func (b Bool) String() string   { return strconv.FormatBool(bool(b)) }
func (n Number) String() string { return n.RatString() }
func (t Text) String() string   { return strconv.Quote(string(t)) }
func (t Time) String() string   { return t.Format(expr.TimestampLayout) }

func (f Float) String() string {
	if f == 0 {
		return "0" // Also for -0.
	}
	return strconv.FormatFloat(float64(f), 'g', -1, 64)
}

func (b Bool) compare(other Value) int   { return strings.Compare(b.String(), other.String()) }
func (n Number) compare(other Value) int { return n.Cmp(other.(Number).Rat) }
func (t Text) compare(other Value) int   { return cmp.Compare(t, other.(Text)) }
func (t Time) compare(other Value) int   { return t.Compare(other.(Time).Time) }

// compare follows PostgreSQL: NaN equals itself and is above all else. Go's cmp puts it below.
func (f Float) compare(other Value) int { return cmp.Compare(-other.(Float), -f) }

func integer(value Value) int64 { return value.(Number).Num().Int64() }

func isTrue(value Value) bool { return value == Bool(true) }

// ValueOf returns the value of a constant.
func ValueOf(constant *expr.Expr) Value {
	switch typ := constant.Type(); {
	case constant.IsNullConstant():
		return nil
	case typ.Kind == expr.Boolean:
		return Bool(constant.IsTrue())
	case typ.IsText():
		return Text(constant.Value())
	case typ.IsTemporal():
		return Time{constant.Time()}
	case typ.IsFloat():
		value, _ := strconv.ParseFloat(constant.Value(), 64) // A constant's value is checked when it is made.
		return floatOf(value, typ)
	default:
		value, _ := new(big.Rat).SetString(constant.Value())
		return Number{value}
	}
}

func floatOf(value float64, typ expr.Type) Float {
	if typ.Kind == expr.Real && !math.IsNaN(value) {
		return Float(float32(value))
	}
	return Float(value)
}

// identity is the same for two lists exactly when a grouping would put them together.
func identity(values []Value) string { return fmt.Sprint(values) }
