package warehouse_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/runner/warehouse"
	"coal.dev/coal/test/pgtest"
)

const (
	shop  = "default/shop"
	rival = "default/rival"
)

var server *pgtest.Server

func TestMain(m *testing.M) { pgtest.Main(m, &server) }

// site is where a warehouse is, as executors and users see it. Rows are lines of CSV.
type site interface {
	open(ctx context.Context, owner string, log io.Writer) (warehouse.Warehouse, error)
	fill(staging string, rows ...string)
	rows(table string) []string
	// replaceByHand puts a table with the row 9 in place of any other of that name.
	replaceByHand(table string)
	stagingAreas() []string
	// restore sets up the fixture of format version 1, labelled with the given version.
	restore(version int)
}

func onEachSite(t *testing.T, test func(*WithT, site)) {
	t.Helper()
	t.Run("postgres", func(t *testing.T) { test(NewWithT(t), newDatabase(t)) })
	t.Run("files", func(t *testing.T) { test(NewWithT(t), newFolder(t)) })
}

// target has the given columns, each "NAME" for an integer or "NAME:KIND". The default is one, n.
func target(table string, columns ...string) warehouse.Target {
	if len(columns) == 0 {
		columns = []string{"n"}
	}
	result := warehouse.Target{Holding: warehouse.Holding{Table: table, Requirement: "for-" + table}}
	for _, column := range columns {
		name, kind, typed := strings.Cut(column, ":")
		if !typed {
			kind = "integer"
		}
		result.Columns = append(result.Columns, physical.Column{Name: name, Type: expr.Of(expr.Kind(kind))})
	}
	return result
}

// session is an open warehouse.
type session struct {
	warehouse.Warehouse
	*WithT
	site site
	run  warehouse.Run
}

func open(g *WithT, s site, owner string) session {
	g.THelper()
	opened, err := s.open(context.Background(), owner, io.Discard)
	g.Expect(err).NotTo(HaveOccurred())
	return session{opened, g, s, warehouse.Run{}}.on(1)
}

// on makes the session the run of a day in January 2030.
func (s session) on(day int) session {
	s.run = warehouse.Run{ID: fmt.Sprint("day-", day), At: time.Date(2030, time.January, day, 0, 0, 0, 0, time.UTC)}
	return s
}

func (s session) stage(target warehouse.Target, rows ...string) warehouse.Staged {
	s.THelper()
	staging, err := s.Stage(context.Background(), target)
	s.Expect(err).NotTo(HaveOccurred())
	s.site.fill(staging, rows...)
	return warehouse.Staged{Target: target, Rows: int64(len(rows))}
}

func (s session) publish(staged ...warehouse.Staged) map[string]error {
	s.THelper()
	publication, err := s.Publish(context.Background(), s.run, staged)
	s.Expect(err).NotTo(HaveOccurred())
	return publication.Failed
}

func (s session) load(target warehouse.Target, rows ...string) {
	s.THelper()
	s.Expect(s.publish(s.stage(target, rows...))).To(BeEmpty())
}

func failing(table, cause string) OmegaMatcher {
	return And(HaveLen(1), HaveKeyWithValue(table, MatchError(ContainSubstring(cause))))
}

type database struct {
	*WithT
	t      *testing.T
	uri    string
	schema string
	conn   *pgx.Conn
}

func newDatabase(t *testing.T) *database {
	t.Helper()
	d := &database{WithT: NewWithT(t), t: t, schema: "marts"}
	var err error
	d.uri, err = server.NewDatabase(t.Context())
	d.Expect(err).NotTo(HaveOccurred())
	d.conn = d.connect()
	return d
}

func (d *database) connect() *pgx.Conn {
	conn, err := pgx.Connect(d.t.Context(), d.uri)
	d.Expect(err).NotTo(HaveOccurred())
	d.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func (d *database) exec(sql string) {
	d.THelper()
	d.Expect(d.conn.Exec(d.t.Context(), sql)).Error().NotTo(HaveOccurred())
}

func (d *database) query(sql string) []string {
	d.THelper()
	rows, _ := d.conn.Query(d.t.Context(), sql)
	found, err := pgx.CollectRows(rows, pgx.RowTo[string])
	d.Expect(err).NotTo(HaveOccurred())
	return found
}

func (d *database) qualify(table string) string { return pgx.Identifier{d.schema, table}.Sanitize() }

func (d *database) open(ctx context.Context, owner string, log io.Writer) (warehouse.Warehouse, error) {
	return warehouse.OpenPostgres(ctx, d.connect(), d.schema, owner, log)
}

func (d *database) fill(staging string, rows ...string) {
	from, copyIn := strings.NewReader(strings.Join(rows, "\n")), "copy "+d.qualify(staging)+" from stdin csv"
	d.Expect(d.conn.PgConn().CopyFrom(d.t.Context(), from, copyIn)).Error().NotTo(HaveOccurred())
}

func (d *database) rows(table string) []string {
	return d.query("select trim(whole::text, '()') from " + d.qualify(table) + " whole order by 1")
}

func (d *database) replaceByHand(table string) {
	d.exec(fmt.Sprintf("drop table if exists %[1]s; create table %[1]s as select 9 as n", d.qualify(table)))
}

func (d *database) stagingAreas() []string {
	return d.query("select tablename::text from pg_tables where starts_with(tablename, '_coal_stage')")
}

func (d *database) restore(version int) {
	dump, err := os.ReadFile("testdata/v1.sql")
	d.Expect(err).NotTo(HaveOccurred())
	d.exec(fmt.Sprintf("%s update marts._coal_version set version = %d", dump, version))
}

type folder struct {
	*WithT
	path    string
	options engine.Files
}

func newFolder(t *testing.T) *folder {
	t.Helper()
	options := engine.Files{Format: engine.CSV, Delimiter: ",", Header: true}
	return &folder{WithT: NewWithT(t), path: filepath.Join(t.TempDir(), "marts [new]"), options: options}
}

func (f *folder) open(ctx context.Context, owner string, log io.Writer) (warehouse.Warehouse, error) {
	return warehouse.OpenFiles(ctx, f.path, f.options, owner, log)
}

func (f *folder) write(path, content string) {
	f.Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
}

func (f *folder) read(name string) string {
	content, err := os.ReadFile(filepath.Join(f.path, name))
	f.Expect(err).NotTo(HaveOccurred())
	return string(content)
}

func (f *folder) fill(staging string, rows ...string) {
	f.write(staging, strings.Join(append([]string{"n"}, rows...), "\n")+"\n")
}

func (f *folder) rows(table string) []string { return strings.Fields(f.read(table + ".csv"))[1:] }

func (f *folder) replaceByHand(table string) { f.fill(filepath.Join(f.path, table+".csv"), "9") }

func (f *folder) stagingAreas() []string {
	found, err := filepath.Glob(filepath.Join(filepath.Dir(f.path), "*", ".coal", "*.staging", "*"))
	f.Expect(err).NotTo(HaveOccurred())
	return found
}

func (f *folder) restore(version int) {
	f.Expect(os.CopyFS(f.path, os.DirFS("testdata/v1"))).To(Succeed())
	const record = ".coal/owners.json"
	f.write(filepath.Join(f.path, record), strings.Replace(f.read(record), ": 1", fmt.Sprint(": ", version), 1))
}
