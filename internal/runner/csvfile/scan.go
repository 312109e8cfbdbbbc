package csvfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// maxRecordSize keeps a quote that is never closed from taking a whole file into memory.
const maxRecordSize = 256 << 20

var (
	errUnclosedQuote = errors.New("a quoted field is never closed")
	errStrayQuote    = errors.New(`a quote stands inside a field; quote all of it and double the quote: "5"" nail"`)
)

// scanner splits text into records. encoding/csv will not do: it cannot tell "" from an unquoted empty field,
// and it rewrites the line ends inside quotes.
type scanner struct {
	records   *bufio.Scanner
	delimiter []byte
	// line is where the current record starts, and next where the one after it does.
	line, next int
	// fields are the current record's as they are written, with any quotes, until the next scan.
	fields [][]byte
	err    error
}

func newScanner(text io.Reader, delimiter string) *scanner {
	s := &scanner{records: bufio.NewScanner(text), delimiter: []byte(delimiter), next: 1}
	s.records.Buffer(make([]byte, bufferSize), maxRecordSize)
	s.records.Split(s.splitRecord)
	return s
}

// scan moves to the next record. It returns false at the end, or after setting err.
func (s *scanner) scan() bool {
	s.line = s.next
	if s.records.Scan() {
		return true
	}
	if s.err = s.records.Err(); errors.Is(s.err, bufio.ErrTooLong) {
		s.err = errors.New("a record is longer than 256 MiB; a quoted field may never be closed")
	}
	return false
}

func (s *scanner) blank() bool { return len(s.fields) == 1 && len(bytes.TrimSpace(s.fields[0])) == 0 }

// splitRecord is a bufio.SplitFunc for records that end in LF, CRLF or CR.
func (s *scanner) splitRecord(data []byte, atEOF bool) (advance int, record []byte, err error) {
	s.fields = s.fields[:0]
	start, lines, quoted := 0, 1, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			// Outside quotes, a quote opens the field or is the second of a pair.
			if !quoted && i != start && data[i-1] != '"' {
				return 0, nil, errStrayQuote
			}
			quoted = !quoted
		case quoted:
			if c == '\n' {
				lines++
			}
		case c == s.delimiter[0] && (len(s.delimiter) == 1 || bytes.HasPrefix(data[i:], s.delimiter)):
			s.fields = append(s.fields, data[start:i])
			start = i + len(s.delimiter)
			i = start - 1
		case c == '\r' && i+1 == len(data) && !atEOF:
			return 0, nil, nil
		case c == '\n' || c == '\r':
			advance = i + 1
			if bytes.HasPrefix(data[i:], []byte("\r\n")) {
				advance++
			}
			return advance, data[:advance], s.endRecord(data[start:i], lines)
		}
	}
	switch {
	case !atEOF || len(data) == 0:
		return 0, nil, nil
	case quoted:
		return 0, nil, errUnclosedQuote
	}
	return len(data), data, s.endRecord(data[start:], lines)
}

func (s *scanner) endRecord(last []byte, lines int) error {
	s.fields = append(s.fields, last)
	s.next += lines
	for _, field := range s.fields {
		if isQuoted(field) && field[len(field)-1] != '"' {
			return errStrayQuote
		}
	}
	return nil
}

func isQuoted(field []byte) bool { return len(field) > 0 && field[0] == '"' }

func unquote(field []byte) string {
	if isQuoted(field) {
		field = bytes.ReplaceAll(field[1:len(field)-1], []byte(`""`), []byte(`"`))
	}
	return string(field)
}
