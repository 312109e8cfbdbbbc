// Package tpch makes TPC-H data and queries with DuckDB's dbgen, for tests and the demo.
package tpch

import (
	"context"
	"fmt"

	"coal.dev/coal/test/dbgen"
)

var primaryKeys = map[string]string{
	"region":   "r_regionkey",
	"nation":   "n_nationkey",
	"supplier": "s_suppkey",
	"customer": "c_custkey",
	"part":     "p_partkey",
	"partsupp": "ps_partkey, ps_suppkey",
	"orders":   "o_orderkey",
	"lineitem": "l_orderkey, l_linenumber",
}

// Queries returns the texts of the 22 queries.
func Queries() ([]string, error) { return dbgen.Queries("tpch_queries") }

// Query returns the text of TPC-H query n, from 1 to 22.
func Query(n int) (string, error) {
	queries, err := Queries()
	if err != nil {
		return "", err
	}
	if n < 1 || n > len(queries) {
		return "", fmt.Errorf("TPC-H has no query %d", n)
	}
	return queries[n-1], nil
}

// Load creates and fills the eight tables, with their primary keys, in the schema public.
func Load(ctx context.Context, postgresURI string, scale float64) error {
	script := fmt.Sprintf("call dbgen(sf = %g)", scale)
	return dbgen.Benchmark{Script: script, PrimaryKeys: primaryKeys, NotNull: true}.Load(ctx, postgresURI)
}
