package duckdb_test

import (
	dbsql "database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/engine/sql"
)

// plain runs SQL in a DuckDB that coal has not prepared, and returns the last statement's one value, if any.
func (r *rig) plain(statements string) string {
	r.t.Helper()
	db, err := dbsql.Open("duckdb", "?autoinstall_known_extensions=false")
	r.check(err)
	defer func() { r.check(db.Close()) }()
	var result string
	r.check(db.QueryRowContext(r.t.Context(), statements).Scan(&result))
	return result
}

func (r *rig) writeParquet(name, query string) {
	r.t.Helper()
	r.plain("copy (" + query + ") to " + sql.Literal(filepath.Join(r.folder, name)) + " (format parquet)")
}

func TestReadsCSV(t *testing.T) {
	r := newRig(t)
	r.origin = csvFiles()
	r.writeFile("a.csv", "id,extra,note\n1,x,\n2,x,\"\"\n3,x, NULL \n")
	r.writeFile("b[1].csv", "note,id\r\n\"two\r\nlines\",4\r\n")
	r.writeFile("c.csv", "id,note\n")
	r.declare("t", "*.csv", "id integer", "note text")
	r.expect("select * from t", "1,\n2,\"\"\n3, NULL \n4,\"two\r\nlines\"\n")
	r.expect("select count(*) as n from t", "4\n")

	r.declare("t", "c.csv", "id integer")
	r.expect("select * from t", "")

	r.writeFile("d.csv", "id\n1\n2.5\n")
	r.declare("t", "*.csv", "id integer")
	r.fail("select * from t", `d.csv, line 3: column "id"`, `"2.5"`)
}

func TestReadsInstantsInTheDesignsZone(t *testing.T) {
	r := newRig(t)
	r.origin = csvFiles()
	var err error
	r.catalog.Zone, err = time.LoadLocation("Europe/Madrid")
	r.check(err)
	r.writeFile("t.csv", "at\n2024-01-01 12:00\n2024-07-01T12:00:00\n2024-08-01T12:00:00Z\n2024-09-01 12:00:00.5-03:30\n")
	r.declare("t", "t.csv", "at timestamptz")
	r.expect("select * from t", "2024-01-01 11:00:00+00\n2024-07-01 10:00:00+00\n"+
		"2024-08-01 12:00:00+00\n2024-09-01 15:30:00.5+00\n")
}

func TestReadsParquet(t *testing.T) {
	r := newRig(t)
	r.origin = &engine.Files{Format: engine.Parquet}
	r.writeParquet("a.parquet", "select 1 as id, 1.5::decimal(4,1) as price, "+
		"timestamptz '2024-01-01 10:00:00+02' as at, 'x' as extra")
	r.writeParquet("b.parquet", "select null::timestamptz as at, 2.25::decimal(12,2) as price, 3000000000 as id")
	r.declare("t", "*.parquet", "id bigint", "price numeric(12,2)", "at timestamptz", "extra text")
	r.expect("select id, price, at from t", "1,1.50,2024-01-01 08:00:00+00\n3000000000,2.25,\n")
	r.fail("select extra from t", "b.parquet", `no column "extra"`)

	r.declare("t", "b.parquet", "id integer", "price numeric(12,1)", "at timestamp")
	r.fail("select id from t", "b.parquet", "3000000000")
	r.fail("select price from t", "b.parquet", "2.25")
	r.fail("select at from t", "b.parquet", "time zone")

	r.writeFile("b.parquet", "id\n1\n")
	r.fail("select id from t", "b.parquet")
}

func TestWritesCSVInTheConnectionsFormat(t *testing.T) {
	r := newRig(t)
	r.create("t", `values ('é;#', 1.5), ('a,b', null)`, "name text", "price numeric(4,2)")
	r.warehouse = &engine.Files{Format: engine.CSV, Delimiter: ";", Header: true, Encoding: "ISO-8859-1"}
	result := r.run(queries{
		"some": `select name as "a;""b", price from t`,
		"none": "select name from t where price > 9",
		"lost": "select name || '日' as v from t",
	})
	if got := r.readOutput("some"); got != "\"a;\"\"b\";price\n\"\xe9;#\";1.50\na,b;\n" || result.Rows["some"] != 2 {
		t.Errorf("wrote %q, with %+v", got, result)
	}
	if got := r.readOutput("none"); got != "name\n" {
		t.Errorf("wrote %q for no rows", got)
	}
	if len(result.Failures) != 1 || len(result.Rows) != 2 {
		t.Errorf("a character that the encoding lacks gave %+v", result)
	}
	r.warehouse = &engine.Files{Format: engine.CSV, Delimiter: "."}
	r.succeed(queries{"bare": "select price from t"})
	if got := r.readOutput("bare"); got != "\"1.50\"\n\n" {
		t.Errorf("wrote %q without a header", got)
	}
}

func TestWritesExactParquet(t *testing.T) {
	r := newRig(t)
	r.create("t", "values (9223372036854775807, 1, '2024-01-01 10:00+00'), (2, 2, null)",
		"id bigint", "n integer", "at timestamptz")
	r.warehouse = &engine.Files{Format: engine.Parquet}
	r.succeed(queries{"result": "select sum(id) as ids, avg(n) as mean, max(at) as at, count(*) as n from t"})
	got := r.plain("set TimeZone = 'UTC'; select concat_ws(' ', ids, mean, \"at\", typeof(ids), typeof(n)) " +
		"from read_parquet(" + sql.Literal(filepath.Join(r.out, "result")) + ")")
	if want := "9223372036854775809 1.50000000000000000000 2024-01-01 10:00:00+00 DECIMAL(38,0) BIGINT"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	r.fail("select 1 / sum(id) as v from t", "too small", "round it")
	r.fail("select avg(id) as v from t", "38 digits")
}

func TestScriptRunsInAPlainDuckDB(t *testing.T) {
	r := newRig(t)
	r.warehouse = csvFiles()
	r.writeFile("a.csv", "id;note;price\n1;\"\";1.00\n2;;1.01\n")
	r.writeFile("b.csv", "price;id;note\n7;3;#x\n")
	r.writeFile("bare.txt", "1;\"\";1.00\n2;;1.01\n3;#x;7\n")
	r.writeParquet("t.parquet", "from (values (1, '', 1.00), (2, null, 1.01), (3, '#x', 7)) t(id, note, price)")
	for location, files := range map[string]*engine.Files{
		"*.csv":     {Format: engine.CSV, Delimiter: ";", Header: true},
		"bare.txt":  {Format: engine.CSV, Delimiter: ";"},
		"t.parquet": {Format: engine.Parquet},
	} {
		r.origin = files
		r.declare("t", location, "id integer", "note text", "price numeric(6,2)")
		try := r.attempt(queries{
			"mean":  "select round(avg(price), 2) as mean from t where id < 3",
			"notes": "select id, note from t where now() > '2025-01-01'",
		})
		r.plain("SET TimeZone = 'Asia/Tokyo';" + string(try.Files[sql.MainFile]) + "SELECT 1")
		got := r.readOutput("mean.csv") + r.readOutput("notes.csv")
		if want := "mean\n1.01\nid,note\n1,\"\"\n2,\n3,#x\n"; got != want {
			t.Errorf("from %s wrote %q, want %q", location, got, want)
		}
		r.check(os.Remove(filepath.Join(r.out, "mean.csv")))
	}
}
