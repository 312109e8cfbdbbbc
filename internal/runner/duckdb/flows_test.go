package duckdb_test

import (
	"fmt"
	"testing"

	"coal.dev/coal/internal/runner/duckdb"
	"coal.dev/coal/test/flows"
)

func TestFlows(t *testing.T) {
	for name, suite := range flows.All(70) {
		t.Run(name, func(t *testing.T) { newRig(t).expectSuite(suite) })
	}
}

// expectSuite compares by value, as a numeric without a size loses the zeros at its end.
func (r *rig) expectSuite(suite *flows.Suite) {
	r.exec(suite.Setup)
	result, err := duckdb.New().Execute(r.t.Context(), r.attemptAt(suite.Graph))
	r.check(err)
	if len(result.Failures) > 0 {
		r.t.Fatal(result.Failures)
	}
	for table, query := range suite.Queries {
		differences := r.csv(fmt.Sprintf(`with got as (table dw.%s), want as (%s)
			(select 'extra', * from (table got except all table want) d order by 2 limit 3) union all
			(select 'missing', * from (table want except all table got) d order by 2 limit 3)`, table, query))
		if differences != "" {
			r.t.Errorf("%s: %s\n%s", table, query, differences)
		}
	}
}
