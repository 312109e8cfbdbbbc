package flowtest

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"time"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var firstDay = time.Date(1994, time.December, 30, 0, 0, 0, 0, time.UTC)

// RandomTables returns up to six rows for each source that feeds the operations. Declared keys and NOT NULL hold;
// foreign keys may miss. Integers are from 0 to 3, fractions from 0 to 2 by halves, texts are "", "a", "ab" and "b",
// and dates are from 1994-12-30 to 1995-01-02. Most tables that a watermark is asked of have one.
func RandomTables(random *rand.Rand, ops ...flow.Operation) Tables {
	tables := Tables{}
	flow.Walk(ops, func(op flow.Operation) {
		if source, isSource := op.(*flow.Source); isSource {
			tables[source.Table.Name] = randomRows(random, source.Table)
		}
		for _, e := range flow.Expressions(op) {
			e.Walk(func(part *expr.Expr) {
				if part.Op() == expr.Newer && random.IntN(4) > 0 {
					tables[watermarkOf(part)] = []Row{{watermark: randomValue(random, part.Args()[0].Type())}}
				}
			})
		}
	})
	return tables
}

func randomRows(random *rand.Rand, table *flow.Table) []Row {
	var rows []Row
	key, taken := table.ColumnIDs(table.PrimaryKey), map[string]bool{}
	for range []int{0, 1, 2, 3, 4, 5, 6, 6}[random.IntN(8)] {
		row := Row{}
		for _, column := range table.Columns {
			row[table.ColumnID(column.Name)] = nil
			if column.NotNull || slices.Contains(table.PrimaryKey, column.Name) || random.IntN(5) > 0 {
				row[table.ColumnID(column.Name)] = randomValue(random, column.Type)
			}
		}
		if len(rows) > 0 && len(key) == 0 && random.IntN(4) == 0 {
			row = rows[random.IntN(len(rows))]
		}
		if id := identity(row.values(key)); len(key) == 0 || !taken[id] {
			rows, taken[id] = append(rows, row), true
		}
	}
	return rows
}

func randomValue(random *rand.Rand, typ expr.Type) Value {
	switch {
	case typ.Kind == expr.Boolean:
		return Bool(random.IntN(2) == 0)
	case typ.IsText():
		return cast(Text([]string{"", "a", "ab", "b"}[random.IntN(4)]), expr.Of(expr.Text), typ)
	case typ.Kind == expr.Date:
		return Time{firstDay.AddDate(0, 0, random.IntN(4))}
	case typ.IsTemporal():
		return Time{firstDay.Add(time.Duration(random.IntN(8)) * day / 2)}
	case typ.IsFloat():
		return Float(random.IntN(5)) / 2
	case typ.Scale > 0:
		return Number{big.NewRat(random.Int64N(5), 2)}
	default:
		return Int(random.Int64N(4))
	}
}
