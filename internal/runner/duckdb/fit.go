package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// misfits lists, for a declared kind, the stored types whose text it would read without complaint but with loss.
// They are spelt as PostgreSQL and DuckDB do, in lower case.
var misfits = map[expr.Kind][]string{
	expr.Real:      {"double precision", "double", "numeric", "decimal", "integer", "uinteger", "bigint", "ubigint"},
	expr.Double:    {"numeric", "decimal", "bigint", "ubigint"},
	expr.Date:      {"timestamp with time zone", "timestamptz_ns"},
	expr.Timestamp: {"timestamp with time zone", "timestamptz_ns"},
}

// checkFit refuses a declared type that would change a stored column's values. Others are checked value by value.
func checkFit(column flow.TableColumn, stored string) error {
	name, _, _ := strings.Cut(strings.ToLower(stored), "(")
	if slices.Contains(misfits[column.Type.Kind], name) {
		return fmt.Errorf("column %q is declared %s, which would change its values: it is stored as %s; "+
			"declare that, and cast it in the requirement", column.Name, column.Type, strings.ToLower(stored))
	}
	return nil
}
