package flow

import (
	"slices"
	"strconv"

	"coal.dev/coal/internal/expr"
)

// Values gives rows of constants. One row of no columns is what a SELECT without FROM reads.
type Values struct {
	properties
	// Rows has at least one row. The constants at one position have one type.
	Rows    [][]*expr.Expr
	Columns []expr.ColumnID
}

// NewValues returns a Values.
func NewValues(rows [][]*expr.Expr) *Values {
	content := append(expr.Keys(slices.Concat(rows...)), strconv.Itoa(len(rows)))
	values := &Values{properties: identify(KindValues, nil, content...), Rows: rows}
	values.schema = Schema{}
	for i, first := range rows[0] {
		id := generated(string(values.id), strconv.Itoa(i))
		nullable := slices.ContainsFunc(rows, func(row []*expr.Expr) bool { return row[i].Nullable() })
		values.Columns = append(values.Columns, id)
		values.schema[id] = Column{Type: first.Type(), Nullable: nullable, Hint: "column" + strconv.Itoa(i+1)}
	}
	if len(rows) == 1 {
		values.keys = []Key{{}}
	}
	return values
}

// Reads implements Operation.
func (v *Values) Reads(ColumnSet) []ColumnSet { return nil }

// Over implements Operation.
func (v *Values) Over([]Rewrite) Rewrite { return Keep(v) }
