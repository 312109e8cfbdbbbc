package duckdb

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/jackc/pgx/v5"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/engine/sql"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/runner/csvfile"
)

func (e *execution) staging(step *physical.Step) (table, area string, err error) {
	load, ok := step.Action.(*physical.Load)
	if !ok || e.Staging[load.Table] == "" {
		return "", "", fmt.Errorf("step %s has no staging area", step.Name)
	}
	return load.Table, e.Staging[load.Table], nil
}

// output fills a staging table in PostgreSQL, or tells the script where a file goes.
func (e *execution) output(ctx context.Context, step *physical.Step) error {
	table, area, err := e.staging(step)
	switch {
	case err != nil:
		return err
	case e.Work.Warehouse.Files == nil:
		return e.copyToPostgres(ctx, step, table, area)
	case e.recodes():
		area = e.transit(step)
	}
	return e.db.exec(ctx, "SET VARIABLE "+sql.PathVariable(step.Name)+" = "+sql.Literal(area))
}

func (e *execution) copyToPostgres(ctx context.Context, step *physical.Step, table, area string) error {
	export := "COPY " + sql.OutputView(step.Name) + " TO " + sql.Literal(e.transit(step)) +
		" (FORMAT csv, HEADER false, FORCE_QUOTE *)"
	if err := e.db.exec(ctx, export); err != nil {
		return err
	}
	warehouse := e.Work.Warehouse
	conn, err := e.postgres.to(ctx, e.Endpoints[warehouse.Name].URI)
	if err != nil {
		return err
	}
	rows, err := os.Open(e.transit(step))
	if err != nil {
		return err
	}
	defer rows.Close()
	target := pgx.Identifier{warehouse.Postgres.Schema, area}.Sanitize()
	copied, err := conn.CopyFrom(ctx, rows, "COPY "+target+" FROM STDIN (FORMAT csv)")
	if err != nil {
		return fmt.Errorf("loading %s: %w", table, err)
	}
	e.result.Rows[table] = copied.RowsAffected()
	return nil
}

// write runs the script's COPY to a file.
func (e *execution) write(ctx context.Context, step *physical.Step, statement string) error {
	table, area, err := e.staging(step)
	if err != nil {
		return err
	}
	rows, err := e.db.count(ctx, statement)
	if err == nil && e.recodes() {
		err = recode(e.transit(step), area, e.Work.Warehouse.Files.Encoding)
	}
	if err == nil {
		e.result.Rows[table] = rows
	}
	return err
}

// recodes reports whether the warehouse wants another encoding than the UTF-8 that DuckDB writes.
func (e *execution) recodes() bool {
	files := e.Work.Warehouse.Files
	return files.Format != engine.Parquet && !csvfile.IsUTF8(files.Encoding)
}

func recode(from, to, encoding string) error {
	text, err := os.Open(from) //nolint:gosec // A scratch file.
	if err != nil {
		return err
	}
	defer text.Close()
	file, err := os.Create(to) //nolint:gosec // The runner names the file.
	if err != nil {
		return err
	}
	return errors.Join(csvfile.Encode(file, text, encoding), file.Close())
}
