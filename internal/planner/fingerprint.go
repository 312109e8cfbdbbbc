package planner

import (
	"strconv"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/expr"
)

// fingerprint hashes what users declared that decides a table's rows and place. It takes nothing from the flow but
// the sources and the upstreams, and lists fields by hand, so that a new release or a new optional field changes none.
func (s *site) fingerprint(e *entry) string {
	spec := e.Spec
	parts := []string{e.Table, strconv.FormatBool(spec.Target.Adopt), spec.SQL, spec.Fact, expr.Hash(spec.Filters...)}
	for _, dimension := range spec.Dimensions {
		parts = append(parts, "dimension", dimension.Name, dimension.Expression)
	}
	for _, measure := range spec.Measures {
		parts = append(parts, "measure", measure.Name, measure.Expression)
	}
	parts = append(parts, s.spec.TimeZone, connectionPrint(s.warehouse()))
	if e.Ephemeral {
		parts = append(parts, "ephemeral")
	}
	for _, upstream := range e.upstreams {
		parts = append(parts, "upstream", upstream.Name, upstream.Fingerprint)
	}
	for _, table := range s.sourcesOf(e.own) {
		parts = append(parts, "source", table.Name, connectionPrint(s.connections[table.Connection]),
			table.Location, expr.Hash(table.PrimaryKey...))
		for _, column := range table.Columns {
			parts = append(parts, column.Name, column.Type.String(), strconv.FormatBool(column.NotNull))
		}
		for _, key := range table.ForeignKeys {
			parts = append(parts, "references", key.Name, key.References.Name, expr.Hash(key.Columns...))
		}
	}
	return expr.Hash(parts...)
}

func connectionPrint(connection engine.Connection) string {
	if postgres := connection.Postgres; postgres != nil {
		return expr.Hash("postgres", postgres.SecretName, postgres.SecretKey, postgres.Schema)
	}
	files := connection.Files
	return expr.Hash("files", files.ClaimName, files.Path, string(files.Format),
		files.Delimiter, strconv.FormatBool(files.Header), files.Encoding)
}
