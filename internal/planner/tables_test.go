package planner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"coal.dev/coal/internal/planner"
)

func quarantining(table string) string {
	return fmt.Sprintf(`flow: [{name: r, source: orders},
		{name: c, check: {condition: total > 0, quarantine: %s}}]`, table)
}

func keying(lookup string) string {
	return fmt.Sprintf(`flow: [{name: r, source: visit},
		{name: k, surrogateKey: {columns: [customer_id], as: customer_key, lookup: %s}}]`, lookup)
}

func TestSideTablesAndLookupsAreHeldLikeTargets(t *testing.T) {
	const loadsT = "target: {table: t}, sql: table refund"
	var design *planner.Design
	for _, step := range []struct {
		what   string
		wanted requirements
		want   string // Each requirement's tables and lookups, after a ! if it is refused.
	}{
		{"the first by name wins", requirements{declared("m", quarantining("t")), declared("z", loadsT)}, "m,t !"},
		{
			"an earlier name does not take it",
			requirements{declared("a", loadsT), declared("b", keying("t")), declared("m", quarantining("t"))}, "! !b m,t",
		},
		{"nor while its holder is refused", requirements{declared("a", loadsT), declared("m", "sql: x")}, "! !m,t"},
		{
			"a lookup is shared",
			requirements{declared("b", keying("t")), declared("c", keying("t")), declared("z", loadsT)}, "b,t c,t !",
		},
		{
			"and is no one's table while any uses it",
			requirements{declared("a", quarantining("t")), declared("c", keying("t"))}, "!a c,t",
		},
	} {
		design = decode(t, encode(t, plan(t, design, step.wanted...)))
		var got []string
		for _, r := range design.Requirements() {
			got = append(got, map[bool]string{false: "!"}[r.Accepted]+strings.Join(slices.Concat(r.Tables(), r.Lookups), ","))
		}
		if strings.Join(got, " ") != step.want {
			t.Fatalf("%s: got %q, want %q", step.what, got, step.want)
		}
	}
}
