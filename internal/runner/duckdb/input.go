package duckdb

import (
	"context"
	"fmt"
	"io"
	"strings"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/engine/sql"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/runner/csvfile"
)

// input creates the view through which the script reads a source.
func (e *execution) input(ctx context.Context, step *physical.Step) error {
	read, ok := step.Action.(*physical.Read)
	if !ok {
		return fmt.Errorf("step %s reads no source", step.Name)
	}
	query, err := e.sourceQuery(ctx, step, read)
	if err != nil {
		return fmt.Errorf("source %s: %w", read.Table.Name, err)
	}
	return e.db.exec(ctx, "CREATE TEMP VIEW "+sql.InputView(step.Name)+" AS "+query)
}

func (e *execution) sourceQuery(ctx context.Context, step *physical.Step, read *physical.Read) (string, error) {
	files := e.Work.Connections[read.Table.Connection].Files
	folder := e.Endpoints[read.Table.Connection].Folder
	switch {
	case files == nil:
		return e.throughTransit(step, func(to io.Writer) ([]string, error) {
			return []string{"table " + read.Table.Location}, e.extractPostgres(ctx, step, read, to)
		})
	case files.Format == engine.Parquet:
		return e.parquetQuery(ctx, folder, read)
	default:
		source := csvfile.Source{Folder: folder, Format: *files, Table: read.Table, Columns: read.Columns}
		return e.throughTransit(step, func(to io.Writer) ([]string, error) { return csvfile.Extract(ctx, source, to) })
	}
}

func literals(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = sql.Literal(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
