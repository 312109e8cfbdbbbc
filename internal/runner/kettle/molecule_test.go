package kettle_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	generator "coal.dev/coal/internal/engine/kettle"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/runner/attempt"
)

const chainStep = ` chain \w+ to \w+</name>\s*<type>\w+</type>\s*<description>`

// fusedTables returns the tables whose own steps include a fused chain.
func fusedTables(a attempt.Attempt) (tables []string) {
	for _, step := range a.Work.Plan.Steps {
		if load, loads := step.Action.(*physical.Load); loads {
			chain := regexp.MustCompile(chainStep + `[^<]*For (\w+, )?` + load.Requirement + "<")
			for _, file := range a.Files {
				if chain.Match(file) {
					tables = append(tables, load.Table)
				}
			}
		}
	}
	return tables
}

// unfused writes an attempt's files anew, with a requirement of its own for each step, which keeps all steps apart.
func (b *bench) unfused(a attempt.Attempt) attempt.Attempt {
	for _, step := range a.Work.Plan.Steps {
		step.Requirements = append([]string{step.Name}, step.Requirements...)
	}
	var err error
	a.Files, err = generator.New().Generate(a.Work)
	b.Expect(err).NotTo(HaveOccurred())
	return a
}

func TestFusedChainsGivePostgresRows(t *testing.T) {
	b := onKettle(t)
	b.table("t", `select i, nullif(i % 5, 4) as class, case when i % 3 = 0 then 'x' when i % 3 = 1 then i::text end as s
		from generate_series(1, 5000) i`)
	long := strings.TrimSuffix(strings.Repeat("%d + i, ", 700), ", ")
	numbers := make([]any, 700)
	for i := range numbers {
		numbers[i] = i
	}
	long = fmt.Sprintf(long, numbers...)
	b.reports = map[string]string{
		"guarded":   "select i, 100 / class as share from t where class <> 0",
		"in_turn":   "select n, 1000 / n as part from (select s::integer as n from t where s <> 'x' offset 0) u where n > 7",
		"late":      "select i, class * 2.5 as price from t where i > 10 and 100 / i < 3",
		"renamed":   "select i, i as j, s from t where i < 40 union all select class, i + 1, upper(s) from t where i > 4990",
		"no_fields": "select count(*) as n from (select 1 from t where i % 7 = 0 union all select 2 from t where i = 9) u",
		"clock":     "select i, now() > timestamptz '2001-01-01Z' and i > 3 as past from t where i between 2 and 4",
		"outsize": fmt.Sprintf(`select a, a - 1 as b, 7 / a as c from (select greatest(%s) as a from t
			where i between 50 and 60 and least(%[1]s) > 55) u`, long),
	}
	a := b.staged()
	b.Expect(fusedTables(a)).To(ContainElements("guarded", "in_turn", "late", "renamed", "no_fields", "clock", "outsize"))
	b.expectPostgresRows(a)
}

func TestAFusedChainDrawsEachRandomNumberOnce(t *testing.T) {
	b := onKettle(t)
	b.table("t", "select generate_series(1, 2000) as i")
	b.reports["drawn"] = "select r, r * 2 as twice from (select random() as r from t) u where r < 0.5"
	a := b.staged()
	b.Expect(fusedTables(a)).To(ConsistOf("drawn"))
	b.Expect(b.load(a).Rows["drawn"]).To(BeNumerically("~", 1000, 200))
	b.Expect(b.lines("select bool_and(c1 < 0.5 and c2 = c1 * 2)::text from marts.drawn")).To(ConsistOf("true"))
}

func TestAFusedChainFailsForItsOwnRequirement(t *testing.T) {
	b := onKettle(t)
	b.table("t", "select generate_series(1, 100) as i")
	b.reports = map[string]string{
		"doomed": "select i + 0.5 as n from t where 10 / (i - 30) > 0", "sound": "select i + 0.5 as n from t where i > 70",
	}
	a := b.staged()
	b.Expect(fusedTables(a)).To(ConsistOf("doomed", "sound"))
	failures := b.execute(a).Failures
	b.Expect(failures).To(ConsistOf(HaveField("Message", "division by zero")))
	b.Expect(a.Work.Plan.Steps).To(ContainElement(
		And(HaveField("Name", failures[0].Step), HaveField("Requirements", ConsistOf(fmt.Sprintf("r-%x", "doomed"))))))
}
