// Package flows has flows that are built by hand, each with a query for which PostgreSQL gives the same rows. They
// try an engine's steps on more than the translator would make of any SQL.
package flows

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/translate"
)

// Suite is a design that reads tables of the connection "origin".
type Suite struct {
	// Setup is SQL that creates the tables.
	Setup string
	Graph *flow.Graph
	// Queries gives the rows of each target, by its table.
	Queries map[string]string

	catalog translate.Catalog
}

// All returns the suites by name. One has some number of random windows.
func All(windows int) map[string]*Suite {
	return map[string]*Suite{
		"generated": generated(), "measures": orderedMeasures(), "windows": randomWindows(1, windows),
		"long windows": longWindows(), "diamonds": diamonds(), "inequalities": inequalities(),
		"keys": keys(), "outvoted": outvoted(),
	}
}

func newSuite() *Suite {
	return &Suite{
		Graph: flow.NewGraph(), Queries: map[string]string{},
		catalog: translate.Catalog{Sources: map[string]translate.Source{}, Zone: time.UTC},
	}
}

// must is for what can fail only if this package has a mistake.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func constant(typ expr.Type, text string) *expr.Expr { return must(expr.Parse(text, typ, time.UTC)) }

// table adds a source whose columns are written as "id integer".
func (s *Suite) table(name, rows string, columns ...string) {
	s.Setup += fmt.Sprintf("create table %s (%s); insert into %[1]s %[3]s;", name, strings.Join(columns, ", "), rows)
	table := &flow.Table{Name: name, Connection: "origin", Location: name}
	for _, column := range columns {
		name, typ, _ := strings.Cut(column, " ")
		table.Columns = append(table.Columns, flow.TableColumn{Name: name, Type: must(translate.ParseType(typ))})
	}
	s.catalog.Sources[name] = translate.Source{Table: table}
}

// relation is a query and its flow.
type relation struct {
	query   string
	op      flow.Operation
	columns map[string]*expr.Expr
}

func (s *Suite) relation(query string) relation {
	target := must(s.catalog.SQL(translate.Destination{}, query))
	r := relation{query: query, op: target.Input, columns: map[string]*expr.Expr{}}
	for _, output := range target.Outputs {
		r.columns[output.Name] = r.op.Schema().Ref(output.Column)
	}
	return r
}

func (r relation) from() string { return " from (" + r.query + ") r" }

func (r relation) refs(names []string) []*expr.Expr {
	var refs []*expr.Expr
	for _, name := range names {
		refs = append(refs, r.columns[name])
	}
	return refs
}

// order reads keys that are written as "k desc nulls last".
func (r relation) order(keys ...string) []flow.Ordering {
	var order []flow.Ordering
	for _, key := range keys {
		name, rest, _ := strings.Cut(key, " ")
		descending := strings.HasPrefix(rest, "desc")
		nullsFirst := strings.HasSuffix(rest, "first") || descending && !strings.HasSuffix(rest, "last")
		order = append(order, flow.Ordering{Value: r.columns[name], Descending: descending, NullsFirst: nullsFirst})
	}
	return order
}

func clause(keyword string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return " " + keyword + " " + strings.Join(items, ", ")
}

// expect adds a target of some columns, which must hold the query's rows.
func (s *Suite) expect(name, query string, op flow.Operation, columns ...expr.ColumnID) {
	load := flow.Load{Requirement: name, Table: name}
	for i, column := range columns {
		load.Outputs = append(load.Outputs, flow.Output{Name: "c" + strconv.Itoa(i+1), Column: column})
	}
	s.Graph.Add(flow.NewTarget(op, load))
	s.Queries[name] = query
}

// agree adds a query as the translator makes it.
func (s *Suite) agree(name, query string) {
	s.Graph.Add(must(s.catalog.SQL(translate.Destination{Requirement: name, Table: name}, query)))
	s.Queries[name] = query
}

// awkward adds a table of ties, NULLs and extremes. Its floats add up exactly, in any order. Only z has values that
// are equal and look different, so it is no argument.
func (s *Suite) awkward(rows int) relation {
	pick := func(values string, step int) string {
		return fmt.Sprintf("(%s)[1 + (i * i / %d + i) %% cardinality(%[1]s)]", values, step)
	}
	s.table("awkward", "select i, "+strings.Join([]string{
		pick("array[1, 1, 1, 2, 2, null]", 5),
		pick("array[-3, 0, 1, 2, 2, 5, 6, 9, 20, null, 2147483647]", 7),
		pick("'{-9223372036854775808, -9223372036854775807, -1, 0, 4, 9223372036854775807, null}'::bigint[]", 11),
		pick("array[-7.25, 0, 0.01, 3, 9999999999.99, null, null]", 13),
		pick("array[0.5, 1.125, 3, -40, null]", 17),
		pick("'{0.5, -2, 8, 1.25, 3, 0, 7, 7, -9, 64, null, null, NaN, Infinity, -Infinity}'::float8[]", 19),
		pick("'{0, -0, 1, NaN, null}'::float8[]", 23),
		pick("'{0.5, -2, 100, null}'::real[]", 3),
		pick(`array['', 'a', 'A', 'a ', 'b''', E'\uFF5E', E'\U0001F600', null]`, 29),
		pick("array[true, false, null]", 31),
		pick("'{1969-12-31, 2024-02-29, 0001-01-01, null}'::date[]", 37),
	}, ", ")+fmt.Sprintf(" from generate_series(1::bigint, %d) i", rows),
		"id integer", "p smallint", "k integer", "big bigint", "n numeric(12,2)", "u numeric", "f double precision",
		"z double precision", "r real", "s text", "b boolean", "d date")
	return s.relation("select *, k / 4.0 as q from awkward")
}
