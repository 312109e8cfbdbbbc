package conformance_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"coal.dev/coal/api/v1alpha1"
	generator "coal.dev/coal/internal/engine/sql"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/internal/runner"
	"coal.dev/coal/test/shop"
)

const (
	everyType = `select id, items::smallint as "Small one", total, total * 1.5 as wide, total / 7 as quotient,
		total::numeric as free, total::float8 / 3 as double, (total / 3)::real as single, status::char(9) as padded,
		status::varchar(9) as bounded, note, placed, placed::timestamp as midnight, paid_at, items > 2 as many
		from orders where id % 7 = 0`
	notes   = "select note from orders where id % 7 = 0"
	busy    = "select status, count(*) as n, avg(total) as mean from orders group by 1 having count(*) > 1"
	rounded = "select status, round(mean, 2) as mean, n + 1 as n from "
)

func ephemeralCase(name, query string) testCase {
	spec := &v1alpha1.InformationRequirementSpec{SQL: query, Target: v1alpha1.Target{Mode: v1alpha1.ModeEphemeral}}
	return testCase{Name: name, Spec: spec}
}

// Each reader comes before its upstream by name. Where an upstream's rows are up to chance, Rows reads its table.
var (
	readerCases = []testCase{
		{Name: "copy", SQL: "table warehouse.every_type", Rows: everyType},
		{Name: "one-column", SQL: `table warehouse."no[t]es*"`, Rows: notes},
		{Name: "through", SQL: rounded + "warehouse.view", Rows: rounded + "(" + busy + ") b"},
		{
			Name: "twice", SQL: "select a.id, b.luck from warehouse.chance a join warehouse.chance b on a.luck = b.luck",
			Rows: "select a.id, b.luck from marts.chance a join marts.chance b on a.luck = b.luck",
		},
		{
			Name: "with-source", SQL: "select c.luck, o.total from warehouse.chance c left join orders o using (id)",
			Rows: "select c.luck, o.total from marts.chance c left join orders o using (id)",
		},
		{Name: "counted", SQL: "select count(*) from warehouse.every_type", Rows: "select count(*) from marts.every_type"},
		{
			Name: "cube", Rows: "select many, sum(wide) as wide from (" + everyType + ") e group by 1",
			Spec: &v1alpha1.InformationRequirementSpec{
				Fact: "warehouse.every_type", Dimensions: []v1alpha1.NamedExpression{{Name: "many", Expression: "many"}},
				Measures: []v1alpha1.NamedExpression{{Name: "wide", Expression: "sum(wide)"}},
			},
		},
	}
	upstreamCases = []testCase{
		ephemeralCase("view", "table warehouse.busy"),
		{Name: "busy", SQL: busy},
		{Name: "every-type", SQL: everyType},
		{Name: "no[t]es*", SQL: notes},
		{Name: "chance", SQL: "select id, random() as luck from orders order by 2 limit 20"},
	}
)

// load runs a design into the warehouse as it is, and wants rows in every table that was asked for.
func (db database) load(t *testing.T, planned *planner.Design, options runner.Options) {
	t.Helper()
	var log strings.Builder
	options.Secret, options.Log = func(_, _ string) (string, error) { return db.uri, nil }, &log
	for _, outcome := range runner.Run(t.Context(), planned, options).Requirements {
		if outcome.Rows == 0 {
			t.Fatalf("%s: %s\n%s", outcome.Name, outcome.Message, log.String())
		}
	}
	if strings.Contains(log.String(), "run again") {
		t.Errorf("the merged flow failed:\n%s", log.String())
	}
}

func (db database) checkReaders(t *testing.T, how string) {
	t.Helper()
	for _, c := range readerCases {
		if fault := db.difference(t, c.table(), c.Rows); fault != "" {
			t.Errorf("%s, %s: %s", how, c.Name, fault)
		}
	}
}

func onlyReaders(planned *planner.Design) (options runner.Options) {
	for _, reader := range planned.Requirements()[:len(readerCases)] {
		options.Only = append(options.Only, reader.Name)
	}
	return options
}

func TestAReaderAgreesWithThePublishedTable(t *testing.T) {
	db := newShop(t)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		planned := plan(t, shop.Design(engine), slices.Concat(readerCases, upstreamCases))
		db.exec(t, "drop schema if exists marts cascade")
		db.load(t, planned, runner.Options{})
		db.checkReaders(t, "merged")
		var view *string
		if must(t, db.QueryRow(t.Context(), "select to_regclass('marts.view')::text").Scan(&view)); view != nil {
			t.Error("an Ephemeral requirement has a table")
		}

		for _, c := range readerCases {
			db.exec(t, "delete from marts."+c.table())
		}
		db.load(t, planned, onlyReaders(planned))
		db.checkReaders(t, "without their upstreams")
	})
}

func TestAReaderThatRunsApartAgreesWithTheStagedTable(t *testing.T) {
	db := newShop(t)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		reader := readerCases[4]
		db.load(t, plan(t, shop.Design(engine), []testCase{reader, upstreamCases[4]}), runner.Options{Separate: true})
		if fault := db.difference(t, reader.table(), reader.Rows); fault != "" {
			t.Error(fault)
		}
	})
}

func TestAFailureReachesItsReadersAndNoOthers(t *testing.T) {
	db := newShop(t)
	const share = "select id, 1 / (items - items) as share from orders"
	cases := []testCase{
		{Name: "far", SQL: "select count(*) from warehouse.near", Fails: []string{"warehouse.near", "r0002-bad", "zero"}},
		// It needs no column that fails, and yet the table that it reads is not published.
		{Name: "near", SQL: "select id from warehouse.bad", Fails: []string{"warehouse.bad", "zero"}},
		{Name: "bad", SQL: share, Fails: []string{"zero"}},
		{Name: "guilty", SQL: "select 1 / (id - id) as x from warehouse.chance", Fails: []string{"zero"}},
		readerCases[4],
		{Name: "chance", SQL: upstreamCases[4].SQL, Rows: "table marts.chance"},
	}
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) { db.check(t, shop.Design(engine), cases) })
}

func TestAReaderAgreesWithThePublishedFile(t *testing.T) {
	db := newShop(t)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		warehouses := []v1alpha1.FilesConnection{{Format: v1alpha1.FormatCSV, Delimiter: ";", Header: new(false)}}
		if engine == v1alpha1.EngineDuckDB {
			warehouses = append(warehouses, v1alpha1.FilesConnection{}, v1alpha1.FilesConnection{Format: v1alpha1.FormatParquet})
		}
		for _, files := range warehouses {
			design := shop.Design(engine)
			files.Path, design.Spec.TimeZone = t.TempDir(), "Asia/Tokyo"
			design.Spec.Connections[1] = v1alpha1.Connection{Name: "dw", Files: &files}
			planned := plan(t, design, slices.Concat(readerCases, upstreamCases))
			apart := runner.Options{Separate: true}
			for _, requirement := range planned.Requirements() {
				if engine == v1alpha1.EngineDuckDB || slices.Contains(copied, requirement.Table) { // Kettle is slow to start.
					apart.Only = append(apart.Only, requirement.Name)
				}
			}
			db.load(t, planned, apart)
			checkCopies(t, files)
			db.load(t, planned, runner.Options{Only: apart.Only[:len(copied)/2]})
			checkCopies(t, files)
		}
	})
}

// copied has the first readers, each followed by the table that it copies.
var copied = []string{"copy", "every_type", "one_column", "no[t]es*"}

// checkCopies compares the files of the readers that copy a table with that table's, and removes them.
func checkCopies(t *testing.T, files v1alpha1.FilesConnection) {
	t.Helper()
	extension, rowsOf := ".csv", csvLines
	if files.Format == v1alpha1.FormatParquet {
		extension, rowsOf = ".parquet", parquetRows
	}
	for pair := range slices.Chunk(copied, 2) {
		reader, upstream := filepath.Join(files.Path, pair[0]+extension), filepath.Join(files.Path, pair[1]+extension)
		if got, want := rowsOf(t, reader), rowsOf(t, upstream); got != want {
			t.Errorf("%s differs from %s:\n%.600s\n%.600s", reader, upstream, got, want)
		}
		must(t, os.Remove(reader))
	}
}

func csvLines(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return strings.Join(slices.Sorted(strings.Lines(string(content))), "")
}

func parquetRows(t *testing.T, path string) (rows string) {
	t.Helper()
	duck, err := sql.Open("duckdb", "")
	must(t, err)
	const query = "select string_agg(r::varchar, chr(10) order by r::varchar) from read_parquet($1) r"
	must(t, duck.QueryRowContext(t.Context(), query, generator.EscapeGlob(path)).Scan(&rows))
	must(t, duck.Close())
	return rows
}
