package kettle_test

import (
	"testing"

	. "github.com/onsi/gomega"

	generator "coal.dev/coal/internal/engine/kettle"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/test/flows"
)

func TestFlows(t *testing.T) {
	for name, suite := range flows.All(21) {
		t.Run(name, func(t *testing.T) {
			b := onKettle(t)
			b.sql("%s", suite.Setup)
			a := b.plan()
			a.Work.Plan, b.reports = physical.Build(suite.Graph), suite.Queries
			var err error
			a.Files, err = generator.New().Generate(a.Work)
			b.Expect(err).NotTo(HaveOccurred())
			b.expectPostgresRows(b.stage(a))
		})
	}
}
