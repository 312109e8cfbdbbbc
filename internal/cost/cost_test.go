package cost_test

import (
	"math"
	"testing"

	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var text = expr.Of(expr.Text)

func table(name string, rows int64, key []string, references map[string]*flow.Table, columns ...string) *flow.Table {
	declared := &flow.Table{Name: name, Rows: rows, PrimaryKey: key}
	for _, column := range columns {
		declared.Columns = append(declared.Columns, flow.TableColumn{Name: column, Type: text, NotNull: true})
		if references[column] != nil {
			foreign := flow.ForeignKey{Columns: []string{column}, References: references[column]}
			declared.ForeignKeys = append(declared.ForeignKeys, foreign)
		}
	}
	return declared
}

var (
	region   = table("region", 5, []string{"id"}, nil, "id", "name")
	customer = table("customer", 1000, []string{"id"}, map[string]*flow.Table{"region": region}, "id", "region", "segment")
	sale     = table("sale", 1e6, nil, map[string]*flow.Table{"customer": customer}, "customer", "channel")
)

func column(id string) *expr.Expr { return expr.Ref(expr.ColumnID(id), text, false) }

func is(id, value string) *expr.Expr { return expr.Test(expr.Equal, column(id), expr.String(value)) }

// star joins sales to customers and regions.
func star(left bool, customers flow.Operation) *flow.Join {
	keys := []*expr.Expr{
		expr.Test(expr.Equal, column("sale/sale:customer"), column("customer/customer:id")),
		expr.Test(expr.Equal, column("customer/customer:region"), column("region/region:id")),
	}
	sides := []flow.Side{
		{Role: "sale", Input: flow.NewSource(sale)}, {Role: "customer", Input: customers},
		{Role: "region", Input: flow.NewSource(region)},
	}
	if left {
		sides[1].Optional, sides[1].On, sides[2].Optional, sides[2].On, keys = true, keys[:1], true, keys[1:], nil
	}
	return flow.AsJoin(flow.NewJoin(sides, keys))
}

func by(input flow.Operation, ids ...string) *flow.Aggregate {
	var groups []*expr.Expr
	for _, id := range ids {
		groups = append(groups, column(id))
	}
	return flow.NewAggregate(input, groups, nil)
}

func TestEstimates(t *testing.T) {
	const segment, id = "customer/customer:segment", "customer/customer:id"
	const channel, name = "sale/sale:channel", "region/region:name"
	customers := flow.NewSource(customer)
	retail := flow.NewFilter(customers, is("customer:segment", "retail"))
	either := flow.NewFilter(customers,
		expr.Test(expr.In, column("customer:segment"), expr.String("retail"), expr.String("trade")))
	early := expr.Test(expr.Less, column(segment), expr.String("m"))
	inner, left := star(false, customers), star(true, customers)
	for name, c := range map[string]struct {
		op   flow.Operation
		want float64
	}{
		"a join by foreign keys":         {inner, 1e6},
		"a filter below a join":          {star(false, retail), 1e6 / 25},
		"the same above it":              {flow.NewFilter(inner, is(segment, "retail")), 1e6 / 25},
		"the same above a left join":     {flow.NewFilter(left, is(segment, "retail")), 1e6 / 25},
		"the same after a weaker one":    {flow.NewFilter(star(false, either), is(segment, "retail")), 1e6 / 25},
		"a filter of an optional side":   {star(true, retail), 1e6},
		"an OR of all values":            {flow.NewFilter(inner, expr.AnyOf(early, expr.Negation(early))), 1e6},
		"groups":                         {by(inner, segment, channel), 25 * 25},
		"groups that a key determines":   {by(inner, id, segment, name), 1000},
		"a roll-up":                      {by(by(inner, segment, channel, name), segment, channel), 25 * 25},
		"a filter of groups, below them": {by(star(false, retail), segment, channel), 25},
		"the same above them":            {flow.NewFilter(by(inner, segment, channel), is(segment, "retail")), 25},
	} {
		if got := cost.NewEstimator().Rows(c.op); math.Abs(got-c.want) > c.want*1e-6 {
			t.Errorf("%s: got %v rows, want %v", name, got, c.want)
		}
	}
}

func TestASnowflakeIsJoinedFromTheOutsideIn(t *testing.T) {
	for _, left := range []bool{false, true} {
		tree := cost.NewEstimator().JoinOrder(star(left, flow.NewSource(customer)))
		if tree.First.Role != "sale" || tree.Second.First.Role != "customer" ||
			tree.Left != left || tree.Second.Left != left {
			t.Errorf("with left joins %t, the sales are not joined last and once", left)
		}
	}
}

func TestAPreviewAndADeltaAgreeWithTheTotals(t *testing.T) {
	customers := flow.NewSource(customer)
	retail := flow.NewFilter(customers, is("customer:segment", "retail"))
	own, shared := star(false, retail), star(false, customers)
	load := func(name string, op flow.Operation) *flow.Target {
		return flow.NewTarget(op, flow.Load{Requirement: name})
	}
	design := flow.NewGraph(load("all", shared), load("some", by(own, "sale/sale:channel")), load("more", own))
	above := flow.NewFilter(shared, is("customer/customer:segment", "retail"))
	change := []flow.Replacement{{Old: own, By: flow.Keep(above)}}

	pricer, draft := cost.NewPricer(cost.Kettle()), design.Draft()
	draft.Replace(change...)
	before, preview, delta := pricer.Total(design), pricer.Preview(design, change), pricer.Delta(draft)
	draft.Commit()
	want := pricer.Total(design) - before
	if want >= 0 || math.Abs(preview-want) > -want*1e-9 || math.Abs(delta-want) > -want*1e-9 {
		t.Errorf("the cost changes by %v; previewed %v, and as a delta %v", want, preview, delta)
	}
}
