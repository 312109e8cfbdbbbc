package translate_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
	"coal.dev/coal/internal/rules"
	"coal.dev/coal/internal/translate"
	"coal.dev/coal/test/pgtest"
)

var (
	server *pgtest.Server
	seeds  = flag.Int("seeds", 800, "how many random queries to check")
)

func TestMain(m *testing.M) { pgtest.Main(m, &server) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// smallTables returns a, which has a key, b, which has a column that is never NULL, and c.
func smallTables() (translate.Catalog, []flow.Operation) {
	catalog := translate.Catalog{Zone: time.UTC, Sources: map[string]translate.Source{}}
	var sources []flow.Operation
	for _, name := range []string{"a", "b", "c"} {
		table := &flow.Table{Name: name, Connection: "db", Columns: []flow.TableColumn{
			{Name: "x", Type: expr.Of(expr.Integer), NotNull: name != "c"}, {Name: "y", Type: expr.Of(expr.Integer)},
		}}
		if name == "a" {
			table.PrimaryKey = []string{"x"}
		}
		catalog.Sources[name], sources = translate.Source{Table: table}, append(sources, flow.NewSource(table))
	}
	return catalog, sources
}

// written returns rows as SQL writes them, sorted.
func written(rows []flowtest.Row, x, y expr.ColumnID) []string {
	var texts []string
	for _, row := range rows {
		texts = append(texts, strings.ReplaceAll(fmt.Sprintf("(%v,%v)", row[x], row[y]), "<nil>", "null"))
	}
	return slices.Sorted(slices.Values(texts))
}

func fill(t *testing.T, conn *pgx.Conn, catalog translate.Catalog, tables flowtest.Tables) string {
	t.Helper()
	script := "delete from a; delete from b; delete from c;"
	for name, rows := range tables {
		if table := catalog.Sources[name].Table; len(rows) > 0 {
			values := written(rows, table.ColumnID("x"), table.ColumnID("y"))
			script += fmt.Sprintf(" insert into %s values %s;", name, strings.Join(values, ","))
		}
	}
	must(t, conn.PgConn().Exec(t.Context(), script).Close())
	return script
}

func TestRandomNestsOfQueriesGivePostgresRows(t *testing.T) {
	uri, err := server.NewDatabase(t.Context())
	must(t, err)
	conn, err := pgx.Connect(t.Context(), uri)
	must(t, err)
	defer conn.Close(context.Background())
	must(t, conn.PgConn().Exec(t.Context(), `set jit = off;
		create temp table a (x int, y int); create temp table b (like a); create temp table c (like a)`).Close())
	catalog, sources := smallTables()
	withRows := 0
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		sql := randomQuery(random, 1+seed%3)
		tables := flowtest.RandomTables(random, sources...)
		script := fill(t, conn, catalog, tables)
		var want []string
		err := conn.QueryRow(t.Context(), `select array_agg(r order by r) from (`+
			`select format('(%s,%s)', coalesce(x::text, 'null'), coalesce(y::text, 'null')) collate "C" as r from (`+sql+
			`) whole) texts`, pgx.QueryExecModeExec).Scan(&want)
		if err != nil && strings.Contains(err.Error(), "FULL JOIN is only supported with") {
			continue
		}
		must(t, err)
		if fault := faultOf(catalog, sql, tables, want); fault != "" {
			t.Errorf("seed %d: %s\n%s\n%s", seed, fault, sql, script)
		}
		withRows += min(len(want), 1)
	}
	if withRows < *seeds/3 {
		t.Errorf("only %d of %d queries gave rows", withRows, *seeds)
	}
}

func faultOf(catalog translate.Catalog, sql string, tables flowtest.Tables, want []string) string {
	target, err := catalog.SQL(translate.Destination{Requirement: "r", Table: "r"}, sql)
	if err != nil {
		return err.Error()
	}
	for i, target := range []*flow.Target{target, rules.Normalize(target)} {
		rows, err := flowtest.NewInterpreter(tables).Run(target)
		if got := written(rows, "x", "y"); err != nil || !slices.Equal(got, want) {
			return fmt.Sprintf("%s: got %v, %v, want %v", []string{"as written", "normalized"}[i], got, err, want)
		}
	}
	return ""
}
