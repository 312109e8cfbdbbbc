package flow

import (
	"fmt"

	"coal.dev/coal/internal/expr"
)

// Ordering is one expression that a window or a measure sorts its rows by.
type Ordering struct {
	Value      *expr.Expr
	Descending bool
	// NullsFirst puts NULL before every value, whatever the direction.
	NullsFirst bool
}

func orderKeys(order []Ordering) []string {
	keys := make([]string, len(order))
	for i, by := range order {
		keys[i] = fmt.Sprint(by.Value.Key(), " ", by.Descending, by.NullsFirst)
	}
	return keys
}

func orderValues(order []Ordering) []*expr.Expr {
	values := make([]*expr.Expr, len(order))
	for i, by := range order {
		values[i] = by.Value
	}
	return values
}

func mapOrder(order []Ordering, change func(*expr.Expr) *expr.Expr) []Ordering {
	var changed []Ordering
	for _, by := range order {
		by.Value = change(by.Value)
		changed = append(changed, by)
	}
	return changed
}
