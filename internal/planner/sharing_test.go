package planner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/format"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/shop"
)

type (
	requirements = []v1alpha1.InformationRequirement
	operation    = format.OperationSummary
)

func plan(t *testing.T, stored *planner.Design, wanted ...v1alpha1.InformationRequirement) *planner.Design {
	t.Helper()
	design, err := planner.Plan(shop.Design(v1alpha1.EngineKettle), wanted, stored)
	if err != nil {
		t.Fatal(err)
	}
	return design
}

func encode(t *testing.T, design *planner.Design) []byte {
	t.Helper()
	encoded, err := design.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func decode(t *testing.T, encoded []byte) *planner.Design {
	t.Helper()
	design, err := planner.Decode(encoded)
	if err != nil {
		t.Fatal(err)
	}
	return design
}

func permutations(items requirements) []requirements {
	if len(items) < 2 {
		return []requirements{items}
	}
	var all []requirements
	for i, first := range items {
		for _, rest := range permutations(slices.Delete(slices.Clone(items), i, i+1)) {
			all = append(all, append(requirements{first}, rest...))
		}
	}
	return all
}

// inEveryOrder merges the requirements one at a time into the stored design, as the operator does, under Kettle's
// cost model.
func inEveryOrder(t *testing.T, wanted requirements, check func(t *testing.T, design view)) {
	t.Helper()
	for _, order := range permutations(wanted) {
		var design *planner.Design
		var names []string
		for i := range order {
			design = decode(t, encode(t, plan(t, design, order[:i+1]...)))
			names = append(names, order[i].Name)
		}
		t.Run(fmt.Sprint(names), func(t *testing.T) {
			for _, requirement := range design.Requirements() {
				if !requirement.Accepted {
					t.Fatalf("%s: %s", requirement.Name, requirement.Message)
				}
			}
			t.Log("\n" + design.Summary().Text())
			check(t, view{design, design.Summary(), names})
		})
	}
}

type view struct {
	*planner.Design
	summary format.Summary
	names   []string
}

func (v view) ofKind(kind flow.Kind) []format.OperationSummary {
	return slices.DeleteFunc(slices.Clone(v.summary.Operations), func(op format.OperationSummary) bool {
		return op.Kind != kind
	})
}

// only returns the one operation of a kind that feeds exactly the given requirements.
func (v view) only(t *testing.T, kind flow.Kind, users ...string) format.OperationSummary {
	t.Helper()
	found := slices.DeleteFunc(v.ofKind(kind), func(op format.OperationSummary) bool {
		return !slices.Equal(op.Requirements, users)
	})
	if len(found) != 1 {
		t.Fatalf("%d operations of kind %s feed exactly %v, want 1", len(found), kind, users)
	}
	return found[0]
}

// joinSteps counts the joins of two inputs that an engine will run.
func (v view) joinSteps() int {
	count := 0
	for _, step := range v.Work(v.names).Plan.Steps {
		if _, isJoin := step.Action.(*physical.Join); isJoin {
			count++
		}
	}
	return count
}

func reads(t *testing.T, reader, input format.OperationSummary) {
	t.Helper()
	if !slices.Contains(reader.Inputs, input.ID) {
		t.Errorf("%s reads %v, want %s", reader.ID, reader.Inputs, input.ID)
	}
}

const (
	fromLines     = " from line l join orders o on o.id = l.order_id join customer c on c.id = o.customer_id "
	fromCustomers = " from customer c join orders o on c.id = o.customer_id join line l on l.order_id = o.id "
)

func TestAThreeWayJoinWrittenInTwoOrdersIsComputedOnce(t *testing.T) {
	for name, filters := range map[string][2]string{
		"as it is":                {"", ""},
		"under an ILIKE":          {"where o.status ilike 'p%'", "where o.status ilike 'p%'"},
		"under different filters": {"where o.status <> 'void'", "where l.quantity <> 1 and c.segment is not null"},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryOrder(t, requirements{
				shop.SQL("a", "select c.segment, sum(l.price)"+fromLines+filters[0]+" group by 1"),
				shop.SQL("b", "select c.country, max(l.quantity)"+fromCustomers+filters[1]+" group by 1"),
			}, func(t *testing.T, design view) {
				if join := design.only(t, flow.KindJoin, "a", "b"); len(join.Inputs) != 3 || design.joinSteps() != 2 {
					t.Errorf("the shared join has %d inputs, and %d joins run; want 3 and 2", len(join.Inputs), design.joinSteps())
				}
			})
		})
	}
}

func TestALargerJoinReadsASmallerOne(t *testing.T) {
	inEveryOrder(t, requirements{
		shop.SQL("a", "select amount, price from line l, orders o, refund r where o.id = l.order_id and r.order_id = o.id"),
		shop.SQL("b", "select o.status, sum(l.price) from orders o, line l where l.order_id = o.id group by 1"),
	}, func(t *testing.T, design view) {
		reads(t, design.only(t, flow.KindJoin, "a"), design.only(t, flow.KindJoin, "a", "b"))
	})
}

func TestTwoAliasesOfATableMatchByTheirConditions(t *testing.T) {
	inEveryOrder(t, requirements{
		shop.SQL("a", `select x.name, count(y.continent) from orders o, country x, country y
			where x.code = ship_to and y.code = bill_to group by 1`),
		shop.SQL("b", `select x.continent, max(y.name) from orders o, country x, country y
			where y.code = ship_to and x.code = bill_to group by 1`),
	}, func(t *testing.T, design view) {
		if design.only(t, flow.KindJoin, "a", "b"); design.joinSteps() != 2 {
			t.Errorf("%d joins run, want 2", design.joinSteps())
		}
	})
}

func TestAStricterFilterReadsAWeakerOne(t *testing.T) {
	for name, filters := range map[string][2]string{
		"a narrower range": {"total > 500", "total >= 100"},
		"one more test":    {"status = 'paid' and items > 2", "status = 'paid'"},
		"a shorter list":   {"ship_to = 'ES'", "ship_to in ('ES', 'FR')"},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryOrder(t, requirements{
				shop.SQL("strict", "select id from orders where "+filters[0]),
				shop.SQL("weak", "select note from orders where "+filters[1]),
			}, func(t *testing.T, design view) {
				reads(t, design.only(t, flow.KindFilter, "strict"), design.only(t, flow.KindFilter, "strict", "weak"))
			})
		})
	}
}

func TestACoarseAggregateReadsAFinerOne(t *testing.T) {
	inEveryOrder(t, requirements{
		shop.SQL("coarse", "select status, count(*), avg(items) from orders group by status"),
		shop.SQL("fine", "select ship_to, status, sum(total) from orders group by 1, 2"),
		shop.SQL("other", "select ship_to, min(total) from orders group by 1"),
	}, func(t *testing.T, design view) {
		fine := design.only(t, flow.KindAggregate, "coarse", "fine", "other")
		reads(t, design.only(t, flow.KindAggregate, "coarse"), fine)
		reads(t, design.only(t, flow.KindAggregate, "other"), fine)
	})
}

func TestAFilterOnAGroupMovesAboveASharedAggregate(t *testing.T) {
	inEveryOrder(t, requirements{
		shop.SQL("all", "select ship_to, sum(total) from orders group by 1"),
		shop.SQL("some", "select ship_to, count(*) from orders where ship_to <> 'ES' group by 1"),
	}, func(t *testing.T, design view) {
		reads(t, design.only(t, flow.KindFilter, "some"), design.only(t, flow.KindAggregate, "all", "some"))
	})
}

func TestUnionsAndFunctionsAreShared(t *testing.T) {
	inEveryOrder(t, requirements{
		shop.SQL("a", `select page, count(*)
			from (select page from visit union all select page from old_visit) v group by 1`),
		shop.SQL("b", `select page, max(customer_id)
			from (select * from old_visit union all select * from visit) v group by 1`),
	}, func(t *testing.T, design view) {
		reads(t, design.only(t, flow.KindAggregate, "a", "b"), design.only(t, flow.KindUnion, "a", "b"))
	})
	inEveryOrder(t, requirements{
		shop.SQL("a", "select upper(name), md5(name), length(name), lower(name) from customer"),
		shop.SQL("b", "select upper(name), md5(name), length(name) from customer"),
	}, func(t *testing.T, design view) {
		reads(t, design.only(t, flow.KindFunction, "a"), design.only(t, flow.KindFunction, "a", "b"))
	})
}

func TestWhatCostsMoreSharedStaysApart(t *testing.T) {
	inEveryOrder(t, requirements{
		shop.SQL("a", "select total from visit v join orders o on v.page = o.status where v.customer_id = 1"),
		shop.SQL("b", "select total from visit v join orders o on v.page = o.status where o.customer_id = 8"),
	}, func(t *testing.T, design view) {
		design.only(t, flow.KindJoin, "a")
		design.only(t, flow.KindJoin, "b")
	})
}

func TestWhatMustNotBeSharedIsNot(t *testing.T) {
	for name, c := range map[string]struct {
		a, b string
		kind flow.Kind
	}{
		"a distinct count": {
			"select count(distinct items) from orders",
			"select status, count(distinct items) from orders group by 1", flow.KindAggregate,
		},
		"a guarded measure": {
			"select items, sum(100 / items) from orders where items > 0 group by 1",
			"select items from orders group by 1", flow.KindAggregate,
		},
		"random()": {"select random() from orders", "select random() from orders", flow.KindFunction},
		"a filter in ON": {
			"select o.id, c.name from orders o left join customer c on c.id = o.customer_id and c.vip",
			"select o.id, c.name from orders o left join customer c on c.id = o.customer_id", flow.KindJoin,
		},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryOrder(t, requirements{shop.SQL("a", c.a), shop.SQL("b", c.b)}, func(t *testing.T, design view) {
				design.only(t, c.kind, "a")
				design.only(t, c.kind, "b")
			})
		})
	}
}

func TestEachEngineHasItsOwnPrices(t *testing.T) {
	wanted := requirements{shop.SQL("a", "select c.segment, sum(l.price)"+fromLines+"group by 1")}
	onDuckDB, err := planner.Plan(shop.Design(v1alpha1.EngineDuckDB), wanted, nil)
	if err != nil {
		t.Fatal(err)
	}
	kettle, duck := plan(t, nil, wanted...).Cost(), onDuckDB.Cost()
	if kettle == duck || kettle.Consolidated != kettle.Separate {
		t.Errorf("one requirement costs %v on Kettle and %v on DuckDB", kettle, duck)
	}
}

func TestAFilterInEachBranchMovesAboveASharedUnion(t *testing.T) {
	const visits = " from (table visit union all table old_visit) v "
	inEveryOrder(t, requirements{
		shop.SQL("all", "select page, count(*)"+visits+"group by 1"),
		shop.SQL("some", "select page, count(*)"+visits+"where page <> 'home' group by 1"),
	}, func(t *testing.T, design view) {
		reads(t, design.only(t, flow.KindFilter, "some"), design.only(t, flow.KindAggregate, "all", "some"))
	})
}

func TestAJoinKeepsItsKeyBesideWhatCanFail(t *testing.T) {
	for _, from := range []string{
		"orders o, line l where (l.order_id = o.id and o.items = 1) or (l.order_id = o.id and l.number * 2 = 2)",
		"orders o left join orders p on p.id = o.id - 1 and p.items + 1 > o.items",
		"orders o, customer c, line l where c.id = o.customer_id and l.order_id = o.id + c.id",
		"orders o left join customer c on c.id = o.customer_id, line l where l.order_id = c.id * 2",
	} {
		for _, step := range plan(t, nil, shop.SQL("a", "select count(*) from "+from)).Work([]string{"a"}).Plan.Steps {
			if join, isJoin := step.Action.(*physical.Join); isJoin && len(join.Keys) == 0 {
				t.Errorf("%s: %s pairs every row with every other", from, step.Name)
			}
		}
	}
}

func TestSharingEqualOperationsNeverCostsMore(t *testing.T) {
	branches := func(selected, grouped string) string {
		var list []string
		for i := range 8 {
			list = append(list, fmt.Sprintf("select %s from visit v, old_visit w where v.customer_id + w.customer_id <> %d %s",
				selected, i, grouped))
		}
		return strings.Join(list, " union all ")
	}
	for _, wanted := range []requirements{
		{shop.SQL("a", branches("count(distinct v.page)", "")), shop.SQL("b", branches("count(*)", "group by v.page"))},
		{neighbour, shop.SQL("a", "select page, count(*) from visit group by 1"), shop.SQL("b", "table product")},
	} {
		for _, engine := range []v1alpha1.Engine{v1alpha1.EngineKettle, v1alpha1.EngineDuckDB} {
			design, err := planner.Plan(shop.Design(engine), wanted, nil)
			if err != nil || design.Cost().Consolidated > design.Cost().Separate {
				t.Errorf("on %s the cost is %+v (%v)", engine, design.Cost(), err)
			}
		}
	}
}

func TestInliningAFilterStopsBeforeItDoublesTooOften(t *testing.T) {
	sql := doubling("select status as s from orders", "select distinct coalesce(s, upper(s)) as s from PREVIOUS")
	if got := plan(t, nil, shop.SQL("a", sql+" where s = 'x'")).Requirements()[0]; !got.Accepted {
		t.Error(got.Message)
	}
}
