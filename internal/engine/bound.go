package engine

import (
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
)

// Where is a clause, in PostgreSQL's SQL, for the rows of a source that a step must read, or empty for all of them.
// It compares bare columns with constants, so that an index serves it, and means the same in every time zone.
func Where(bounds []physical.Bound, identifier func(string) string) string {
	if len(bounds) == 0 {
		return ""
	}
	conditions := make([]string, len(bounds))
	for i, bound := range bounds {
		column, typ, value := bound.Column.Type, bound.Value.Type(), bound.Value.Value()
		switch {
		case bound.Value.Nullable():
			return ""
		case isExact(column) && isExact(typ):
		case column.Kind == expr.Instant && typ.Kind == expr.Instant:
			value = "timestamptz '" + value + "+00'"
		case isWallClock(column) && isWallClock(typ):
			value = string(typ.Kind) + " '" + value + "'"
		default:
			return ""
		}
		conditions[i] = identifier(bound.Column.Name) + " > " + value
	}
	return " WHERE " + strings.Join(conditions, " OR ")
}

func isExact(typ expr.Type) bool     { return typ.IsNumber() && !typ.IsFloat() }
func isWallClock(typ expr.Type) bool { return typ.Kind == expr.Date || typ.Kind == expr.Timestamp }
