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
			a.Work.Plan, b.reports = physical.Build(suite.Graph, "origin"), suite.Queries
			var err error
			a.Files, err = generator.New().Generate(a.Work)
			b.Expect(err).NotTo(HaveOccurred())
			b.expectPostgresRows(b.stage(a))
		})
	}
}

// PostgreSQL adds each frame from its first row, and floats round differently in any other order.
func TestShortFramesOfFloatsRoundAsInPostgres(t *testing.T) {
	b := onKettle(t)
	b.table("t", "select i, (array[1e16, 1, -1e16, 0.1])[1 + i % 4]::float8 as f from generate_series(1, 300) i")
	b.reports["sums"] = `select i, sum(f) over (order by i rows 6 preceding) as moving, sum(f) over (order by i) as running
		from t`
	b.expectPostgresRows(b.staged())
}
