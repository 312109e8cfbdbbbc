package cluster_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"coal.dev/coal/api/v1alpha1"
)

var _ = Describe("A reader", func() {
	It("runs when it or what it reads changes, and waits while that is broken", func() {
		s := newSite()
		cities, apart := s.require("cities", byCity), s.require("apart", bigSales)
		large := s.require("large", "select city, total from warehouse.cities where total > 10")
		patch(large, `{"spec": {"target": {"mode": "Ephemeral"}}}`)
		top := s.require("top", "select city from warehouse.large")
		whileOperatorIsDown(func() { create(s.design) })
		await(top, "Ready", "Published")
		await(large, "Ready", "Ephemeral")
		Expect(large.Status).To(And(HaveField("Table", ""), HaveField("LastRun", BeNil())))
		Expect(s.awaitRun(1).Published).To(Equal(3))
		Expect(s.rows("top")).To(ConsistOf("(Oslo)"))
		Expect(s.rows("large")).Error().To(MatchError(ContainSubstring("does not exist")))

		setSQL := func(requirement *v1alpha1.InformationRequirement, sql string) {
			patch(requirement, `{"spec": {"sql": %q}}`, sql)
		}
		By("reading the published table when only the reader changes")
		Expect(s.database.Exec(ctx, "insert into sale values (5, 'Rome', 90)")).Error().NotTo(HaveOccurred())
		setSQL(top, "select city, total from warehouse.large")
		Expect(s.awaitRun(2).Published).To(Equal(1))
		Expect(s.rows("top")).To(ConsistOf("(Oslo,15)"))

		By("failing with its upstream, and not running without it")
		setSQL(cities, "select city, sum(100 / amount) as total from sale group by city")
		Expect(await(cities, "Stalled", "RunFailed")).To(ContainSubstring("zero"))
		Expect(await(top, "Stalled", "RunFailed")).To(And(ContainSubstring(`"cities"`), ContainSubstring("zero")))
		setSQL(top, "select total from warehouse.large")
		Expect(await(top, "Stalled", "UpstreamFailed")).To(And(ContainSubstring(`"cities"`), ContainSubstring("zero")))
		Expect(s.awaitRun(3).Failed).To(Equal(2))
		Expect(s.rows("top")).To(ConsistOf("(Oslo,15)"))

		By("running with its upstream, and no other")
		setSQL(cities, byCity)
		Expect(s.awaitRun(4).Published).To(Equal(2))
		await(top, "Ready", "Published")
		Expect(s.rows("top")).To(ConsistOf("(15)", "(97)"))
		await(apart, "Ready", "Published")
		Expect(s.rows("apart")).To(ConsistOf("(1)", "(3)"))

		remove(cities)
		Expect(await(top, "Stalled", "Refused")).To(ContainSubstring("warehouse.cities does not exist"))
	})
})
