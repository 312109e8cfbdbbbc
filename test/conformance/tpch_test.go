package conformance_test

import (
	"fmt"
	"maps"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/manifest"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/test/tpch"
)

// scans counts the times that PostgreSQL has begun to read each table of the schema public.
func (db database) scans(t *testing.T) map[string]int {
	t.Helper()
	// A session's counts are in only once it has ended, or has been asked for them.
	db.exec(t, `do $$ begin
		while exists (select from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()
			and backend_type = 'client backend') loop
			perform pg_sleep(0.05), pg_stat_clear_snapshot();
		end loop;
	end $$; select pg_stat_force_next_flush()`)
	rows, err := db.Query(t.Context(),
		"select relname, seq_scan + idx_scan from pg_stat_user_tables where schemaname = 'public'")
	must(t, err)
	counts := map[string]int{}
	for rows.Next() {
		var table string
		var count int
		must(t, rows.Scan(&table, &count))
		counts[table] = count
	}
	must(t, rows.Err())
	return counts
}

func TestThePapersSixQueriesMergedReadEachSourceOnce(t *testing.T) {
	db := newDatabase(t)
	must(t, tpch.Load(t.Context(), db.uri, 0.1))
	db.exec(t, "analyze")
	var cases []testCase
	for _, number := range []int{3, 5, 7, 8, 9, 10} {
		query, err := tpch.Query(number)
		must(t, err)
		cases = append(cases, testCase{Name: fmt.Sprint("q", number), SQL: query})
	}
	example, err := manifest.Read([]string{"../../examples/tpch/design.yaml"}, nil)
	must(t, err)
	once := map[string]int{}
	for _, source := range example.Design.Spec.Sources {
		once[source.Name] = 1
	}

	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		design := example.Design.DeepCopy()
		design.Spec.Engine = engine
		planned := plan(t, design, cases)
		before := db.scans(t)
		outcomes := db.run(t, planned, cases)
		scans := db.scans(t)
		for table := range scans {
			scans[table] -= before[table]
		}
		if !maps.Equal(scans, once) {
			t.Errorf("PostgreSQL counts these scans: %v", scans)
		}
		db.checkOutcomes(t, planned, outcomes, cases)

		sharedJoins := 0
		for _, op := range planned.Summary().Operations {
			if op.Kind == flow.KindJoin && len(op.Requirements) > 1 {
				sharedJoins++
			}
		}
		if sharedJoins == 0 {
			t.Errorf("the queries share no join:\n%s", planned.Summary().Text())
		}
	})
}

func TestAllOfTPCHInOneDesign(t *testing.T) {
	db := newDatabase(t)
	must(t, tpch.Load(t.Context(), db.uri, 0.02))
	db.exec(t, "create index on lineitem (l_partkey)") // PostgreSQL runs a correlated subquery once for each row.
	queries, err := tpch.Queries()
	must(t, err)
	var cases []testCase
	for i, query := range queries {
		cases = append(cases, testCase{Name: fmt.Sprint("q", i+1), SQL: query})
	}
	example, err := manifest.Read([]string{"../../examples/tpch/design.yaml"}, nil)
	must(t, err)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		design := example.Design.DeepCopy()
		design.Spec.Engine = engine
		checkJoinsHaveKeys(t, design, cases)
		db.check(t, design, cases)
		if empty := db.emptyTables(t, cases); len(cases) != 22 || len(empty) > 0 {
			t.Errorf("of %d queries, these prove nothing: %v", len(cases), empty)
		}
	})
}

// emptyTables names the cases whose table has no row, or none but NULLs.
func (db database) emptyTables(t *testing.T, cases []testCase) []string {
	t.Helper()
	var empty []string
	for _, c := range cases {
		var found bool
		query := "select exists (select from marts." + c.table() + " r where not r is null)"
		must(t, db.QueryRow(t.Context(), query).Scan(&found))
		if !found {
			empty = append(empty, c.Name)
		}
	}
	return empty
}

// checkJoinsHaveKeys checks that no case, planned alone, pairs all the rows of two inputs, unless one is tiny.
func checkJoinsHaveKeys(t *testing.T, design *v1alpha1.EtlDesign, cases []testCase) {
	t.Helper()
	const tiny = 10
	for _, c := range cases {
		planned := plan(t, design, []testCase{c})
		for _, step := range planned.Work([]string{planned.Requirements()[0].Name}).Plan.Steps {
			join, isJoin := step.Action.(*physical.Join)
			if isJoin && len(join.Keys) == 0 && min(step.Inputs[0].Rows, step.Inputs[1].Rows) > tiny {
				t.Errorf("%s pairs %.0f rows with %.0f: %s", c.Name, step.Inputs[0].Rows, step.Inputs[1].Rows, step.Summary)
			}
		}
	}
}
