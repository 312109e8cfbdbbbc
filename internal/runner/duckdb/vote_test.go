package duckdb_test

import (
	"strings"
	"testing"

	"coal.dev/coal/internal/runner/duckdb"
	"coal.dev/coal/test/flows"
)

func TestReplicasWithoutAMajorityFail(t *testing.T) {
	r := newRig(t)
	suite, message := flows.Undecided()
	r.exec(suite.Setup)
	result, err := duckdb.New().Execute(t.Context(), r.attemptAt(suite.Graph))
	r.check(err)
	if len(result.Rows) > 0 || len(result.Failures) != 1 || !strings.Contains(result.Failures[0].Message, message) {
		t.Errorf("got %+v, want only the failure %q", result, message)
	}
}
