package duckdb_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
)

// awkward gives the type and values of each column that testdata/expressions.txt may read, also as NAME2 or NAME3.
var awkward = map[string]struct{ typ, values string }{
	"ok":    {"boolean", "t|f"},
	"small": {"smallint", "0|1|-1|7|32767|-32768"},
	"i":     {"integer", "0|1|-1|7|-20|16777217|2147483647|-2147483648"},
	"big":   {"bigint", "0|3|-1|7000|9007199254740993|9223372036854775807|-9223372036854775808"},
	"k":     {"integer", "0|1|-1|2|-3|5|13"},
	"n":     {"numeric(12,2)", "0|0.01|0.10|0.30|-0.05|2.5|-2.5|3|7|-9.99|15|9999.99|10000|20000000|9999999999.99"},
	"part":  {"numeric(3,3)", "0|0.5|-0.005|0.999"},
	"wide": {"numeric(36,12)", "0|0.000000000001|-3|0.1|123456789012345678901234.567890123456|" +
		"-999999999999999999999999.999999999999"},
	"rate": {"numeric(14,12)", "0|1|-2|0.5|2.25|1.000000000001|0.9999999|1.05|10|30"},
	"free": {"numeric", "0|1.5|-0.0000000001|12345678.123"},
	"r":    {"real", "0|0.1|2.5|-3.5|999999|1234567|16777216|1e-7|3e38|NaN|-Infinity"},
	"f": {"double precision", "0|-0|0.1|0.5|2.5|-3.5|0.49999999999999994|-8|1000|1e15|" +
		"1234567890123456.8|1e-5|1e300|1e-300|NaN|Infinity"},
	"g": {"double precision", "0|0.1|1.005|2.675|-2.5|0.3333333333333333|1e-12|1234567890.1234567|1e22"},
	"t": {"text", `|a|hello|a,b,,c| a |Straße|日本語é|a_b|50%|back\slash|it's`},
	"prose": {"text", "|hello wORLD|o'neil mc-coy 3rd_x|éCOLE ßx ǆa|e\u0301x\r\ny\n|a\u00a0b\u2003c|١٢ 12.5 😀x|" +
		`<b>x</b> (1) (2)|Ann@Mail.example.org|https://www.a.b/c/d.txt`},
	"code": {"integer", "0|-1|65|233|55296|128512|1114112"},
	"dmy":  {"text", "05/01/2024|5/1/2024| 29/02/2024 10:00|29/02/2023|01/13/2024|soon"},
	"stamp": {"text", "Jan 5, 69 12:05:09.5 am|DEC 31, 70 12:59:59.123 PM|" +
		"mar 31, 24 2:30:00.04 Pm|Jan 5, 24 13:00:00.0 PM"},
	"bit":  {"text", `|a|,|l|é |xy`},
	"like": {"text", `|%|_|a%|%\%|a\_b|%\\%|___é|%L%|\a`},
	"c":    {"char(4)", "|a|a  | ab|abcd"},
	"digits": {"text", `|1| 42 |+7|-0|007|2.5|-2.5|.5|5.|0.005|1e3|1.5E-3|5e-3|1e|` +
		`1_000|1,5|R-1|40000|2147483648|9223372036854775808|-|.|1 2|--1`},
	"hex":   {"text", "0x10|0b1|10"},
	"huge":  {"text", `1e39|1e400|1e-50|1e-400|0e-400|NaN|-inf|Infinity|infinite`},
	"truth": {"text", `|t|TRUE| yes |tr|on|o|of|N|0|1|2|truth`},
	"when": {"text", `|2024-02-29|2023-02-29|2024-1-5| 2024-01-05 |0099-01-01|0000-01-01|` +
		`2024-13-01|2024-01-05 7:08|2024-01-05T23:59:59.5|` +
		`2024-01-05 24:00:00|2024-01-05 24:00:01|2024-01-05 10:60:00|2024-01-05 10:00:60|` +
		`2024-01-05 10:00:00.1234567|2024-01-05 10:00:00+02|` +
		`2024-01-05T10:00:00Z|2024-01-05x|infinity|soon`},
	"d": {"date", "0001-01-01|1500-03-01|1969-12-31|2021-01-03|2024-01-31|2024-02-29|2024-12-30|9999-12-31"},
	"ts": {"timestamp", "0001-01-01|1850-01-01 12:00|1969-12-31 23:59:58.5|2024-01-31 10:20:30.123456|" +
		"2024-03-31 02:30|2024-10-27 02:30|2100-07-01"},
	"tz": {"timestamptz", "1850-01-01 12:00Z|1969-12-31 23:59:58.5Z|2024-03-31 01:00Z|" +
		"2024-10-27 00:30Z|2024-10-27 01:30Z|2100-07-01Z"},
}

var columnName = regexp.MustCompile(`\b_([a-z]+)\d?\b`)

// failingRowsTried bounds the rows of one expression that are each run alone to see them fail.
const failingRowsTried = 20

const failsFunction = `create function fails(expression text, wanted bigint) returns boolean language plpgsql as $$
	begin execute 'select ' || expression || ' from sample where id = $1' using wanted; return false;
	exception when data_exception or program_limit_exceeded then return true; end $$`

// TestExpressions tries each line of testdata/expressions.txt on every combination of awkward values, and wants
// PostgreSQL's result or error on each.
func TestExpressions(t *testing.T) {
	text, err := os.ReadFile("testdata/expressions.txt")
	if err != nil {
		t.Fatal(err)
	}
	// Only a subquery gives Single, and the conformance suite has those.
	r, unused := newRig(t), slices.DeleteFunc(expr.Ops(), func(op expr.Op) bool { return op == expr.Single })
	r.exec(failsFunction)
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		t.Run(line, func(t *testing.T) {
			r.t = t
			r.compareExpression(line)
			unused = slices.DeleteFunc(unused, func(op expr.Op) bool { return computes(r.plan, op) })
		})
	}
	if len(unused) > 0 {
		t.Errorf("no expression has %v", unused)
	}
}

func (r *rig) compareExpression(line string) {
	expression, approximate := strings.CutPrefix(line, "~ ")
	columns := r.createSample(expression)
	r.create("bad", "select * from sample where fails($$"+expression+"$$, id)", columns...)
	r.create("good", "select * from sample where id not in (select id from bad)", columns...)

	wanted := queries{"good": "select id, " + expression + " as v from good"}
	failing := r.csv(fmt.Sprint("select id from bad order by md5(id::text) limit ", failingRowsTried))
	for id := range strings.FieldsSeq(failing) {
		wanted["bad"+id] = "select " + expression + " as v from bad where id = " + id
	}
	result := r.run(wanted)
	if _, staged := result.Rows["good"]; !staged {
		r.t.Fatalf("failed where PostgreSQL does not: %+v", result.Failures)
	}
	for table := range result.Rows {
		if id, isBad := strings.CutPrefix(table, "bad"); isBad {
			r.t.Errorf("gave a value where PostgreSQL fails: %s", r.csv("select * from bad, dw."+table+" where id = "+id))
		}
	}
	differing := r.csv("select *, " + expression + " from good full join dw.good got on c1 = id " +
		"where c1 is null or id is null or (" + r.differs(expression, approximate) + ") limit 5")
	if differing != "" {
		r.t.Errorf("the columns, id, DuckDB's value and PostgreSQL's:\n%s", differing)
	}
}

func (r *rig) createSample(expression string) (columns []string) {
	from, seen := []string{"(select) one"}, map[string]bool{}
	columns = []string{"id bigint"}
	for _, found := range columnName.FindAllStringSubmatch(expression, -1) {
		if column := awkward[found[1]]; !seen[found[0]] {
			seen[found[0]] = true
			columns = append(columns, found[0]+" "+column.typ)
			values := strings.ReplaceAll(column.values, "|", "$$, $$")
			from = append(from, fmt.Sprintf("unnest(array[$$%s$$, null]::%s[]) %s", values, column.typ, found[0]))
		}
	}
	r.create("sample", "select row_number() over (), * from "+strings.Join(from, ", "), columns...)
	r.exec("create index on sample (id)")
	return columns
}

// differs compares even the spelling of values, but for a numeric whose scale varies.
func (r *rig) differs(expression string, approximate bool) string {
	loads := r.plan.Loads()
	good := loads[slices.IndexFunc(loads, func(load *physical.Load) bool { return load.Table == "good" })]
	switch want := "(" + expression + ")"; {
	case approximate && good.Columns[1].Type.Scaling == expr.Quotient:
		return "c2 is distinct from " + want + " and (abs(c2 - " + want + ") <= abs(c2) * 1e-12) is not true"
	case approximate:
		return "c2 is distinct from " + want + " and (abs(c2 - " + want + ") <= abs(c2) * 1e-14) is not true"
	case good.Columns[1].Type.Scaling != expr.Fixed:
		return "c2 is distinct from " + want
	default:
		return "c2::text is distinct from " + want + "::text"
	}
}

func computes(plan *physical.Plan, op expr.Op) (found bool) {
	for _, step := range plan.Steps {
		if compute, ok := step.Action.(*physical.Compute); ok {
			for _, assignment := range compute.Assignments {
				assignment.Expr.Walk(func(e *expr.Expr) { found = found || e.Op() == op })
			}
		}
	}
	return found
}

func TestChangesCaseOfLetters(t *testing.T) {
	r := newRig(t)
	// Beyond these letters the answer depends on the version of Unicode in the system's C library.
	r.create("letters", "select chr(n) from generate_series(1, 4255) n where n not in (411, 612)", "t text")
	r.agree("select t, upper(t) as loud, lower(t) as quiet from letters")
}

func TestEveryTypeTravels(t *testing.T) {
	r := newRig(t)
	r.warehouse = csvFiles()
	for _, name := range slices.Sorted(maps.Keys(awkward)) {
		r.createSample("_" + name)
		r.succeed(queries{"result": "select * from sample"})
		if got, want := r.readOutput("result"), r.csv("select * from sample order by id", "header"); got != want {
			t.Errorf("wrote\n%s\nwhere PostgreSQL writes\n%s", got, want)
		}
	}
}
