package flow_test

import (
	"fmt"
	"slices"
	"testing"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
)

func dependenciesOf(op flow.Operation) flow.Dependencies {
	return flow.DependenciesOf(op, dependenciesOf)
}

func TestKeysAndDependenciesHoldOnRandomRows(t *testing.T) {
	checked := 0
	for seed := range uint64(1500) {
		m := flowtest.NewMaker(seed)
		op := m.Flow(1 + m.IntN(2))
		rows, err := flowtest.NewInterpreter(flowtest.RandomTables(m.Rand, op)).Run(op)
		if err != nil {
			continue
		}
		if err := flowtest.CheckClaims(op, rows); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, flowtest.Print(op))
		}
		ids := op.Schema().IDs()
		for range 6 {
			given := []expr.ColumnID{ids[m.IntN(len(ids))], ids[m.IntN(len(ids))]}[:m.IntN(3)]
			closure := dependenciesOf(op).Closure(given...)
			determined := slices.DeleteFunc(slices.Clone(ids), func(id expr.ColumnID) bool { return !closure[id] })
			if len(rows) > 1 && len(determined) > len(given) {
				checked++
			}
			if distinct(rows, determined) != distinct(rows, given) {
				t.Fatalf("seed %d: %v do not determine %v in %v of\n%s", seed, given, determined, rows, flowtest.Print(op))
			}
		}
	}
	if checked < 200 {
		t.Errorf("only %d dependencies were put to the test", checked)
	}
}

func distinct(rows []flowtest.Row, columns []expr.ColumnID) int {
	seen := map[string]bool{}
	for _, row := range rows {
		values := ""
		for _, id := range columns {
			values += fmt.Sprint(row[id], ",")
		}
		seen[values] = true
	}
	return len(seen)
}
