package kettle_test

import (
	"regexp"
	"testing"

	. "github.com/onsi/gomega"

	generator "coal.dev/coal/internal/engine/kettle"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/test/flows"
)

// The buffers, sorts and holds are cut down to a few rows, so that each fills up or spills.
func TestEveryPolicyGivesTheSameRows(t *testing.T) {
	room := regexp.MustCompile(`<(size_rowset|sort_size|parameter_value)>\d+`)
	for _, policy := range []physical.Policy{physical.MinimumCost, physical.RoundRobin, physical.MinimumMemory} {
		t.Run(string(policy), func(t *testing.T) {
			b, suite := onKettle(t), flows.Patterns()
			b.sql("%s", suite.Setup)
			a := b.plan()
			a.Work.Plan, a.Work.Policy, b.reports = physical.Build(suite.Graph, "origin"), policy, suite.Queries
			var err error
			a.Files, err = generator.New().Generate(a.Work)
			b.Expect(err).NotTo(HaveOccurred())
			for name, content := range a.Files {
				a.Files[name] = room.ReplaceAll(content, []byte("<$1>100"))
			}
			if policy == physical.MinimumCost {
				b.Expect(a.Files).To(ContainElement(And(ContainSubstring(" order 1 sort"), ContainSubstring(" hold "))))
			}
			b.expectPostgresRows(b.stage(a))
		})
	}
}
