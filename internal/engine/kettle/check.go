package kettle

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/physical"
)

//go:embed sql/check_source.sql
var checkSourceSQL string

// checkSource is SQL that fails if a PostgreSQL table breaks its declaration. It scans only for what the
// catalog does not promise.
func checkSource(work engine.Work, step *physical.Step, read *physical.Read) string {
	connection := work.Connections[read.Table.Connection]
	var columns, names []string
	for i, c := range read.Columns {
		names = append(names, Identifier(c.Name))
		field := step.Fields[i].Name
		ordered := c.Type.IsText() && len(work.Plan.Ordering(step, field)) > 0
		columns = append(columns, fmt.Sprintf("(%s, %s, %s, %s, %t, %t, %t)", sqlString(c.Name), sqlString(c.Type.String()),
			sqlArray(readableFrom(c.Type)), sqlString(misfit(c)), c.NotNull, slices.Contains(read.Key, field), ordered))
	}
	return strings.NewReplacer(
		":table", sqlString(quoted(connection.Postgres.Schema)+"."+quoted(read.Table.Location)),
		":names", sqlString(strings.Join(names, ", ")), ":where", sqlString(engine.Where(read.After, Identifier)),
		":columns", strings.Join(columns, ",\n      "),
	).Replace(checkSourceSQL)
}

// readableFrom lists the base types that a declared type can read without changing their meaning; none means any.
func readableFrom(typ expr.Type) []string {
	switch {
	case typ.IsText():
		return nil
	case typ.IsFloat():
		return []string{"int2", "int4", "float4", "float8"}
	case typ.IsNumber():
		return []string{"int2", "int4", "int8", "numeric"}
	case typ.Kind == expr.Timestamp:
		return []string{"date", "timestamp"}
	default:
		return []string{map[expr.Kind]string{expr.Boolean: "bool", expr.Date: "date", expr.Instant: "timestamptz"}[typ.Kind]}
	}
}

// misfit is a condition on the values that a column's declared type cannot hold, or empty if there are none.
func misfit(c flow.TableColumn) string {
	name, typ := Identifier(c.Name), c.Type
	switch {
	case typ.IsInteger():
		highest := strconv.FormatUint(1<<(typ.Bits()-1)-1, 10)
		return fmt.Sprintf("%s <> trunc(%[1]s::numeric) OR %[1]s NOT BETWEEN -%[2]s - 1 AND %[2]s", name, highest)
	case typ.Declared:
		return fmt.Sprintf("%s <> round(%[1]s::numeric, %d) OR abs(%[1]s::numeric) >= 1e%[3]d",
			name, typ.Scale, typ.Precision-typ.Scale)
	case typ.Kind == expr.Real:
		return fmt.Sprintf("%s::float8 <> %[1]s::real", name)
	case typ.Length > 0:
		return fmt.Sprintf("length(%s) > %d", sourceValue(c), typ.Length)
	default:
		return ""
	}
}
