package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"

	_ "github.com/duckdb/duckdb-go/v2" // It reads Parquet.

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/runner/csvfile"
)

// countRows reads a staged file back, so that a full disk or a dead engine cannot pass for a short table.
func countRows(ctx context.Context, path string, options engine.Files, columns int) (int64, error) {
	if options.Format == engine.Parquet {
		return countParquet(ctx, path)
	}
	var records writeCounter
	if options.Header {
		records, options.Header = -1, false
	}
	table := &flow.Table{Location: filepath.Base(path), Columns: make([]flow.TableColumn, columns)}
	_, err := csvfile.Extract(ctx, csvfile.Source{Folder: filepath.Dir(path), Format: options, Table: table}, &records)
	return int64(records), err
}

type writeCounter int64

func (w *writeCounter) Write(record []byte) (int, error) {
	*w++
	return len(record), nil
}

func countParquet(ctx context.Context, path string) (rows int64, err error) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return 0, err
	}
	err = db.QueryRowContext(ctx, "select num_rows from parquet_file_metadata(?)", path).Scan(&rows)
	return rows, errors.Join(err, db.Close())
}
