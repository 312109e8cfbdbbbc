package duckdb

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"coal.dev/coal/internal/engine/sql"
	"coal.dev/coal/internal/physical"
)

const (
	writeBufferSize = 1 << 20
	// usualRecordSize is DuckDB's default limit on a record, and readBufferSize its default buffer.
	usualRecordSize = 2 << 20
	readBufferSize  = 32 << 20
)

// transit is the scratch file that carries a step's rows into or out of DuckDB.
func (e *execution) transit(step *physical.Step) string {
	return filepath.Join(e.Scratch, step.Name+".csv")
}

func (e *execution) removeTransit(step *physical.Step) error {
	if err := os.Remove(e.transit(step)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// extractor writes a source's records in the form of csvfile.Extract, and names where they come from.
type extractor func(to io.Writer) (origins []string, err error)

// throughTransit stores a source's records, and returns a query for a Read's input view.
func (e *execution) throughTransit(step *physical.Step, extract extractor) (string, error) {
	file, err := os.Create(e.transit(step))
	if err != nil {
		return "", err
	}
	records := &recordWriter{Writer: bufio.NewWriterSize(file, writeBufferSize)}
	origins, err := extract(records)
	if err := errors.Join(err, records.Flush(), file.Close()); err != nil {
		return "", err
	}
	columns := "'file': 'INTEGER', 'line': 'BIGINT'"
	for i := range step.Fields {
		columns += fmt.Sprintf(", 'c%d': 'VARCHAR'", i+1)
	}
	origin := literals(origins) + "[file + 1]"
	if len(origins) == 1 {
		origin = sql.Literal(origins[0])
	}
	longest := max(records.longest+1, usualRecordSize)
	return fmt.Sprintf(`SELECT %s AS origin, * FROM read_csv(%s, columns = {%s}, auto_detect = false, header = false,
		delim = ',', quote = '"', escape = '"', new_line = '\n', allow_quoted_nulls = false, hive_partitioning = false,
		max_line_size = %d, buffer_size = %d, parallel = %t)`,
		origin, sql.Literal(sql.EscapeGlob(file.Name())), columns,
		longest, max(2*longest, readBufferSize), !records.multiline), nil
}

// recordWriter takes one record a call, and notes what DuckDB must be told of them.
type recordWriter struct {
	*bufio.Writer
	longest int
	// multiline records forbid a parallel read, which guesses where records start.
	multiline bool
}

func (w *recordWriter) Write(record []byte) (int, error) {
	w.longest = max(w.longest, len(record))
	w.multiline = w.multiline || bytes.Count(record, []byte("\n")) > 1 || bytes.IndexByte(record, '\r') >= 0
	return w.Writer.Write(record)
}
