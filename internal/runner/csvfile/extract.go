// Package csvfile turns users' CSV files, whatever their encoding, delimiter, line ends and order of columns,
// into one plain form that no engine can misread.
package csvfile

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"unicode/utf8"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/flow"
)

// Source is some columns of a table in CSV files.
type Source struct {
	Folder  string
	Format  engine.Files
	Table   *flow.Table
	Columns []flow.TableColumn
}

// Extract writes the records of all the source's files as UTF-8 CSV with commas, LF and no header, and returns
// the files' names. A record has its file's index among them, its line there, and then the columns. NULL is an
// unquoted empty field. Each record is one call of Write. Values are not checked against their types.
func Extract(ctx context.Context, source Source, to io.Writer) (files []string, err error) {
	files, err = Find(source.Folder, source.Table.Location)
	if err != nil {
		return nil, err
	}
	for i, name := range files {
		file := extraction{Source: source, index: i, to: to}
		if err := file.run(ctx, name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// extraction is the reading of one file.
type extraction struct {
	Source
	index      int
	to         io.Writer
	transcoded bool
	layout     layout
	record     []byte
}

func (e *extraction) run(ctx context.Context, name string) error {
	file, err := os.Open(filepath.Join(e.Folder, name)) //nolint:gosec // The design names the file.
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := e.decode(file)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	records := newScanner(text, cmp.Or(e.Format.Delimiter, ","))
	if err := e.copyRecords(ctx, records); err != nil {
		return fmt.Errorf("%s, line %d: %w", name, records.line, err)
	}
	return nil
}

func (e *extraction) decode(file io.Reader) (text *bufio.Reader, err error) {
	declared, err := lookUp(e.Format.Encoding)
	if err != nil {
		return nil, err
	}
	text, e.transcoded, err = decode(file, declared)
	return text, err
}

func (e *extraction) copyRecords(ctx context.Context, records *scanner) error {
	for records.scan() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := e.take(records); err != nil {
			return err
		}
	}
	if records.err == nil && e.Format.Header && e.layout.width == 0 {
		return errors.New("the file is empty: it lacks even a header")
	}
	return records.err
}

func (e *extraction) take(records *scanner) (err error) {
	switch {
	case records.blank() && !e.hasOneColumn():
		return nil
	case e.layout.width == 0 && e.Format.Header:
		e.layout, err = layoutByName(records.fields, e.Columns)
		return err
	case e.layout.width == 0:
		if e.layout, err = layoutByPosition(len(records.fields), e.Table, e.Columns); err != nil {
			return err
		}
	case len(records.fields) != e.layout.width:
		return fmt.Errorf("found %d fields, but the file starts with %d", len(records.fields), e.layout.width)
	}
	return e.write(records)
}

// hasOneColumn reports whether a blank line is a record: that is how PostgreSQL writes a lone NULL.
func (e *extraction) hasOneColumn() bool {
	if e.layout.width == 0 {
		return !e.Format.Header && len(e.Table.Columns) == 1
	}
	return e.layout.width == 1
}

func (e *extraction) write(records *scanner) error {
	record := append(strconv.AppendInt(e.record[:0], int64(e.index), 10), ',')
	record = strconv.AppendInt(record, int64(records.line), 10)
	for _, position := range e.layout.positions {
		record = append(record, ',')
		if field := records.fields[position]; isQuoted(field) || len(field) == 0 {
			record = append(record, field...)
		} else { // It may hold commas, or spaces that a reader would trim.
			record = append(append(append(record, '"'), field...), '"')
		}
	}
	if !e.isText(record) {
		return e.encodingError(records.fields)
	}
	e.record = append(record, '\n')
	_, err := e.to.Write(e.record)
	return err
}

func (e *extraction) isText(data []byte) bool {
	if e.transcoded && bytes.ContainsRune(data, utf8.RuneError) {
		return false
	}
	return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0
}

func (e *extraction) encodingError(fields [][]byte) error {
	i := 0
	for e.isText(fields[e.layout.positions[i]]) {
		i++
	}
	return fmt.Errorf("column %q has %.60q, which is not %s text; set the connection's encoding",
		e.Columns[i].Name, fields[e.layout.positions[i]], cmp.Or(e.Format.Encoding, "UTF-8"))
}
