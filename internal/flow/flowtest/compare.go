package flowtest

import (
	"fmt"
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Compare returns an error unless two bags agree on want's columns, each of which has another ID in got.
func Compare(want, got []Row, rename func(expr.ColumnID) expr.ColumnID) error {
	var columns, renamed []expr.ColumnID
	if len(want) > 0 {
		columns = slices.Sorted(maps.Keys(want[0]))
	}
	for _, id := range columns {
		renamed = append(renamed, rename(id))
	}
	if wanted, found := bag(want, columns), bag(got, renamed); !slices.Equal(wanted, found) {
		return fmt.Errorf("in columns %v\nwant %d rows %v\n got %d rows %v", columns, len(want), wanted, len(got), found)
	}
	return nil
}

func bag(rows []Row, columns []expr.ColumnID) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = identity(row.values(columns))
	}
	slices.Sort(lines)
	return lines
}

// CheckRewrite returns an error unless a rewrite gives the original's rows, and its own claims hold. It reports
// whether there was anything to compare: not if the original fails or has broken a tie. Where the original calls
// random(), whose values depend on the order of the rows, only the number of calls is compared.
func CheckRewrite(tables Tables, original flow.Operation, rewrite flow.Rewrite) (compared bool, err error) {
	before, after := NewInterpreter(tables), NewInterpreter(tables)
	want, failed := before.Run(original)
	if failed != nil || before.Tied {
		return false, nil
	}
	got, err := after.Run(rewrite.Op)
	switch {
	case err != nil:
		return true, fmt.Errorf("only the rewrite fails: %w", err)
	case before.Draws != after.Draws:
		return true, fmt.Errorf("random() is called %d times, not %d", after.Draws, before.Draws)
	case before.Draws == 0:
		if err := Compare(want, got, rewrite.Column); err != nil {
			return true, err
		}
	}
	return true, CheckClaims(rewrite.Op, got)
}

// CheckClaims returns an error if an operation's rows break its keys, or have a NULL that its schema rules out.
func CheckClaims(op flow.Operation, rows []Row) error {
	for _, key := range op.Keys() {
		if len(slices.Compact(bag(rows, key))) < len(rows) {
			return fmt.Errorf("%v is no key of the %s: %v", key, op.Kind(), bag(rows, key))
		}
	}
	for id, column := range op.Schema() {
		if !column.Nullable && slices.ContainsFunc(rows, func(row Row) bool { return row.get(id) == nil }) {
			return fmt.Errorf("column %s of the %s has a NULL", id, op.Kind())
		}
	}
	return nil
}
