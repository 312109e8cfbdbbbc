// Package dbgen copies what one of DuckDB's benchmark generators makes to PostgreSQL.
package dbgen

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

// Benchmark says how to make some tables.
type Benchmark struct {
	// Script makes them in DuckDB.
	Script string
	// PrimaryKeys has the columns of each table's key, as SQL lists them.
	PrimaryKeys map[string]string
	// NotNull is set if no column has a NULL.
	NotNull bool
}

// Queries returns the texts that one of DuckDB's table functions lists, in the order of their numbers.
func Queries(function string) ([]string, error) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.Query("select query from " + function + "() order by query_nr")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var queries []string
	for rows.Next() {
		var query string
		if err := rows.Scan(&query); err != nil {
			return nil, err
		}
		queries = append(queries, query)
	}
	return queries, rows.Err()
}

// Load creates and fills the tables, with their primary keys, in the schema public.
func (b Benchmark) Load(ctx context.Context, postgresURI string) error {
	dir, err := os.MkdirTemp("", "coal-dbgen-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	tables, err := b.generate(ctx, dir)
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
type table struct{ name, file, columns, key string }

const describeColumns = `
	select string_agg(column_name || ' ' || replace(data_type, 'VARCHAR', 'text') || if(?, ' not null', ''), ', '
		order by ordinal_position)
	from information_schema.columns where table_name = ?`

func (b Benchmark) generate(ctx context.Context, dir string) ([]table, error) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, b.Script); err != nil {
		return nil, fmt.Errorf("generate the tables: %w", err)
	}
	var tables []table
	for name, key := range b.PrimaryKeys {
		t := table{name: name, file: filepath.Join(dir, name+".csv"), key: key}
		if err := db.QueryRowContext(ctx, describeColumns, b.NotNull, name).Scan(&t.columns); err != nil {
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
	_, err = conn.Exec(ctx, fmt.Sprintf(index, t.name, t.key))
	return err
}
