package duckdb_test

import (
	"fmt"
	"strings"
	"testing"

	"coal.dev/coal/internal/engine/sql"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/runner/duckdb"
	"coal.dev/coal/test/flows"
)

func TestFlows(t *testing.T) {
	for name, suite := range flows.All(70) {
		t.Run(name, func(t *testing.T) { newRig(t).expectSuite(suite) })
	}
}

func TestFlowsRunInAPlainDuckDB(t *testing.T) {
	suites := flows.All(7)
	for _, name := range []string{"generated", "measures", "windows"} {
		t.Run(name, func(t *testing.T) {
			r, suite := newRig(t), suites[name]
			r.exec(suite.Setup)
			r.plan = physical.Build(suite.Graph, "origin")
			for _, read := range r.plan.Reads() {
				r.writeFile(read.Table.Location, r.csv("table "+read.Table.Location, "header"))
			}
			r.origin, r.warehouse = csvFiles(), csvFiles()
			r.plain(string(r.attemptAt(suite.Graph).Files[sql.MainFile]) + "SELECT 1")

			r.warehouse = nil
			for table := range r.stage() {
				written := strings.NewReader(r.readOutput(table + ".csv"))
				_, err := r.db.PgConn().CopyFrom(t.Context(), written, "copy dw."+table+" from stdin csv header")
				r.check(err)
			}
			r.expectTables(suite)
		})
	}
}

func (r *rig) expectSuite(suite *flows.Suite) {
	r.exec(suite.Setup)
	result, err := duckdb.New().Execute(r.t.Context(), r.attemptAt(suite.Graph))
	r.check(err)
	if len(result.Failures) > 0 {
		r.t.Fatal(result.Failures)
	}
	r.expectTables(suite)
}

// expectTables compares by value, as a numeric without a size loses the zeros at its end.
func (r *rig) expectTables(suite *flows.Suite) {
	for table, query := range suite.Queries {
		differences := r.csv(fmt.Sprintf(`with got as (table dw.%s), want as (%s)
			(select 'extra', * from (table got except all table want) d order by 2 limit 3) union all
			(select 'missing', * from (table want except all table got) d order by 2 limit 3)`, table, query))
		if differences != "" {
			r.t.Errorf("%s: %s\n%s", table, query, differences)
		}
	}
}
