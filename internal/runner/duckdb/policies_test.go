package duckdb_test

import (
	"testing"

	"coal.dev/coal/internal/engine/sql"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/runner/duckdb"
	"coal.dev/coal/test/flows"
)

func TestEveryPolicyGivesTheSameRowsByItsOwnScript(t *testing.T) {
	scripts := map[string]physical.Policy{}
	for _, policy := range []physical.Policy{physical.MinimumCost, physical.RoundRobin, physical.MinimumMemory} {
		r, suite := newRig(t), flows.Patterns()
		r.exec(suite.Setup)
		try := r.attemptAt(suite.Graph)
		try.Work.Policy = policy
		var err error
		try.Files, err = sql.DuckDB().Generate(try.Work)
		r.check(err)
		script := string(try.Files[sql.MainFile])
		if other, same := scripts[script]; same {
			t.Errorf("%s has the script of %s", policy, other)
		}
		scripts[script] = policy
		result, err := duckdb.New().Execute(t.Context(), try)
		r.check(err)
		if len(result.Failures) > 0 {
			t.Fatal(policy, result.Failures)
		}
		r.expectTables(suite)
	}
}
