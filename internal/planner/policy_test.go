package planner_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/internal/revision"
	"coal.dev/coal/test/shop"
)

func TestAPolicyChangesTheFilesAndNoFingerprint(t *testing.T) {
	g := NewWithT(t)
	wanted := requirements{
		shop.SQL("a", "select page from visit"), shop.SQL("b", "select id from orders"),
		shop.SQL("c", "select page, count(*) as n from visit group by 1"), shop.SQL("d", "select status from orders"),
	}
	policies := []v1alpha1.SchedulingPolicy{v1alpha1.MinimumCost, v1alpha1.RoundRobin, v1alpha1.MinimumMemory}
	for _, engine := range []v1alpha1.Engine{v1alpha1.EngineKettle, v1alpha1.EngineDuckDB} {
		var before *planner.Design
		var seen []revision.Files
		for _, policy := range policies {
			design := shop.Design(engine)
			design.Spec.SchedulingPolicy = policy
			after, err := planner.Plan(design, wanted, before)
			g.Expect(err).NotTo(HaveOccurred())
			// A Job has only what is stored.
			files, err := decode(t, encode(t, after)).Revision()
			g.Expect(err).NotTo(HaveOccurred())
			delete(files, revision.DesignFile)
			g.Expect(seen).NotTo(ContainElement(files), "%s on %s", policy, engine)
			if before != nil {
				for i, requirement := range after.Requirements() {
					g.Expect(requirement.Fingerprint).To(Equal(before.Requirements()[i].Fingerprint))
				}
			}
			before, seen = after, append(seen, files)
		}
	}
}

func TestAnUnknownPolicyIsAnError(t *testing.T) {
	design := shop.Design(v1alpha1.EngineKettle)
	design.Spec.SchedulingPolicy = "Fastest"
	NewWithT(t).Expect(planner.Plan(design, nil, nil)).Error().To(MatchError(ContainSubstring(`"Fastest" is not one of`)))
}
