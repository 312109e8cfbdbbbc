package cluster_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	"coal.dev/coal/api/v1alpha1"
)

var _ = Describe("A star schema", func() {
	It("is loaded when it changes, shown in the design's status, and pruned when it is turned off", func() {
		s := newSite()
		Expect(s.database.Exec(ctx, `create table town (name text primary key, land text);
			insert into town values ('Oslo', 'Norway')`)).Error().NotTo(HaveOccurred())
		spec := &s.design.Spec
		spec.Sources[0].ForeignKeys = []v1alpha1.ForeignKey{{Columns: []string{"city"}, References: "town"}}
		spec.Sources = append(spec.Sources, v1alpha1.Source{
			Name: "town", Connection: "oltp", PrimaryKey: []string{"name"},
			Columns: []v1alpha1.Column{{Name: "name", Type: "text"}, {Name: "land", Type: "text"}},
		})
		spec.StarSchema, spec.Warehouse.Prune = &v1alpha1.StarSchema{}, true
		lands := &v1alpha1.InformationRequirement{ObjectMeta: s.meta("lands")}
		lands.Spec.DesignRef.Name, lands.Spec.Fact = s.design.Name, "sale"
		lands.Spec.Dimensions = []v1alpha1.NamedExpression{{Name: "land", Expression: "land"}}
		whileOperatorIsDown(func() { create(s.design); create(lands) })
		reasons := func() map[string]string {
			reasons := map[string]string{}
			for _, table := range s.design.Status.StarSchema {
				reasons[table.Table] = meta.FindStatusCondition(table.Conditions, "Ready").Reason
			}
			return reasons
		}
		Expect(s.awaitRun(1).Published).To(Equal(3))
		Expect(reasons()).To(Equal(map[string]string{"dim_town": "Published", "fact_sale": "Published"}))
		Expect(s.rows("dim_town")).To(ConsistOf("(0,,)", "(1,Oslo,Norway)"))

		By("staying as it is for another requirement, and across a restart")
		whileOperatorIsDown(func() { s.require("cities", byCity) })
		Expect(s.awaitRun(2).Published).To(Equal(1))

		By("loading the dimensions with the facts")
		Expect(s.database.Exec(ctx, "insert into town values ('Rome', 'Italy')")).Error().NotTo(HaveOccurred())
		patch(lands, `{"spec": {"measures": [{"name": "total", "expression": "sum(amount)"}]}}`)
		Expect(s.awaitRun(3).Published).To(Equal(3))
		Expect(s.rows("dim_town")).To(ConsistOf("(0,,)", "(1,Oslo,Norway)", "(2,Rome,Italy)"))
		Expect(s.rows("fact_sale")).To(ConsistOf("(1,10,1)", "(1,5,1)", "(2,7,1)", "(2,0,1)"))

		patch(s.design, `{"spec": {"starSchema": null}}`)
		Expect(s.awaitRun(4).Published).To(BeZero())
		Expect(reasons()).To(BeEmpty())
		Expect(s.rows("fact_sale")).Error().To(MatchError(ContainSubstring("does not exist")))
	})
})
