package conformance_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/shop"
	"coal.dev/coal/test/tpcds"
)

var alone = flag.Bool("alone", false, "also run each TPC-DS query in a design of its own")

func TestAllOfTPCDSInOneDesign(t *testing.T) {
	db := newDatabase(t)
	must(t, tpcds.Load(t.Context(), db.uri))
	db.exec(t, "set jit = off; set max_parallel_workers_per_gather = 0; set work_mem = '64MB'; set enable_nestloop = off")
	design := shop.Design(v1alpha1.EngineDuckDB)
	design.Spec.Sources = db.sources(t)
	queries, err := tpcds.Queries()
	must(t, err)

	var cases []testCase
	for i, query := range queries {
		cases = append(cases, testCase{Name: fmt.Sprint("q", i+1), SQL: db.withoutTies(t, query)})
		if *alone {
			db.check(t, design, cases[i:])
		}
	}
	checkJoinsHaveKeys(t, design, slices.Delete(slices.Clone(cases), 76, 77)) // Query 77 asks for every pair.
	db.check(t, design, cases)
	if empty := db.emptyTables(t, cases); len(cases) != 99 || len(empty) > 9 {
		t.Errorf("of %d queries, these prove nothing: %v", len(cases), empty)
	}
}

// finalLimit is the LIMIT of a whole query that has an order. The others give one row.
var finalLimit = regexp.MustCompile(`(?is)(.*\border\s+by\b.*)(\slimit\s+\d+)[;\s]*$`)

// withoutTies also orders a query by all its columns, so that it has only one right result.
func (db database) withoutTies(t *testing.T, query string) string {
	t.Helper()
	described, err := db.PgConn().Prepare(t.Context(), "", query, nil)
	must(t, err)
	var positions strings.Builder
	for i := range described.Fields {
		fmt.Fprint(&positions, ", ", i+1)
	}
	return finalLimit.ReplaceAllString(query, "${1}"+positions.String()+"${2}")
}

// sources declares the tables of the schema public.
func (db database) sources(t *testing.T) []v1alpha1.Source {
	t.Helper()
	var sources []v1alpha1.Source
	must(t, db.QueryRow(t.Context(), `
		select json_agg(json_build_object('name', relname, 'connection', 'origin', 'rows', reltuples::bigint,
			'columns', (
				select json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod),
					'notNull', attnotnull) order by attnum)
				from pg_attribute where attrelid = c.oid and attnum > 0),
			'primaryKey', (select json_agg(attname order by attnum) from pg_attribute where attrelid = indexrelid)
		) order by relname)
		from pg_class c join pg_index on indrelid = c.oid and indisprimary
		where relnamespace = 'public'::regnamespace`).Scan(&sources))
	return sources
}
