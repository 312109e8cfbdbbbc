package kettle

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/physical"
)

// Kettle's own steps for CSV cannot tell "" from NULL, find columns by name or refuse a malformed number, so
// both directions are Java classes.

func (b *builder) readCSV(action *physical.Read, connection engine.Connection) (stream, error) {
	class, err := csvClass("csv_input", connection)
	if err != nil {
		return stream{}, err
	}
	parts, err := globParts(action.Table.Location)
	if err != nil {
		return stream{}, fmt.Errorf("source %q: %w", action.Table.Name, err)
	}
	name := func(c flow.TableColumn) string { return javaString(c.Name) }
	notNull := func(c flow.TableColumn) string { return strconv.FormatBool(c.NotNull) }
	class.constant("String FOLDER", javaString(Variable(connection.Name, Folder))).
		constant("String GLOB", javaString(action.Table.Location)).
		constant("String[] PATH", array("String", mapped(parts, javaString))).
		constant("String[] DECLARED", array("String", mapped(action.Table.Columns, name))).
		constant("String[] WANTED", array("String", mapped(action.Columns, name))).
		constant("boolean[] NOT_NULL", array("boolean", mapped(action.Columns, notNull))).
		method("Object convert(int column, String s)", b.conversions(action.Columns)...)
	columns := orPlaceholder(columnsOf(b.step.Fields))
	rows := b.add("read "+label(action.Table.Name), class.step(columns), columns)
	if len(action.Key) > 0 {
		b.checkKey(rows, action)
	}
	return rows, nil
}

func (b *builder) conversions(columns []flow.TableColumn) []string {
	var statements []string
	for i, c := range columns {
		statements = append(statements, fmt.Sprintf("if (column == %d) return %s;", i, b.stored("s", c.Type)))
	}
	return append(statements, "return null;")
}

// stored is Java that reads text into a column. Unlike a cast, it never rounds or cuts a value to fit.
func (b *builder) stored(java string, typ expr.Type) string {
	switch {
	case typ.Kind == expr.Instant:
		return call("parseInstant", java, javaString(cmp.Or(b.work.TimeZone, "UTC")))
	case typ.Declared:
		return call("parseExactNumeric", java, strconv.Itoa(typ.Precision), strconv.Itoa(typ.Scale))
	case typ.Kind == expr.Date:
		return call("parseExactDate", java)
	case typ.Length > 0:
		return unpadded(call("fitText", java, strconv.Itoa(typ.Length)), typ)
	default:
		return fromText(java, typ)
	}
}

// checkKey fails the transformation, from a branch of its own, if a key is repeated.
func (b *builder) checkKey(rows stream, action *physical.Read) {
	key := mapped(action.Key, rows.field)
	rows, keys := b.equalityKeys(b.narrow(rows, key), key)
	rows, counter := b.count("repeats", b.sort("sort keys", rows, ascending(keys...)), keys)
	shown := strings.Join(mapped(key, func(c column) string { return printed(c.name, c.typ) }), ` + ", " + `)
	message := fmt.Sprintf("the primary key of %s is repeated: (%s)=(", action.Table.Name, strings.Join(action.Key, ", "))
	refusal := call("refuse", javaString(message)+" + "+shown+` + ")"`)
	b.filter("check key", rows, counter.name+".longValue() == 1L || "+refusal)
}

func (b *builder) writeCSV(action *physical.Load, rows stream) (stream, error) {
	class, err := csvClass("csv_output", b.work.Warehouse)
	if err != nil {
		return stream{}, err
	}
	values := mapped(action.Columns, func(c physical.Column) string { return printed(fieldName(c.Field), c.Type) })
	header := mapped(action.Columns, func(c physical.Column) string { return javaString(c.Name) })
	class.constant("String FILE", javaString(StagingVariable(b.step))).
		constant("String[] NAMES", array("String", header)).
		method("String[] texts(Object[] ROW)", returnFromRow(array("String", values), rows.columns)...)
	return b.add(loadRole(action), class.step(nil), nil, rows), nil
}

// printed is Java that writes a value as COPY does in UTC.
func printed(java string, typ expr.Type) string {
	switch {
	case typ.Kind == expr.Boolean:
		return call("letterOf", java)
	case typ.IsFloat():
		return call("doubleText", java, strconv.FormatBool(typ.Kind == expr.Real))
	case typ.Kind == expr.Instant:
		return call("timestampText", java, `"+00"`)
	case typ.Kind == expr.Char && typ.Length > 0:
		return call("padRight", java, javaLong(int64(typ.Length)), `" "`)
	default:
		return toText(java, typ)
	}
}

func csvClass(name string, connection engine.Connection) (*class, error) {
	delimiter := utf16.Encode([]rune(cmp.Or(connection.Files.Delimiter, ",")))
	if len(delimiter) != 1 || strings.ContainsAny(connection.Files.Delimiter, "\"\r\n") {
		return nil, fmt.Errorf("connection %q: the Kettle engine cannot use the delimiter %q",
			connection.Name, connection.Files.Delimiter)
	}
	charset, known := charsetName(cmp.Or(connection.Files.Encoding, "UTF-8"))
	if !known {
		return nil, fmt.Errorf("connection %q: unknown encoding %q; use a name such as UTF-8, ISO-8859-1 or windows-1252",
			connection.Name, connection.Files.Encoding)
	}
	return newClass(name).
		constant("int DELIMITER", strconv.Itoa(int(delimiter[0]))).
		constant("boolean HEADER", strconv.FormatBool(connection.Files.Header)).
		constant("String ENCODING", javaString(charset)), nil
}

var postgresCharset = regexp.MustCompile(`^win-?(\d+)$`)

// charsetName returns IANA's name for an encoding, which is one that Java knows.
func charsetName(spelling string) (name string, known bool) {
	spelling = strings.Replace(strings.ToLower(spelling), "latin-", "latin", 1)
	spelling = postgresCharset.ReplaceAllString(spelling, "windows-$1")
	found, err := ianaindex.IANA.Encoding(spelling)
	if err != nil || found == nil {
		if found, err = htmlindex.Get(spelling); err != nil {
			return "", false
		}
	}
	name, err = ianaindex.MIME.Name(found)
	return name, err == nil
}
