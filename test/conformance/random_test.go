package conformance_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/shop"
)

var seeds = flag.Uint64("seeds", 6, "how many random designs to try on DuckDB")

// table is one that a random query may join, given that an earlier one is there.
type table struct {
	from, needs, on              string
	dimensions, numbers, filters []string
}

// The choices are few, so that queries overlap in many ways.
var tables = []table{
	{
		from:       "orders o",
		dimensions: []string{"o.status", "o.ship_to", "o.items", "o.items > 3"},
		numbers:    []string{"o.total", "o.items"},
		filters: []string{
			"o.total > 100", "o.total > 500", "o.total <= 500", "o.status = 'paid'",
			"o.status in ('paid', 'open')", "o.status <> 'void'",
			"o.status is not null", "o.ship_to = 'ES'", "(o.items = 0 or 100 / o.items > 20)",
			"(o.items < 2 or o.status = 'open')",
		},
	},
	{
		from: "customer c", needs: "orders o", on: "c.id = o.customer_id",
		dimensions: []string{"c.segment", "c.vip"},
		numbers:    []string{"c.id"},
		filters:    []string{"c.vip", "c.vip is not true", "c.segment like 'r%'", "c.id is null", "c.country = o.ship_to"},
	},
	{
		from: "country n", needs: "customer c", on: "n.code = c.country",
		dimensions: []string{"n.continent", "coalesce(n.name, 'none')"},
		filters:    []string{"n.continent = 'Europe'", "n.name <> 'Norway'"},
	},
	{
		from: "country s", needs: "orders o", on: "s.code = o.ship_to",
		dimensions: []string{"s.continent"},
		filters:    []string{"s.continent = 'Europe'", "s.name <> 'Norway'"},
	},
	{
		from: "line l", needs: "orders o", on: "l.order_id = o.id",
		dimensions: []string{"l.discount"},
		numbers:    []string{"l.price * l.quantity"},
		filters:    []string{"l.quantity > 5", "l.price > o.total"},
	},
	{
		from:       "(select customer_id, page from visit union all select customer_id, page from old_visit) v",
		needs:      "customer c",
		on:         "v.customer_id = c.id",
		dimensions: []string{"v.page"},
		filters:    []string{"v.page = 'home'"},
	},
	{
		from:  "(select customer_id, count(*) as n, 1 as seen from visit group by 1) k",
		needs: "orders o", on: "k.customer_id = o.customer_id",
		dimensions: []string{"k.seen"},
		numbers:    []string{"k.n"},
		filters:    []string{"k.n > 4", "k.customer_id < 300"},
	},
}

func some(random *rand.Rand, choices []string, most int) []string {
	choices = slices.Clone(choices)
	random.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return choices[:min(random.IntN(most+1), len(choices))]
}

func randomQuery(random *rand.Rand) string {
	all, joined := tables[0], []string{tables[0].from}
	for _, next := range tables[1:] {
		if !slices.Contains(joined, next.needs) || random.IntN(3) > 0 {
			continue
		}
		joined = append(joined, next.from)
		on := append([]string{next.on}, some(random, next.filters, random.IntN(2))...)
		kind := []string{" join ", " join ", " left join "}[random.IntN(3)]
		all.from += kind + next.from + " on " + strings.Join(on, " and ")
		all.dimensions, all.numbers = slices.Concat(all.dimensions, next.dimensions), slices.Concat(all.numbers, next.numbers)
		all.filters = slices.Concat(all.filters, next.filters)
	}
	groups := some(random, all.dimensions, 3)
	selected := append(slices.Clone(groups), "count(*)")
	for _, number := range some(random, all.numbers, 2) {
		measures := []string{"sum(%s)", "min(%s)", "count(%s)", "count(distinct %s)", "round(avg(%s), 4)"}
		selected = append(selected, fmt.Sprintf(measures[random.IntN(len(measures))], number))
	}
	for i := range selected {
		selected[i] += fmt.Sprintf(" as c%d", i)
	}
	query := "select " + strings.Join(selected, ", ") + " from " + all.from
	if filters := some(random, all.filters, 2); len(filters) > 0 {
		query += " where " + strings.Join(filters, " and ")
	}
	if len(groups) > 0 {
		query += " group by " + strings.Join(groups, ", ")
	}
	if random.IntN(6) == 0 {
		query += " having count(*) > 3"
	}
	return query
}

// evolve returns a random design after requirements have been added to it, changed and removed.
func evolve(t *testing.T, engine v1alpha1.Engine, seed uint64) (*planner.Design, []testCase) {
	t.Helper()
	const places = 30
	random, design := rand.New(rand.NewPCG(seed, 0)), shop.Design(engine)
	var planned *planner.Design
	var cases []testCase
	slots := make([]testCase, places)
	for range 3 {
		for range places * 2 / 3 {
			i := random.IntN(places)
			if slots[i] = (testCase{Name: fmt.Sprintf("q%d", i)}); random.IntN(8) > 0 {
				slots[i].SQL = randomQuery(random)
			}
		}
		requirements := slices.DeleteFunc(requirementsOf(design, slots), func(r v1alpha1.InformationRequirement) bool {
			return r.Spec.SQL == ""
		})
		cases = slices.DeleteFunc(slices.Clone(slots), func(c testCase) bool { return c.SQL == "" })
		var err error
		planned, err = planner.Plan(design, requirements, planned)
		must(t, err)
		if cost := planned.Cost(); cost.Consolidated > cost.Separate {
			t.Errorf("the design costs %g, and its requirements apart %g", cost.Consolidated, cost.Separate)
		}
	}
	return planned, cases
}

func TestRandomDesignsKeepEveryTableRight(t *testing.T) {
	db := newShop(t)
	db.exec(t, "delete from orders where id % 10 > 0; delete from line where order_id % 10 > 1; analyze")
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		count := *seeds
		if engine == v1alpha1.EngineKettle {
			count = max(count/6, 1)
		}
		for seed := range count {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				planned, cases := evolve(t, engine, seed)
				db.checkOutcomes(t, planned, db.run(t, planned, cases), cases)
			})
		}
	})
}
