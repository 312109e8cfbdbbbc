package kettle_test

import (
	"testing"

	. "github.com/onsi/gomega"

	generator "coal.dev/coal/internal/engine/kettle"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/test/flows"
)

func TestReplicasWithoutAMajorityFail(t *testing.T) {
	b := onKettle(t)
	suite, message := flows.Undecided()
	b.sql("%s", suite.Setup)
	a := b.plan()
	a.Work.Plan = physical.Build(suite.Graph, "origin")
	var err error
	a.Files, err = generator.New().Generate(a.Work)
	b.Expect(err).NotTo(HaveOccurred())
	result := b.execute(b.stage(a))
	b.Expect(result.Rows).To(BeEmpty())
	b.Expect(result.Failures).To(ConsistOf(HaveField("Message", ContainSubstring(message))))
}
