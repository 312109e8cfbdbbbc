package planner

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/translate"
)

func resolveSources(
	declared []v1alpha1.Source, connections map[string]engine.Connection,
) (map[string]translate.Source, error) {
	sources := map[string]translate.Source{}
	for _, source := range declared {
		if _, repeated := sources[source.Name]; repeated {
			return nil, fmt.Errorf("source %q is declared more than once", source.Name)
		}
		resolved, err := resolveSource(source, connections)
		if err != nil {
			return nil, fmt.Errorf("source %q: %w", source.Name, err)
		}
		sources[source.Name] = resolved
	}
	for _, source := range declared {
		for _, key := range source.ForeignKeys {
			if err := addForeignKey(source, key, declared, sources); err != nil {
				return nil, fmt.Errorf("source %q: foreign key %q: %w", source.Name, cmp.Or(key.Name, key.References), err)
			}
		}
	}
	return sources, nil
}

// resolveSource leaves out a column of a type that coal lacks, so that only a requirement that reads it is refused.
func resolveSource(declared v1alpha1.Source, connections map[string]engine.Connection) (translate.Source, error) {
	table := &flow.Table{Name: declared.Name, Connection: declared.Connection, Rows: declared.Rows}
	source := translate.Source{Table: table, Unreadable: map[string]string{}}
	connection, found := connections[declared.Connection]
	switch {
	case !found:
		return source, fmt.Errorf("its connection %q is not declared", declared.Connection)
	case declared.Name == "" || len(declared.Columns) == 0:
		return source, errors.New("it needs a name and at least one column")
	case declared.Rows < 0:
		return source, errors.New("rows cannot be negative")
	}
	var err error
	if table.Location, err = locate(declared, connection); err != nil {
		return source, err
	}
	seen := map[string]bool{"": true}
	for position, column := range declared.Columns {
		if seen[column.Name] {
			return source, fmt.Errorf("column %d needs a name of its own, not %q", position+1, column.Name)
		}
		seen[column.Name] = true
		typ, err := translate.ParseType(column.Type)
		if err != nil {
			source.Unreadable[column.Name] = column.Type
			continue
		}
		notNull := column.NotNull || slices.Contains(declared.PrimaryKey, column.Name)
		table.Columns = append(table.Columns, flow.TableColumn{Name: column.Name, Type: typ, NotNull: notNull})
	}
	if len(source.Unreadable) > 0 && connection.Files != nil && !connection.Files.Header {
		return source, errors.New("with no header, columns go by position: declare those of unsupported types as text")
	}
	readable, err := checkColumns(source, declared.PrimaryKey)
	if err != nil {
		return source, fmt.Errorf("primary key: %w", err)
	}
	if readable {
		table.PrimaryKey = declared.PrimaryKey
	}
	return source, nil
}

func locate(source v1alpha1.Source, connection engine.Connection) (string, error) {
	if connection.Postgres != nil {
		if source.File != "" {
			return "", errors.New("it has a file, but its connection is to PostgreSQL")
		}
		return cmp.Or(source.Table, source.Name), nil
	}
	if source.Table != "" {
		return "", errors.New("it has a table, but its connection is to files")
	}
	glob := cmp.Or(source.File, source.Name+"."+strings.ToLower(string(connection.Files.Format)))
	if !filepath.IsLocal(glob) {
		return "", fmt.Errorf("file %q must be inside its connection's path", glob)
	}
	return glob, nil
}

// checkColumns checks that a key's columns are declared, and reports whether all can be read.
func checkColumns(source translate.Source, names []string) (readable bool, err error) {
	readable = true
	for i, name := range names {
		_, found := source.Table.Column(name)
		_, unreadable := source.Unreadable[name]
		if !found && !unreadable || slices.Index(names, name) != i {
			return false, fmt.Errorf("column %q is not declared, or is repeated", name)
		}
		readable = readable && found
	}
	return readable, nil
}

func addForeignKey(
	from v1alpha1.Source, key v1alpha1.ForeignKey, declared []v1alpha1.Source, sources map[string]translate.Source,
) error {
	i := slices.IndexFunc(declared, func(source v1alpha1.Source) bool { return source.Name == key.References })
	if i < 0 {
		return fmt.Errorf("source %q is not declared", key.References)
	}
	if size := len(declared[i].PrimaryKey); size == 0 || size != len(key.Columns) {
		return fmt.Errorf("it has %d columns, and the primary key of %q has %d", len(key.Columns), key.References, size)
	}
	table, referenced, name := sources[from.Name].Table, sources[key.References].Table, cmp.Or(key.Name, key.References)
	if slices.ContainsFunc(table.ForeignKeys, func(other flow.ForeignKey) bool { return other.Name == name }) {
		return errors.New("another has that name; give each a name of its own")
	}
	resolved := flow.ForeignKey{Name: name, Columns: key.Columns, References: referenced}
	table.ForeignKeys = append(table.ForeignKeys, resolved)
	_, err := checkColumns(sources[from.Name], key.Columns)
	return err
}
