package kettle_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
)

// trial is a paragraph of testdata/expressions.txt.
type trial struct {
	table       string
	expressions []string
}

func (b *bench) testdata(name string) string {
	content, err := os.ReadFile("testdata/" + name)
	b.Expect(err).NotTo(HaveOccurred())
	return string(content)
}

// addTrials reports each expression, and beside it whether it is NULL.
func (b *bench) addTrials() []trial {
	b.sql("%s", b.testdata("values.sql"))
	var trials []trial
	for i, paragraph := range strings.Split(strings.TrimSpace(b.testdata("expressions.txt")), "\n\n")[1:] {
		lines := strings.Split(paragraph, "\n")
		next := trial{fmt.Sprintf("trial%d", i), lines[1:]}
		var from, outputs []string
		for j, values := range strings.Fields(lines[0]) {
			from = append(from, fmt.Sprintf("%s t%d (%c)", values, j, 'a'+j))
		}
		for j, line := range next.expressions {
			outputs = append(outputs, fmt.Sprintf("%s as e%d, (%[1]s) is null as n%[2]d", strings.TrimPrefix(line, "~ "), j))
		}
		b.table(next.table, "select row_number() over () as id, * from "+strings.Join(from, ", "))
		b.sql("create index on %s (id); analyze %[1]s", next.table)
		b.reports[next.table] = fmt.Sprintf("select id, %s from %s", strings.Join(outputs, ", "), next.table)
		trials = append(trials, next)
	}
	return trials
}

var valueMethod = regexp.MustCompile(`(?s)(Object value(?:\d+_\w+)?\(.*?\) \{)(\n.*?\n\})`)

// surviveFailures makes each formula give NULL where it would fail the run, so that one run can try every row.
// Then IS NULL is itself NULL exactly where its operand fails.
func surviveFailures(files map[string][]byte) {
	const guarded = `$1 try {$2 catch (RuntimeException e) {
		if (e.getMessage().startsWith("coal: ")) return null; throw e; } }`
	for name, content := range maps.Clone(files) {
		files[name] = valueMethod.ReplaceAll(content, []byte(guarded))
	}
}

func TestExpressionsGivePostgresResultOrFailure(t *testing.T) { tryExpressions(t, false) }

// There the functions are methods of a step's class, beside Kettle's own.
func TestExpressionsGiveTheSameInAFusedChain(t *testing.T) { tryExpressions(t, true) }

func tryExpressions(t *testing.T, fused bool) {
	b := onKettle(t)
	trials := b.addTrials()
	a, want := b.staged(), len(trials)
	if !fused {
		a, want = b.unfused(a), 0
	}
	b.Expect(fusedTables(a)).To(HaveLen(want))
	surviveFailures(a.Files)
	b.load(a)
	for _, trial := range trials {
		for i, line := range trial.expressions {
			got, expression := fmt.Sprintf("c%d", 2*i+2), line
			if inexact, found := strings.CutPrefix(line, "~ "); found {
				got, expression = "to_char("+got+", '9.9999999999999EEEE')", "to_char("+inexact+", '9.9999999999999EEEE')"
			}
			wrong := b.lines(fmt.Sprintf(`select format('on %%s: %%s, want %%s', source, got, want) from %s source
				left join marts.%[1]s on c1 = id, outcome($1, '%[1]s', id) want,
				lateral (select case when c%[2]d is null then 'failure' else format('%%L', %[3]s) end) g (got)
				where got <> want limit 4`, trial.table, 2*i+3, got), expression)
			if len(wrong) > 0 {
				t.Errorf("%s\n%s", line, strings.Join(wrong, "\n"))
			}
		}
	}
}

func TestTrialsCoverEveryOp(t *testing.T) {
	b := newBench(t)
	b.addTrials()
	seen := map[expr.Op]bool{expr.Single: true} // Only a subquery gives it, and the conformance suite has those.
	for _, step := range b.plan().Work.Plan.Steps {
		if compute, computes := step.Action.(*physical.Compute); computes {
			for _, assignment := range compute.Assignments {
				assignment.Expr.Walk(func(part *expr.Expr) { seen[part.Op()] = true })
			}
		}
	}
	b.Expect(expr.Ops()).To(HaveEach(BeKeyOf(seen)))
}

func TestFailuresNameTheirStepAndCause(t *testing.T) {
	b := onKettle(t)
	b.table("t", `select i, case when i = 25000 then E'two\nlines' else i::text end as s from generate_series(1, 50000) i`)

	action, message := b.failure("select i from t where 10 / (i - 30000) > 0")
	b.Expect(message).To(Equal("division by zero"))
	b.Expect(action).To(BeAssignableToTypeOf(&physical.Filter{}))

	action, message = b.failure("select s::integer as n from t")
	b.Expect(message).To(Equal(`invalid input syntax for type integer: "two\nlines"`))
	b.Expect(action).To(BeAssignableToTypeOf(&physical.Compute{}))
}
