package expr

import (
	"fmt"
	"strconv"
)

// Kind is a PostgreSQL base type.
type Kind string

// The kinds that coal computes on, spelt as PostgreSQL prints them.
const (
	Boolean  Kind = "boolean"
	SmallInt Kind = "smallint"
	Integer  Kind = "integer"
	BigInt   Kind = "bigint"
	Numeric  Kind = "numeric"
	Real     Kind = "real"
	Double   Kind = "double precision"
	Text     Kind = "text"
	Varchar  Kind = "character varying"
	// Char values travel without their trailing spaces, so that engines compare them as text.
	Char      Kind = "character"
	Date      Kind = "date"
	Timestamp Kind = "timestamp without time zone"
	Instant   Kind = "timestamp with time zone"
)

// Scaling says how much is known about the digits after a numeric's point.
type Scaling string

// The scalings, from most known to least.
const (
	// Fixed values all show exactly Scale digits.
	Fixed Scaling = ""
	// Bounded values show at most Scale digits.
	Bounded Scaling = "bounded"
	// Unconstrained values are exact, with any number of digits. An engine with fixed-point decimals
	// holds them at Scale, and fails on a value that needs more.
	Unconstrained Scaling = "unconstrained"
	// Quotient values come from a division, and must agree with PostgreSQL's to 12 significant digits. Long
	// products of Unconstrained values count too, as they need the same room.
	Quotient Scaling = "quotient"
)

// Nominal scales, for engines with fixed-point decimals.
const (
	UnconstrainedScale = 10
	QuotientScale      = 20
)

// Type is the PostgreSQL type of a value, with what is known about its size.
type Type struct {
	Kind Kind `json:"kind"`
	// Length bounds a Varchar or Char; 0 means no bound.
	Length int `json:"length,omitempty"`
	// Precision bounds all the digits of a Numeric; 0 means no bound.
	Precision int     `json:"precision,omitempty"`
	Scale     int     `json:"scale,omitempty"`
	Scaling   Scaling `json:"scaling,omitempty"`
	// Declared marks a numeric(p,s) that a user wrote; otherwise Precision and Scale are inferred.
	Declared bool `json:"declared,omitempty"`
}

// Of returns the type of a kind, without a size.
func Of(kind Kind) Type {
	if kind == Numeric {
		return Type{Kind: Numeric, Scale: UnconstrainedScale, Scaling: Unconstrained}
	}
	return Type{Kind: kind}
}

// Decimal returns numeric(precision, scale) as a user declares it.
func Decimal(precision, scale int) Type {
	return Type{Kind: Numeric, Precision: precision, Scale: scale, Declared: true}
}

// String returns the type as PostgreSQL would declare a column of it.
func (t Type) String() string {
	switch {
	case t.Declared:
		return fmt.Sprintf("numeric(%d,%d)", t.Precision, t.Scale)
	case t.Length > 0:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Length)
	case t.Kind == Char:
		return "bpchar" // A bare "character" would mean character(1).
	}
	return string(t.Kind)
}

// IsInteger reports whether the type is smallint, integer or bigint.
func (t Type) IsInteger() bool { return t.Kind == SmallInt || t.Kind == Integer || t.Kind == BigInt }

// IsFloat reports whether the type is real or double precision.
func (t Type) IsFloat() bool { return t.Kind == Real || t.Kind == Double }

// IsNumber reports whether the type is an integer, a numeric or a float.
func (t Type) IsNumber() bool { return t.IsInteger() || t.IsFloat() || t.Kind == Numeric }

// IsText reports whether the type is text, varchar or char.
func (t Type) IsText() bool { return t.Kind == Text || t.Kind == Varchar || t.Kind == Char }

// IsTemporal reports whether the type is a date or either timestamp.
func (t Type) IsTemporal() bool { return t.Kind == Date || t.Kind == Timestamp || t.Kind == Instant }

var integerDigits = map[Kind]int{SmallInt: 5, Integer: 10, BigInt: 19}

// AsNumeric returns the inferred numeric type that holds every value of an integer or numeric type.
func (t Type) AsNumeric() Type {
	if t.IsInteger() {
		return Type{Kind: Numeric, Precision: integerDigits[t.Kind]}
	}
	t.Declared = false
	return t
}

// WholeDigits bounds the digits before a numeric's point, if anything does.
func (t Type) WholeDigits() (digits int, bounded bool) {
	return t.Precision - t.Scale, t.Precision > 0
}

// Bits returns the width of an integer type.
func (t Type) Bits() int {
	switch t.Kind {
	case SmallInt:
		return 16
	case Integer:
		return 32
	default:
		return 64
	}
}

func (t Type) key() string {
	if t.Kind == Numeric && !t.Declared {
		return "numeric[" + strconv.Itoa(t.Precision) + "," + strconv.Itoa(t.Scale) + string(t.Scaling) + "]"
	}
	return t.String()
}
