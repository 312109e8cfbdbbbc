package planner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/shop"
)

func cube(name, dimension string, filters ...string) v1alpha1.InformationRequirement {
	requirement := shop.SQL(name, "")
	requirement.Spec.Fact, requirement.Spec.Filters = "line", filters
	requirement.Spec.Measures = []v1alpha1.NamedExpression{{Name: "sold", Expression: "sum(quantity)"}}
	requirement.Spec.Dimensions = []v1alpha1.NamedExpression{{Name: "dimension", Expression: dimension}}
	return requirement
}

func describes(t *testing.T, description string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(description, part) {
			t.Errorf("%q lacks %q", description, part)
		}
	}
}

const linesOfOrders = " from line l join orders o on o.id = l.order_id "

func byStatus(name, status string) v1alpha1.InformationRequirement {
	return shop.SQL(name, "select l.price, o.note"+linesOfOrders+"where o.status = '"+status+"'")
}

func TestAJoinIsSharedUnderTheOrOfFilters(t *testing.T) {
	inEveryOrder(t, requirements{byStatus("a", "paid"), byStatus("b", "open")}, func(t *testing.T, design view) {
		either := design.only(t, flow.KindFilter, "a", "b")
		describes(t, either.Description, "'open'", "'paid'")
		reads(t, design.only(t, flow.KindJoin, "a", "b"), either)
	})
}

func TestALeftJoinServesAnInnerOne(t *testing.T) {
	inEveryOrder(t, requirements{
		shop.SQL("inner", "select l.price, o.note"+linesOfOrders),
		shop.SQL("left", "select l.price, o.status from line l left join orders o on o.id = l.order_id"),
	}, func(t *testing.T, design view) {
		reads(t, design.only(t, flow.KindFilter, "inner"), design.only(t, flow.KindJoin, "inner", "left"))
	})
}

func TestATableThatOnlyOneJoinsIsLookedUpAndItsKeyChecked(t *testing.T) {
	inEveryOrder(t, requirements{
		shop.SQL("a", "select c.segment, sum(l.price)"+fromLines+"group by 1"),
		shop.SQL("b", "select o.status, sum(l.price)"+linesOfOrders+"group by 1"),
	}, func(t *testing.T, design view) {
		describes(t, design.only(t, flow.KindJoin, "a", "b").Description, "left on")
		if checked := checkedKeys(design.Design, "a", "b"); !slices.Equal(checked, []string{"customer"}) {
			t.Errorf("the keys of %v are checked", checked)
		}
	})
}

func checkedKeys(design *planner.Design, names ...string) (tables []string) {
	for _, step := range design.Work(names).Plan.Steps {
		if read, isRead := step.Action.(*physical.Read); isRead && len(read.Key) > 0 {
			tables = append(tables, read.Table.Name)
		}
	}
	return tables
}

func TestCubesShareTheirJoinsAndAFinerGrouping(t *testing.T) {
	for name, other := range map[string]v1alpha1.InformationRequirement{
		"another dimension":        cube("b", "orders.customer.segment"),
		"a filter on a dimension":  cube("b", "orders.status", "orders.customer.segment <> 'retail'"),
		"a dimension of the facts": cube("b", "quantity > 1"),
	} {
		t.Run(name, func(t *testing.T) {
			inEveryOrder(t, requirements{cube("a", "orders.status"), other}, func(t *testing.T, design view) {
				reads(t, design.only(t, flow.KindAggregate, "a", "b"), design.only(t, flow.KindJoin, "a", "b"))
			})
		})
	}
}

func TestSharingThatTakesAReordering(t *testing.T) {
	const contacts = " (select customer_id, note from orders union all select customer_id, page from visit) v "
	for name, c := range map[string]struct {
		a, b string
		kind flow.Kind
	}{
		"an aggregate below a join": {
			"select customer_id, sum(total) from orders group by 1",
			"select c.segment, sum(o.total) from orders o join customer c on c.id = o.customer_id group by 1",
			flow.KindAggregate,
		},
		"a function below a join": {
			"select upper(note), md5(note) from orders",
			"select upper(o.note), md5(o.note), l.price" + linesOfOrders, flow.KindFunction,
		},
		"a join below a union": {
			"select o.total, c.name from orders o join customer c on c.id = o.customer_id",
			"select v.note, c.name from" + contacts + "join customer c on c.id = v.customer_id", flow.KindJoin,
		},
		"a group that can fail": {
			"select total::int, status, count(*) from orders where items = 1 group by 1, 2",
			"select total::int, count(*) from orders where items = 1 group by 1", flow.KindAggregate,
		},
		"a guarded quotient": {
			"select status, sum(total / nullif(items, 0)) from orders group by 1",
			"select sum(total / nullif(items, 0)) from orders where status <> 'void'", flow.KindAggregate,
		},
		"a filter on a partition": {
			"select rank() over (partition by status order by total) from orders",
			"select rank() over (partition by status order by total) from orders where status <> 'void'", flow.KindWindow,
		},
		"a shorter limit": {
			"select id from orders order by total limit 100", "select note from orders order by total limit 10", flow.KindLimit,
		},
		"windows that sort alike": {
			"select rank() over (partition by status order by total) from orders",
			"select sum(items) over (partition by status order by total) from orders", flow.KindWindow,
		},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryOrder(t, requirements{shop.SQL("a", c.a), shop.SQL("b", c.b)}, func(t *testing.T, design view) {
				design.only(t, c.kind, "a", "b")
			})
		})
	}
}

func TestOneRequirementSharesWithItself(t *testing.T) {
	rollUp := shop.SQL("a", "select status, ship_to, sum(total) from orders group by rollup (status, ship_to)")
	summary := plan(t, nil, rollUp).Summary()
	scan, readers := summary.Operations[0].ID, 0
	for _, op := range summary.Operations {
		if slices.Contains(op.Inputs, scan) {
			readers++
		}
	}
	if readers != 1 {
		t.Errorf("%d operations read the scan, want only the finest aggregate:\n%s", readers, summary.Text())
	}
}

func TestRemovingOneNarrowsWhatWasWidenedForIt(t *testing.T) {
	for name, c := range map[string]struct {
		staying requirements
		going   v1alpha1.InformationRequirement
		trace   string
	}{
		"an OR": {requirements{byStatus("a", "paid"), byStatus("b", "open")}, byStatus("z", "void"), "'void'"},
		"a left join": {
			requirements{shop.SQL("a", "select l.price"+linesOfOrders), shop.SQL("b", "select o.note"+linesOfOrders)},
			shop.SQL("z", "select o.status from line l left join orders o on o.id = l.order_id"), "left on",
		},
		"a lookup": {
			requirements{cube("a", "orders.status"), cube("b", "orders.ship_to")}, cube("z", "orders.customer.vip"), "customer",
		},
		"a group": {
			requirements{cube("a", "orders.status"), cube("b", "orders.ship_to")}, cube("z", "orders.items > 1"), "items",
		},
		"a measure": {
			requirements{
				shop.SQL("a", "select status, count(*) from orders group by 1"),
				shop.SQL("b", "select status, sum(total) from orders group by 1"),
			},
			shop.SQL("z", "select status, max(items) from orders group by 1"), "items",
		},
	} {
		t.Run(name, func(t *testing.T) {
			wide := plan(t, nil, append(slices.Clone(c.staying), c.going)...)
			if !slices.ContainsFunc(wide.Summary().Operations, func(op operation) bool {
				return len(op.Requirements) == 3 && strings.Contains(op.Description, c.trace)
			}) {
				t.Fatalf("nothing was widened:\n%s", wide.Summary().Text())
			}
			narrow, afresh := plan(t, decode(t, encode(t, wide)), c.staying...), plan(t, nil, c.staying...)
			if text := narrow.Summary().Text(); strings.Contains(text, c.trace) ||
				narrow.Cost().Consolidated > afresh.Cost().Consolidated*(1+1e-9) {
				t.Errorf("got\n%s\nwhere those two alone make\n%s", text, afresh.Summary().Text())
			}
		})
	}
}

func TestAFewThatAreLeftCostNoMoreThanMergedAfresh(t *testing.T) {
	var all requirements
	for i, dimension := range []string{
		"orders.status", "product.category", "orders.customer.segment", "orders.ship_to.name",
		"quantity > 1", "orders.items > 2",
	} {
		all = append(all, cube(fmt.Sprint("a", i), dimension), cube(fmt.Sprint("b", i), dimension, "orders.bill_to = 'ES'"))
	}
	merged := plan(t, nil, all...)
	for i := range len(all) - 2 {
		for _, left := range []requirements{all[i : i+1], all[i : i+3]} {
			got, afresh := plan(t, merged, left...).Cost(), plan(t, nil, left...).Cost()
			if got.Consolidated > afresh.Consolidated {
				t.Errorf("%d from %s on cost %v, and afresh %v", len(left), left[0].Name, got, afresh)
			}
		}
	}
}

func TestAWithQueryOfFloatsIsComputedOnceForAllItsReaders(t *testing.T) {
	design := view{summary: plan(t, nil, shop.SQL("a", `with t as (
		select product_id, sum(sqrt(price::float8)) as s from line group by 1
	) select count(*) from t where product_id < 4 and s in (select s from t)`)).Summary()}
	sums := slices.DeleteFunc(design.ofKind(flow.KindAggregate), func(op operation) bool {
		return !strings.Contains(op.Description, "sqrt")
	})
	if len(sums) != 1 {
		t.Errorf("the sum is computed %d times:\n%s", len(sums), design.summary.Text())
	}
}

func TestAnEphemeralKeepsItsLeftJoinThoughNoReaderWantsItsColumns(t *testing.T) {
	design := plan(t, nil,
		ephemeral(shop.SQL("q0", `select o.status, count(*) as n, max(c.name) as m
			from orders o left join customer c on c.id = o.customer_id group by 1`)),
		shop.SQL("q1", "select status, n from warehouse.q0"),
		shop.SQL("q2", "select status, sum(total) from orders group by 1"))
	if checked := checkedKeys(design, "q1", "q2"); !slices.Equal(checked, []string{"customer"}) {
		t.Errorf("the keys of %v are checked:\n%s", checked, design.Summary().Text())
	}
}

// Any step of planning that grew exponentially would never end on these.
func TestLongChainsOfJoinsArePlanned(t *testing.T) {
	left, inner := "select count(*) from customer c0, customer c1", "select count(*) from orders c1"
	for i := 2; i < 40; i++ {
		left += fmt.Sprintf(" left join customer c%d on c%[1]d.id = c%d.id and c%[1]d.name = c%[3]d.name", i, i-1, i-2)
		inner += fmt.Sprintf(" join orders c%d on c%[1]d.id = c%d.id", i, i-1)
	}
	left = strings.Replace(left, ", customer c1", " join customer c1 using (id)", 1)
	design := plan(t, nil,
		shop.SQL("a", left+" where c39.vip"), shop.SQL("b", inner), shop.SQL("c", inner+" where c3.items > 2"))
	for _, requirement := range design.Requirements() {
		if !requirement.Accepted {
			t.Errorf("%s: %s", requirement.Name, requirement.Message)
		}
	}
}

func TestASearchThatRunsOutOfStatesSaysSo(t *testing.T) {
	wanted := requirements{cube("a", "orders.status"), cube("b", "orders.customer.segment")}
	ample := plan(t, nil, wanted...)
	design := shop.Design(v1alpha1.EngineKettle)
	design.Spec.Search = &v1alpha1.Search{MaxStates: 1}
	tight, err := planner.Plan(design, wanted, ample)
	if err != nil {
		t.Fatal(err)
	}
	tight = decode(t, encode(t, tight))
	if got := tight.Summary().Requirements[1]; !got.Accepted || !got.BudgetExhausted || got.States != 1 {
		t.Errorf("with one state: %+v", got)
	}
	describes(t, tight.Summary().Text(), "the search used up its 1 states")
	describes(t, tight.Requirements()[1].Sharing(), "ran out of states")
	if ample.Requirements()[1].BudgetExhausted || ample.Cost().Consolidated >= tight.Cost().Consolidated {
		t.Errorf("with the default budget: %+v at %v, against %v", ample.Requirements()[1], ample.Cost(), tight.Cost())
	}
}

func TestRuleR1SavesStates(t *testing.T) {
	states := func(withoutR1 bool) (count int) {
		design := shop.Design(v1alpha1.EngineKettle)
		design.Spec.Search = &v1alpha1.Search{WithoutR1: withoutR1}
		planned, err := planner.Plan(design, requirements{
			byStatus("a", "paid"), cube("b", "orders.customer.segment"),
			shop.SQL("c", "select count(*)"+linesOfOrders+"where o.status = 'paid'"),
		}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, requirement := range planned.Requirements() {
			count += requirement.States
		}
		return count
	}
	if with, without := states(false), states(true); with >= without {
		t.Errorf("%d states with R1, and %d without", with, without)
	}
}
