package flow

import (
	"fmt"
	"slices"

	"coal.dev/coal/internal/expr"
)

// SortKey is one column of an ordering.
type SortKey struct {
	Column     expr.ColumnID `json:"column"`
	Descending bool          `json:"descending,omitempty"`
	// NullsFirst puts NULL before every value, whatever the direction.
	NullsFirst bool `json:"nullsFirst,omitempty"`
}

// AllRows is a Count that no table reaches, and every engine takes.
const AllRows = 1 << 61

// Limit keeps Count rows after the first Offset, in an order that may leave ties.
type Limit struct {
	properties
	Input         Operation
	Order         []SortKey
	Offset, Count int64
}

// NewLimit returns a Limit.
func NewLimit(input Operation, order []SortKey, offset, count int64) *Limit {
	content := []string{fmt.Sprint(offset, count)}
	for _, key := range order {
		ScopeOf(input).column(key.Column)
		content = append(content, string(key.Column), fmt.Sprint(key.Descending, key.NullsFirst))
	}
	limit := &Limit{identify(KindLimit, []Operation{input}, content...), input, order, offset, count}
	limit.schema, limit.keys = input.Schema(), input.Keys()
	return limit
}

// Reads implements Operation.
func (l *Limit) Reads(wanted ColumnSet) []ColumnSet {
	reads := wanted.With()
	for _, key := range l.Order {
		reads.Add(key.Column)
	}
	return []ColumnSet{reads}
}

// Over implements Operation.
func (l *Limit) Over(inputs []Rewrite) Rewrite {
	order := slices.Clone(l.Order)
	for i := range order {
		order[i].Column = inputs[0].Column(order[i].Column)
	}
	return inputs[0].Under(NewLimit(inputs[0].Op, order, l.Offset, l.Count))
}
