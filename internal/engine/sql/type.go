package sql

import (
	"fmt"

	"coal.dev/coal/internal/expr"
)

const (
	// maxDigits is the width of DuckDB's widest DECIMAL.
	maxDigits = 38
	// narrowDigits is the width of its widest 64-bit DECIMAL, which arithmetic does not leave by itself.
	narrowDigits = 18
	// quotientPlaces is the scale of the BIGNUM that holds a Quotient: see duckdb/quotient.sql.
	quotientPlaces = 60
)

var typeNames = map[expr.Kind]string{
	expr.Boolean: "BOOLEAN", expr.SmallInt: "SMALLINT", expr.Integer: "INTEGER", expr.BigInt: "BIGINT",
	expr.Real: "FLOAT", expr.Double: "DOUBLE", expr.Text: "VARCHAR", expr.Varchar: "VARCHAR", expr.Char: "VARCHAR",
	expr.Date: "DATE", expr.Timestamp: "TIMESTAMP",
	expr.Instant: "TIMESTAMP", // In UTC, so that no session's zone matters.
}

var quotientType = expr.Type{Kind: expr.Numeric, Scale: expr.QuotientScale, Scaling: expr.Quotient}

func isQuotient(t expr.Type) bool { return t.Kind == expr.Numeric && t.Scaling == expr.Quotient }

// typeName returns the DuckDB type that holds the values of a type. Every value has exactly that type.
func (r *renderer) typeName(t expr.Type) string {
	switch {
	case isQuotient(t):
		return "BIGNUM"
	case t.Kind == expr.Numeric && (t.Scale < 0 || t.Scale > maxDigits):
		return r.refuse("a numeric with %d digits after the point (it holds 0 to %d); round its operands first",
			t.Scale, maxDigits)
	case t.Kind == expr.Numeric && t.Declared && t.Scale > t.Precision:
		return r.refuse("the type %s, whose scale is above its precision", t)
	case t.Kind == expr.Numeric:
		return fmt.Sprintf("DECIMAL(%d,%d)", width(t), t.Scale)
	case typeNames[t.Kind] == "":
		return r.refuse("the type %s", t)
	default:
		return typeNames[t.Kind]
	}
}

func width(t expr.Type) int {
	if t.Precision == 0 {
		return maxDigits
	}
	return min(max(t.Precision, t.Scale), maxDigits)
}

func wholeDigits(t expr.Type) int { return width(t) - t.Scale }

// decimal returns the widest type that DuckDB has, up to these digits before and after the point.
func decimal(whole, scale int) expr.Type {
	return expr.Type{Kind: expr.Numeric, Precision: max(min(whole+scale, maxDigits), 1), Scale: scale}
}

// commonDecimal returns a type that loses no digit after the point of any of the values.
func commonDecimal(values ...value) expr.Type {
	whole, scale := 0, 0
	for _, v := range values {
		if isQuotient(v.typ) {
			return quotientType
		}
		whole, scale = max(whole, wholeDigits(v.typ.AsNumeric())), max(scale, v.typ.Scale)
	}
	return decimal(whole, scale)
}
