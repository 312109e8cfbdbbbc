// Package conformance_test checks promise 1 from end to end: whatever else is in a design, each table has the rows,
// names and types that PostgreSQL gives for its requirement alone.
package conformance_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/internal/report"
	"coal.dev/coal/internal/runner"
	"coal.dev/coal/test/pgtest"
	"coal.dev/coal/test/shop"
)

var server *pgtest.Server

func TestMain(m *testing.M) { pgtest.Main(m, &server) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// onEachEngine runs a test on DuckDB and on real Kettle.
func onEachEngine(t *testing.T, test func(t *testing.T, engine v1alpha1.Engine)) {
	t.Helper()
	t.Run("DuckDB", func(t *testing.T) { test(t, v1alpha1.EngineDuckDB) })
	t.Run("Kettle", func(t *testing.T) {
		if os.Getenv("PDI_HOME") == "" {
			t.Skip("SKIPPED, proving nothing: PDI_HOME does not name a Kettle")
		}
		test(t, v1alpha1.EngineKettle)
	})
}

// testCase is a requirement and what must come of it.
type testCase struct {
	Name string                               `json:"name"`
	SQL  string                               `json:"sql"`
	Spec *v1alpha1.InformationRequirementSpec `json:"spec"`
	Flow []v1alpha1.Step                      `json:"flow"`
	// Rows is SQL for the expected table, if that is not SQL itself, and Tables the same for each side table.
	Rows   string            `json:"rows"`
	Tables map[string]string `json:"tables"`
	// Holds has queries that must give true, for what has more than one right answer.
	Holds []string `json:"holds"`
	// Refused and Fails have words that the message must hold.
	Refused []string `json:"refused"`
	Fails   []string `json:"fails"`
	// Retried is set if it may fail merged, and succeed alone.
	Retried bool `json:"-"`
}

func (c testCase) table() string { return strings.ReplaceAll(c.Name, "-", "_") }

func readCases(t *testing.T, suites ...string) []testCase {
	t.Helper()
	var all []testCase
	for _, suite := range suites {
		content, err := os.ReadFile(filepath.Join("testdata", suite+".yaml"))
		must(t, err)
		var cases []testCase
		must(t, yaml.UnmarshalStrict(content, &cases))
		all = append(all, cases...)
	}
	return all
}

// requirementsOf names the cases so that they are merged in the order given.
func requirementsOf(design *v1alpha1.EtlDesign, cases []testCase) []v1alpha1.InformationRequirement {
	requirements := make([]v1alpha1.InformationRequirement, len(cases))
	for i, c := range cases {
		requirements[i] = shop.SQL(fmt.Sprintf("r%04d-%s", i, c.Name), c.SQL)
		if requirements[i].Spec.Flow = c.Flow; c.Spec != nil {
			requirements[i].Spec = *c.Spec
		}
		requirements[i].Spec.DesignRef.Name, requirements[i].Spec.Target.Table = design.Name, c.table()
	}
	return requirements
}

// database holds the sources in the schema public, and the warehouse in marts.
type database struct {
	*pgx.Conn
	uri string
}

func newDatabase(t *testing.T) database {
	t.Helper()
	uri, err := server.NewDatabase(t.Context())
	must(t, err)
	conn, err := pgx.Connect(t.Context(), uri)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return database{conn, uri}
}

func newShop(t *testing.T) database {
	t.Helper()
	db := newDatabase(t)
	must(t, shop.Load(t.Context(), db.Conn))
	return db
}

func (db database) exec(t *testing.T, script string) {
	t.Helper()
	must(t, db.PgConn().Exec(t.Context(), script).Close())
}

// fromCSV returns the design reading a copy of its sources as files.
func (db database) fromCSV(t *testing.T, design *v1alpha1.EtlDesign) *v1alpha1.EtlDesign {
	t.Helper()
	design, folder := design.DeepCopy(), t.TempDir()
	design.Spec.Connections = append(design.Spec.Connections, v1alpha1.Connection{
		Name: "files", Files: &v1alpha1.FilesConnection{Path: folder},
	})
	for i, source := range design.Spec.Sources {
		var content strings.Builder
		_, err := db.PgConn().CopyTo(t.Context(), &content, "copy "+source.Name+" to stdout csv header")
		must(t, err)
		must(t, os.WriteFile(filepath.Join(folder, source.Name+".csv"), []byte(content.String()), 0o600))
		design.Spec.Sources[i].Connection = "files"
	}
	return design
}

// plan merges the cases into one design.
func plan(t *testing.T, design *v1alpha1.EtlDesign, cases []testCase) *planner.Design {
	t.Helper()
	planned, err := planner.Plan(design, requirementsOf(design, cases), nil)
	must(t, err)
	return planned
}

// check merges the cases, runs the design and checks each.
func (db database) check(t *testing.T, design *v1alpha1.EtlDesign, cases []testCase) {
	t.Helper()
	planned := plan(t, design, cases)
	db.checkOutcomes(t, planned, db.run(t, planned, cases), cases)
}

// run runs a design, by way of design.json as a Job does, into an empty warehouse. It returns outcomes by table.
func (db database) run(t *testing.T, planned *planner.Design, cases []testCase) map[string]report.Requirement {
	t.Helper()
	stored, err := planned.Encode()
	must(t, err)
	planned, err = planner.Decode(stored)
	must(t, err)
	db.exec(t, "drop schema if exists marts cascade")
	var log strings.Builder
	secret := func(_, _ string) (string, error) { return db.uri, nil }
	result := runner.Run(t.Context(), planned, runner.Options{Secret: secret, Log: &log})
	if result.Error != "" {
		t.Fatalf("the run failed: %s\n%s", result.Error, log.String())
	}
	// Running requirements apart after a failure gives right tables too, and would hide a merged flow that is broken.
	anyFails := slices.ContainsFunc(cases, func(c testCase) bool { return c.Fails != nil || c.Retried })
	if attempts := strings.Count(log.String(), "running "); !anyFails && attempts != 1 {
		t.Errorf("the run took %d attempts, want 1:\n%s", attempts, log.String())
	}
	outcomes := map[string]report.Requirement{}
	for _, outcome := range result.Requirements {
		outcomes[outcome.Table] = outcome
	}
	return outcomes
}

func (db database) checkOutcomes(
	t *testing.T, planned *planner.Design, outcomes map[string]report.Requirement, cases []testCase,
) {
	t.Helper()
	plans := map[string]planner.Requirement{}
	for _, requirement := range planned.Requirements() {
		plans[requirement.Table] = requirement
	}
	for _, c := range cases {
		if fault := db.fault(t, c, plans[c.table()], outcomes[c.table()]); fault != "" {
			t.Errorf("%s: %s\n%s", c.Name, fault, c.SQL)
		}
	}
}

func (db database) fault(t *testing.T, c testCase, plan planner.Requirement, outcome report.Requirement) string {
	t.Helper()
	switch {
	case plan.Accepted == (c.Refused != nil):
		return fmt.Sprintf("accepted is %t: %s", plan.Accepted, plan.Message)
	case c.Refused != nil:
		return db.unpublished(t, c, plan.Message, c.Refused)
	case c.Fails != nil:
		return db.unpublished(t, c, outcome.Message, c.Fails)
	case !outcome.Published:
		return "not published: " + outcome.Message
	default:
		return db.wrongRows(t, c)
	}
}

func (db database) wrongRows(t *testing.T, c testCase) string {
	t.Helper()
	queries := map[string]string{}
	if rows := cmp.Or(c.Rows, c.SQL); rows != "" || len(c.Holds) == 0 {
		queries[c.table()] = rows
	}
	maps.Copy(queries, c.Tables)
	for _, table := range slices.Sorted(maps.Keys(queries)) {
		if difference := db.difference(t, table, queries[table]); difference != "" {
			return table + " has " + difference
		}
	}
	for _, query := range c.Holds {
		var holds bool
		if err := db.QueryRow(t.Context(), query).Scan(&holds); err != nil || !holds {
			return fmt.Sprintf("this does not hold (%v): %s", err, query)
		}
	}
	return ""
}

func (db database) unpublished(t *testing.T, c testCase, message string, words []string) string {
	t.Helper()
	var exists bool
	name := pgx.Identifier{"marts", c.table()}.Sanitize()
	must(t, db.QueryRow(t.Context(), "select to_regclass($1) is not null", name).Scan(&exists))
	if exists {
		return "a table was published"
	}
	for _, word := range words {
		if !strings.Contains(strings.ToLower(message), strings.ToLower(word)) {
			return fmt.Sprintf("the message lacks %q: %s", word, message)
		}
	}
	return ""
}
