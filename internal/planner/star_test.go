package planner_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/shop"
)

// measured returns a requirement on orders with one dimension, and one measure named gross.
func measured(name, dimension, measure string) v1alpha1.InformationRequirement {
	requirement := shop.SQL(name, "")
	requirement.Spec.Fact = "orders"
	requirement.Spec.Dimensions = []v1alpha1.NamedExpression{{Name: "by", Expression: dimension}}
	requirement.Spec.Measures = []v1alpha1.NamedExpression{{Name: "gross", Expression: measure}}
	return requirement
}

func starShop() *v1alpha1.EtlDesign {
	design := shop.Design(v1alpha1.EngineDuckDB)
	design.Spec.StarSchema = &v1alpha1.StarSchema{}
	return design
}

// replan plans by way of design.json, which must come back as the same bytes.
func replan(
	t *testing.T, design *v1alpha1.EtlDesign, stored *planner.Design, wanted ...v1alpha1.InformationRequirement,
) *planner.Design {
	t.Helper()
	g := NewWithT(t)
	planned, err := planner.Plan(design, wanted, stored)
	g.Expect(err).NotTo(HaveOccurred())
	decoded := decode(t, encode(t, planned))
	g.Expect(string(encode(t, decoded))).To(Equal(string(encode(t, planned))))
	g.Expect(fingerprintsOf(decoded)).To(Equal(fingerprintsOf(planned)))
	return planned
}

func fingerprintsOf(design *planner.Design) map[string]string {
	prints := map[string]string{}
	for _, requirement := range design.Loading() {
		prints[requirement.Name] = requirement.Fingerprint
	}
	return prints
}

// starOf returns the columns of each generated table, or why it is refused.
func starOf(design *planner.Design) map[string]string {
	tables := map[string]string{}
	for _, requirement := range design.Requirements() {
		if !requirement.Generated {
			continue
		}
		table := strings.TrimPrefix(requirement.Name, "star:")
		if tables[table] = requirement.Message; !requirement.Accepted {
			continue
		}
		for _, load := range design.WorkAlone(requirement.Name).Plan.Loads() {
			for _, column := range load.Columns {
				if load.Table == table {
					tables[table] = strings.TrimSpace(tables[table] + " " + column.Name)
				}
			}
		}
	}
	return tables
}

func TestAStarHasWhatItsRequirementsUse(t *testing.T) {
	g := NewWithT(t)
	a, b := measured("a", "customer.country.name", "sum(total*1.21)"), measured("b", "ship_to.name", "sum(1.21 * total)")
	design := replan(t, starShop(), nil, a, b)
	g.Expect(starOf(design)).To(Equal(map[string]string{
		"dim_customer": "customer_key id country_name", "dim_country": "country_key code name",
		"fact_orders": "customer_key ship_to_key id total gross",
	}))
	_, declared := design.Resources()
	g.Expect(declared).To(HaveLen(2))

	c := measured("c-d", "customer.segment", "sum(total * 1.1)")
	g.Expect(starOf(replan(t, starShop(), design, a, c))).To(Equal(map[string]string{
		"dim_customer": "customer_key id segment country_name", "fact_orders": "customer_key id total a_gross c_d_gross",
	}))
	g.Expect(starOf(replan(t, starShop(), design))).To(BeEmpty())
}

func TestAMeasuresColumnHasNoNameThatAnotherRequirementMeansOtherwise(t *testing.T) {
	for _, other := range []string{"sum(total)", "max(total * 1.21)", "sum(total / 2)"} {
		for _, name := range []string{"a", "c"} {
			star := starOf(replan(t, starShop(), nil,
				measured("b", "status", "sum(total * 1.21)"), measured(name, "status", other)))
			NewWithT(t).Expect(star["fact_orders"]).To(Equal("id status total b_gross"), other)
		}
	}
}

func TestARequirementThatMovesToAWarehouseTableLeavesTheStar(t *testing.T) {
	a := measured("a", "status", "count(*)")
	first := replan(t, starShop(), nil, a)
	a.Spec.Fact = "warehouse.clean"
	moved := replan(t, starShop(), first, a, shop.SQL("clean", "select status from orders"))
	NewWithT(t).Expect(starOf(moved)).To(BeEmpty())
}

func TestAStarComputesNoMeasureThatCouldFailOrChange(t *testing.T) {
	for _, measure := range []string{
		"sum(total / items)", "sum(total * items * random())", "sum(case when now() is null then total end + items)",
		"sum(distinct total * items)", "sum(total * items) filter (where items > 1)", "max(total * items)",
	} {
		star := starOf(replan(t, starShop(), nil, measured("a", "status", measure)))
		NewWithT(t).Expect(star).To(Equal(map[string]string{"fact_orders": "id status total items"}), measure)
	}
}

func TestAStarsNamesGiveWayToTheSourcesOwn(t *testing.T) {
	design := starShop()
	design.Spec.StarSchema.Prefix = "dw_"
	for _, name := range []string{"country_name", "customer_key", "valid_to", `odd "one"`} {
		customer := &design.Spec.Sources[1]
		customer.Columns = append(customer.Columns, v1alpha1.Column{Name: name, Type: "text"})
	}
	by := measured("a", `customer.country.name || valid_to || "odd ""one"""`, "count(*)")
	NewWithT(t).Expect(starOf(replan(t, design, nil, by))).To(Equal(map[string]string{
		"dw_dim_customer": `customer_sk id valid_to_2 odd "one" country_name_2`, "dw_fact_orders": "customer_key id",
	}))
}

func TestAStarIsLoadedWholeAndOnlyWhenItChanges(t *testing.T) {
	g := NewWithT(t)
	a := measured("a", "customer.segment", "sum(total)")
	first := replan(t, starShop(), nil, a)
	same := fingerprintsOf(replan(t, starShop(), first, a, measured("b", "upper(segment)", "max(total)")))
	wider := fingerprintsOf(replan(t, starShop(), first, a, measured("b", "status", "max(total)")))
	for _, name := range []string{"star:dim_customer", "star:fact_orders"} {
		g.Expect(same).To(HaveKeyWithValue(name, fingerprintsOf(first)[name]))
		g.Expect(wider).To(HaveKeyWithValue(name, Not(Equal(same[name]))))
	}
	g.Expect(wider["a"]).To(Equal(same["a"]))
}

func TestARefusedRequirementLeavesTheStarAsItWas(t *testing.T) {
	g := NewWithT(t)
	design := replan(t, starShop(), nil, measured("a", "customer.segment", "sum(total * 2)"))
	want := fingerprintsOf(design)
	delete(want, "a")
	broken := requirements{measured("a", "customer.segmnt", "count(*)"), measured("new", "ship_to.name", "sum(note)")}
	for range 2 {
		design = decode(t, encode(t, replan(t, starShop(), design, broken...)))
		g.Expect(fingerprintsOf(design)).To(Equal(want))
	}

	narrower := starShop()
	narrower.Spec.Sources[1].Columns[3].Name = "kind"
	g.Expect(starOf(replan(t, narrower, design, broken...))).To(Equal(map[string]string{"fact_orders": "id total gross"}))
}

func TestAUsersTableWinsOverTheStars(t *testing.T) {
	g := NewWithT(t)
	a, theirs := measured("a", "customer.segment", "count(*)"), shop.SQL("theirs", "select 1 as own")
	theirs.Spec.Target.Table = "dim_customer"
	design := replan(t, starShop(), replan(t, starShop(), nil, a),
		a, theirs, shop.SQL("reader", "select own from warehouse.dim_customer"))
	g.Expect(fingerprintsOf(design)).To(And(HaveKey("theirs"), HaveKey("reader"), HaveKey("star:fact_orders")))
	g.Expect(starOf(design)["dim_customer"]).To(And(ContainSubstring(`"theirs"`), ContainSubstring("starSchema.prefix")))
}

func TestBadOptionsOfAStarAreTheDesignsFault(t *testing.T) {
	type (
		facts      = []v1alpha1.StarFact
		dimensions = []v1alpha1.StarDimension
	)
	for cause, options := range map[string]v1alpha1.StarSchema{
		`fact "ordres": the design has no such source`: {Facts: facts{{Source: "ordres"}}},
		`header "order" is not one of`:                 {Facts: facts{{Source: "line", Headers: []string{"order"}}}},
		"listed more than once":                        {Facts: facts{{Source: "line"}, {Source: "line"}}},
		"needs a primary key":                          {Dimensions: dimensions{{Source: "visit"}}},
		`mode "Append" is not`:                         {Dimensions: dimensions{{Source: "product", Mode: "Append"}}},
		"in that order":                                {Calendar: &v1alpha1.StarCalendar{FirstYear: 2, LastYear: 1}},
		`prefix "a.b"`:                                 {Prefix: "a.b"},
	} {
		design := starShop()
		design.Spec.StarSchema = &options
		NewWithT(t).Expect(planner.Plan(design, nil, nil)).Error().To(MatchError(ContainSubstring(cause)))
	}
}

func TestAStarAsksItsSourceOnlyForNewFacts(t *testing.T) {
	design := starShop()
	design.Spec.StarSchema.Facts = []v1alpha1.StarFact{{Source: "orders", Watermark: &v1alpha1.Watermark{Column: "id"}}}
	planned := replan(t, design, nil, ephemeral(measured("a", "customer.segment", "sum(total)")),
		measured("b", "ship_to.name", "count(*)"))
	work := planned.Since(physical.Watermarks{"fact_orders": expr.Int(7)}).Work([]string{"star:fact_orders"})
	NewWithT(t).Expect(work.Plan.Reads()).To(ContainElement(And(
		HaveField("Table.Name", "orders"), HaveField("After", ConsistOf(HaveField("Column.Name", "id"))))))
}

// The fixture has calls of user-defined functions, and a star that serves a refused requirement's last good spec.
func TestAStoredStarOpensWholeAndStartsNoRun(t *testing.T) {
	g := NewWithT(t)
	stored, err := os.ReadFile("testdata/design-v1-star.json")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(fingerprintsOf(decode(t, stored))).To(Equal(map[string]string{
		"star:dim_country": "0c7b04caa16be001ccfe6a1f64af7d84",
		"caller":           "5dce965280ff0ecf06a0e527b20fa69b",
		"star:fact_orders": "c82b5f86db845ea94def578b7a905c2a",
	}))
}
