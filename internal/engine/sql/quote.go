package sql

import (
	"fmt"
	"strings"
	"unicode"
)

// Users' text reaches a script only through this file, and never with a line end. So it cannot start a line,
// where the markers of statements stand.

// Literal returns an expression for a text.
func Literal(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\'':
			out.WriteString("''")
		case isUnprintable(r):
			fmt.Fprintf(&out, "' || chr(%d) || '", r)
		default:
			out.WriteRune(r)
		}
	}
	if strings.ContainsFunc(text, isUnprintable) {
		return "('" + out.String() + "')"
	}
	return "'" + out.String() + "'"
}

// isUnprintable takes in the spaces outside ASCII, which DuckDB's parser may turn into plain ones.
func isUnprintable(r rune) bool { return !unicode.IsPrint(r) }

// quote returns an identifier for a name of coal's own, which may be a keyword.
func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// identifier quotes a name that a user chose. SQL has no escape for a line end in one.
func (r *renderer) identifier(name string) string {
	if strings.ContainsAny(name, "\r\n\x00") {
		r.refuse("the name %q, which has a line end", name)
	}
	return quote(name)
}

func comment(text string) string {
	return "-- " + strings.Map(func(r rune) rune {
		if isUnprintable(r) {
			return ' '
		}
		return r
	}, text) + "\n"
}

func call(function string, args ...string) string { return function + "(" + list(args) + ")" }

func list(items []string) string { return strings.Join(items, ", ") }

func cast(sql, typeName string) string { return "CAST(" + sql + " AS " + typeName + ")" }

func tryCast(sql, typeName string) string { return "TRY_" + cast(sql, typeName) }

func each[T, R any](items []T, change func(T) R) []R {
	changed := make([]R, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
