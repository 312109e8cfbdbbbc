package star

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"coal.dev/coal/internal/expr"
)

const maxNameBytes = 63

// tableName names the table of a kind, such as dim, for a source.
func (s *schema) tableName(kind, source string) string {
	name := s.options.Prefix + kind + "_" + source
	if len(name) <= maxNameBytes && !strings.Contains(name, ".") {
		return name
	}
	return suffixed(strings.ReplaceAll(name, ".", "_"), "_"+expr.Hash(source)[:6])
}

// suffixed cuts a name as far as it must to take a suffix.
func suffixed(name, suffix string) string {
	return strings.ToValidUTF8(name[:min(len(name), maxNameBytes-len(suffix))], "") + suffix
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// layout names and orders a table's columns. It is first told of all that the sources offer, so that neither
// depends on which of them the requirements use.
type layout struct {
	// places has each column by what it holds.
	places map[string]place
	taken  map[string]bool
}

type place struct {
	name     string
	position int
}

// newLayout keeps clear of PostgreSQL's system columns, and of any other names given.
func newLayout(reserved ...string) *layout {
	l := &layout{places: map[string]place{}, taken: map[string]bool{}}
	for _, name := range append(reserved, "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid") {
		l.taken[name] = true
	}
	return l
}

// place gives a column, unless it has one, the stem with the first of the suffixes that is free, or with a number.
func (l *layout) place(id, stem string, suffixes ...string) place {
	if known, found := l.places[id]; found {
		return known
	}
	name := suffixed(stem, suffixes[0])
	for n := 1; l.taken[name]; n++ {
		if name = suffixed(stem, suffixes[0]+"_"+strconv.Itoa(n+1)); n < len(suffixes) {
			name = suffixed(stem, suffixes[n])
		}
	}
	l.taken[name], l.places[id] = true, place{name, len(l.places)}
	return l.places[id]
}

func (l *layout) attribute(a attribute) place { return l.place(a.id(), a.folded(), "") }

// key places a surrogate key. A source may well have a column of the first name that it tries.
func (l *layout) key(id, stem string) place { return l.place("key\x02"+id, stem, "_key", "_sk") }

// output is a column of a table, and the SQL that computes it.
type output struct {
	place
	sql string
}

func byPosition(a, b output) int { return cmp.Compare(a.position, b.position) }

// selection writes outputs as the items of a select.
func selection(outputs []output) []string {
	items := make([]string, len(outputs))
	for i, o := range outputs {
		items[i] = o.sql + " as " + quote(o.name)
	}
	return items
}

// sorted returns a map's values in the order of their keys.
func sorted[Value any](values map[string]Value) []Value {
	var list []Value
	for _, key := range slices.Sorted(maps.Keys(values)) {
		list = append(list, values[key])
	}
	return list
}
