// Package tpch makes TPC-H data and queries with DuckDB's dbgen, for tests and the demo.
package tpch

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2" // The driver "duckdb".
	"github.com/jackc/pgx/v5"
)

var primaryKeys = map[string]string{
	"region":   "r_regionkey",
	"nation":   "n_nationkey",
	"supplier": "s_suppkey",
	"customer": "c_custkey",
	"part":     "p_partkey",
	"partsupp": "ps_partkey, ps_suppkey",
	"orders":   "o_orderkey",
	"lineitem": "l_orderkey, l_linenumber",
}

// Query returns the text of TPC-H query n, from 1 to 22.
func Query(n int) (string, error) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return "", err
	}
	defer db.Close()
	var query string
	if err := db.QueryRow("select query from tpch_queries() where query_nr = ?", n).Scan(&query); err != nil {
		return "", fmt.Errorf("TPC-H query %d: %w", n, err)
	}
	return query, nil
}

// Load creates and fills the eight tables, with their primary keys, in the schema public.
func Load(ctx context.Context, postgresURI string, scale float64) error {
	dir, err := os.MkdirTemp("", "coal-tpch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	tables, err := generate(ctx, dir, scale)
	if err != nil {
		return err
	}
	conn, err := pgx.Connect(ctx, postgresURI)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, table := range tables {
		if err := table.load(ctx, conn); err != nil {
			return fmt.Errorf("load %s: %w", table.name, err)
		}
	}
	return nil
}

// table is a generated CSV file, with its columns as CREATE TABLE lists them.
type table struct{ name, file, columns string }

const describeColumns = `
	select string_agg(column_name || ' ' || replace(data_type, 'VARCHAR', 'text') || ' not null', ', '
		order by ordinal_position)
	from information_schema.columns where table_name = ?`

func generate(ctx context.Context, dir string, scale float64) ([]table, error) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, fmt.Sprintf("call dbgen(sf = %g)", scale)); err != nil {
		return nil, fmt.Errorf("generate TPC-H at scale %g: %w", scale, err)
	}
	var tables []table
	for name := range primaryKeys {
		t := table{name: name, file: filepath.Join(dir, name+".csv")}
		if err := db.QueryRowContext(ctx, describeColumns, name).Scan(&t.columns); err != nil {
			return nil, fmt.Errorf("describe %s: %w", name, err)
		}
		write := fmt.Sprintf("copy %s to '%s' (header)", name, strings.ReplaceAll(t.file, "'", "''"))
		if _, err := db.ExecContext(ctx, write); err != nil {
			return nil, fmt.Errorf("write %s: %w", t.file, err)
		}
		tables = append(tables, t)
	}
	return tables, nil
}

func (t table) load(ctx context.Context, conn *pgx.Conn) error {
	rows, err := os.Open(t.file)
	if err != nil {
		return err
	}
	defer rows.Close()
	if _, err := conn.Exec(ctx, fmt.Sprintf("create table public.%s (%s)", t.name, t.columns)); err != nil {
		return err
	}
	if _, err := conn.PgConn().CopyFrom(ctx, rows, "copy public."+t.name+" from stdin (format csv, header)"); err != nil {
		return err
	}
	index := "alter table public.%[1]s add primary key (%[2]s); analyze public.%[1]s"
	_, err = conn.Exec(ctx, fmt.Sprintf(index, t.name, primaryKeys[t.name]))
	return err
}
