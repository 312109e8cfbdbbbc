package conformance_test

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// Promise 1 lets only a quotient or an average differ, and only after 12 significant digits.
var (
	hasQuotient = regexp.MustCompile(`(?i)/|\b(avg|stddev\w*|variance|var_\w+)\b`)
	tolerance   = big.NewRat(1, 100_000_000_000)
)

// difference says how a warehouse table differs from the result of a query, if it does.
func (db database) difference(t *testing.T, table, query string) string {
	t.Helper()
	got, want := db.sorted(t, "table "+pgx.Identifier{"marts", table}.Sanitize()), db.sorted(t, query)
	if !slices.Equal(header(got), header(want)) {
		return fmt.Sprintf("columns %v, want %v", header(got), header(want))
	}
	if len(got.Rows) != len(want.Rows) {
		return fmt.Sprintf("%d rows, want %d", len(got.Rows), len(want.Rows))
	}
	approximate := hasQuotient.MatchString(query)
	for r, row := range want.Rows {
		for c, field := range want.FieldDescriptions {
			if !sameValue(got.Rows[r][c], row[c], field.DataTypeOID, approximate) {
				return fmt.Sprintf("column %s of row %q, want %q", field.Name, got.Rows[r], row)
			}
		}
	}
	return ""
}

// sorted returns a query's rows as text. Fractions sort last, so that their small differences move no row.
func (db database) sorted(t *testing.T, query string) *pgconn.Result {
	t.Helper()
	query = "select * from (" + strings.TrimRight(query, "; \n") + "\n) whole"
	described, err := db.PgConn().Prepare(t.Context(), "", query, nil)
	must(t, err)
	var exact, fractions []string
	for i, field := range described.Fields {
		if isFraction(field.DataTypeOID) {
			fractions = append(fractions, strconv.Itoa(i+1))
		} else {
			exact = append(exact, strconv.Itoa(i+1))
		}
	}
	query += " order by " + strings.Join(append(exact, fractions...), ", ")
	result := db.PgConn().ExecParams(t.Context(), query, nil, nil, nil, nil).Read()
	must(t, result.Err)
	result.FieldDescriptions = described.Fields
	return result
}

func header(result *pgconn.Result) []string {
	var columns []string
	for _, field := range result.FieldDescriptions {
		typ, _ := pgtype.NewMap().TypeForOID(field.DataTypeOID)
		columns = append(columns, field.Name+" "+typ.Name)
	}
	return columns
}

func isFraction(oid uint32) bool {
	return oid == pgtype.NumericOID || oid == pgtype.Float8OID || oid == pgtype.Float4OID
}

func sameValue(got, want []byte, oid uint32, approximate bool) bool {
	if got == nil || want == nil || !isFraction(oid) {
		return (got == nil) == (want == nil) && string(got) == string(want)
	}
	a, gotNumber := new(big.Rat).SetString(string(got))
	b, wantNumber := new(big.Rat).SetString(string(want))
	if !gotNumber || !wantNumber {
		return string(got) == string(want)
	}
	if !approximate && oid != pgtype.Float8OID {
		return a.Cmp(b) == 0
	}
	gap, allowed := new(big.Rat).Sub(a, b), new(big.Rat).Mul(b, tolerance)
	return gap.Abs(gap).Cmp(allowed.Abs(allowed)) <= 0
}

func TestDifferenceFindsEachKindOfFault(t *testing.T) {
	db := newDatabase(t)
	db.exec(t, "create schema marts; create table marts.t as select 1.50 as n, ''::text as s")
	for query, want := range map[string]string{
		"select 1.5 as n, ''::text as s":                              "",
		"select 3.00000000000001 / 2 as n, ''::text as s":             "",
		"select 3.0000000001 / 2 as n, ''::text as s":                 "column n",
		"select 1.500000000000001 as n, ''::text as s":                "column n",
		"select 1.5 as n, null::text as s":                            "column s",
		"select 1.5::float8 as n, ''::text as s":                      "columns",
		"select 1.5 as m, ''::text as s":                              "columns",
		"select 1.5 as n, ''::text as s from (values (1), (2)) twice": "1 rows",
	} {
		if got := db.difference(t, "t", query); !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}
