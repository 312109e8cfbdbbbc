package flow

import (
	"net/url"
	"slices"

	"coal.dev/coal/internal/expr"
)

// Table is a source as a design declares it.
type Table struct {
	Name       string
	Connection string
	// Version tells apart two declarations of one name that a design may hold in turn. It is mostly empty.
	Version string
	// Location is the table's name in PostgreSQL, or a glob of files.
	Location string
	// Rows estimates the size; 0 means unknown.
	Rows        int64
	Columns     []TableColumn
	PrimaryKey  []string
	ForeignKeys []ForeignKey
}

// TableColumn is a declared column of a source.
type TableColumn struct {
	Name    string
	Type    expr.Type
	NotNull bool
}

// ForeignKey says how to join to another source's primary key, never that a match exists.
type ForeignKey struct {
	Name       string
	Columns    []string
	References *Table
}

// Column finds a declared column.
func (t *Table) Column(name string) (TableColumn, bool) {
	i := slices.IndexFunc(t.Columns, func(column TableColumn) bool { return column.Name == name })
	if i < 0 {
		return TableColumn{}, false
	}
	return t.Columns[i], true
}

// ColumnID identifies a declared column. Escaping keeps users' names apart from the syntax of IDs.
func (t *Table) ColumnID(name string) expr.ColumnID {
	return expr.ColumnID(url.QueryEscape(t.Name) + ":" + url.QueryEscape(name))
}

// ColumnIDs applies ColumnID to a list.
func (t *Table) ColumnIDs(names []string) []expr.ColumnID {
	ids := make([]expr.ColumnID, len(names))
	for i, name := range names {
		ids[i] = t.ColumnID(name)
	}
	return ids
}

// Source reads a table. It is identified by the table alone, so all who read one share a scan.
type Source struct {
	properties
	Table *Table
}

// NewSource returns the operation that reads a table.
func NewSource(table *Table) *Source {
	source := &Source{properties: identify(KindSource, nil, table.Name+table.Version), Table: table}
	source.sources = []string{table.Name}
	source.schema = Schema{}
	for _, column := range table.Columns {
		source.schema[table.ColumnID(column.Name)] = Column{Type: column.Type, Nullable: !column.NotNull, Hint: column.Name}
	}
	if len(table.PrimaryKey) > 0 {
		source.keys = []Key{table.ColumnIDs(table.PrimaryKey)}
	}
	return source
}

// Reads implements Operation.
func (s *Source) Reads(ColumnSet) []ColumnSet { return nil }

// Over implements Operation.
func (s *Source) Over([]Rewrite) Rewrite { return Keep(s) }
