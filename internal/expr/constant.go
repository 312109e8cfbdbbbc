package expr

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
)

// Layouts of the Value of a Date, and of a Timestamp or Instant.
const (
	DateLayout      = "2006-01-02"
	TimestampLayout = "2006-01-02 15:04:05.999999"
)

func constant(typ Type, value string) *Expr {
	return &Expr{op: Constant, typ: typ, value: value, key: strconv.Quote(value) + typ.key(), size: 1}
}

// Null returns the NULL of a type.
func Null(typ Type) *Expr {
	return &Expr{op: Constant, typ: typ, key: "null " + typ.key(), size: 1, nullable: true}
}

var truth, falsehood = constant(Of(Boolean), "true"), constant(Of(Boolean), "false")

// Bool returns a boolean constant.
func Bool(value bool) *Expr {
	if value {
		return truth
	}
	return falsehood
}

// Int returns an integer constant, or a bigint if the value needs one.
func Int(value int64) *Expr {
	kind := Integer
	if int64(int32(value)) != value { // The conversion is the test of range.
		kind = BigInt
	}
	return constant(Of(kind), strconv.FormatInt(value, 10))
}

// String returns a text constant.
func String(value string) *Expr { return constant(Of(Text), value) }

// Time returns a constant of a temporal kind, read off the clock of value's own zone.
func Time(kind Kind, value time.Time) *Expr {
	if kind == Date {
		return constant(Of(Date), value.Format(DateLayout))
	}
	return constant(Of(kind), value.Format(TimestampLayout))
}

// decimalConstant returns a numeric constant whose type is just large enough for it.
func decimalConstant(value *apd.Decimal) *Expr {
	if value.IsZero() {
		value = apd.New(0, min(value.Exponent, 0))
	}
	text := value.Text('f')
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	precision := max(len(strings.TrimLeft(whole, "0"))+len(fraction), 1)
	return constant(Type{Kind: Numeric, Precision: precision, Scale: len(fraction)}, text)
}

// IsTrue reports whether the expression is the constant true.
func (e *Expr) IsTrue() bool { return e.op == Constant && e.typ.Kind == Boolean && e.value == "true" }

func (e *Expr) isFalse() bool { return e.op == Constant && e.typ.Kind == Boolean && e.value == "false" }

// Int64 returns the value of an integer constant.
func (e *Expr) Int64() int64 {
	value, _ := strconv.ParseInt(e.value, 10, 64) // A constant's value is checked when it is made.
	return value
}

// Time returns the value of a temporal constant, in UTC.
func (e *Expr) Time() time.Time {
	layout := TimestampLayout
	if e.typ.Kind == Date {
		layout = DateLayout
	}
	value, _ := time.Parse(layout, e.value) // As above.
	return value
}

func (e *Expr) decimal() *apd.Decimal {
	value, _, err := apd.NewFromString(e.value)
	if err != nil {
		return &apd.Decimal{Form: apd.NaN}
	}
	return value
}

func (e *Expr) sign() int { return e.decimal().Sign() }

// compareValues orders two constants of one family as PostgreSQL does.
func compareValues(a, b *Expr) int {
	switch {
	case a.typ.IsInteger() && b.typ.IsInteger():
		return cmp.Compare(a.Int64(), b.Int64())
	case a.typ.IsNumber():
		return a.decimal().Cmp(b.decimal())
	default:
		// Bytes order text in C.UTF-8, and the layouts of booleans and times sort as their values do.
		return strings.Compare(a.value, b.value)
	}
}
