package cost

import (
	"math"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Guesses for what a design does not declare.
const (
	defaultRows      = 10_000
	defaultDistinct  = 25
	distinctDates    = 2500
	distinctMeasures = 10_000
)

func tableRows(table *flow.Table) float64 {
	if table.Rows == 0 {
		return defaultRows
	}
	return float64(table.Rows)
}

func sourceOf(table *flow.Table) *opaque {
	source := adding(nil, tableRows(table))
	for _, column := range table.Columns {
		values, isKey := distinctValues(table, column)
		d := domain{
			values: min(values, source.rows), kept: 1, key: isKey || slices.Contains(table.PrimaryKey, column.Name),
			column: table.ColumnID(column.Name), origin: table.Name, originRows: source.rows,
		}
		if !column.NotNull && !slices.Contains(table.PrimaryKey, column.Name) {
			d.nulls = nullShare
		}
		source.own[d.column] = d
	}
	return source
}

func distinctValues(table *flow.Table, column flow.TableColumn) (values float64, isKey bool) {
	if slices.Equal(table.PrimaryKey, []string{column.Name}) {
		return tableRows(table), true
	}
	values = math.Inf(1)
	for _, key := range table.ForeignKeys {
		if slices.Contains(key.Columns, column.Name) {
			values = min(values, tableRows(key.References))
		}
	}
	switch {
	case !math.IsInf(values, 1):
		return values, true
	case column.Type.Kind == expr.Boolean:
		return 2, false
	case column.Type.Kind == expr.Date:
		return distinctDates, false
	case column.Type.IsText():
		return defaultDistinct, false
	default:
		return distinctMeasures, false
	}
}
