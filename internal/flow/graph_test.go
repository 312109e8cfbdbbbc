package flow_test

import (
	"slices"
	"testing"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var (
	table = &flow.Table{Name: "t", Columns: []flow.TableColumn{
		{Name: "a", Type: expr.Of(expr.Integer)}, {Name: "b", Type: expr.Of(expr.Integer)},
	}}
	scan = flow.NewSource(table)
	a, b = scan.Schema().Ref(table.ColumnID("a")), scan.Schema().Ref(table.ColumnID("b"))
)

func target(name string, input flow.Operation, column expr.ColumnID) *flow.Target {
	return flow.NewTarget(input, flow.Load{
		Requirement: name, Table: name, Outputs: []flow.Output{{Name: "c", Column: column}},
	})
}

func over(input flow.Operation, bound int64) flow.Operation {
	return flow.NewFilter(input, expr.Test(expr.Greater, a, expr.Int(bound)))
}

func greatest(arg *expr.Expr) flow.Measure {
	return flow.Measure{Summary: flow.Max, Arg: arg, Type: arg.Type()}
}

func TestEqualOperationsAreOne(t *testing.T) {
	again := over(flow.NewSource(table), 1)
	graph := flow.NewGraph(target("one", over(scan, 1), a.Column()), target("two", again, b.Column()))
	if got := len(graph.Operations()); got != 4 {
		t.Errorf("%d operations, want a source, a filter and two targets", got)
	}
	if got := graph.Needs()[over(scan, 1).ID()].Sorted(); !slices.Equal(got, []expr.ColumnID{a.Column(), b.Column()}) {
		t.Errorf("the filter keeps %v, want the columns of both its consumers", got)
	}
}

func TestTheSidesOfASelfJoinStayDistinct(t *testing.T) {
	join := flow.NewJoin([]flow.Side{{Role: "x", Input: scan}, {Role: "y", Input: scan}}, nil)
	x, y := join.Column(flow.Role("x").Column(a.Column())), join.Column(flow.Role("y").Column(a.Column()))
	if x == y || !join.Op.Schema().Has(x) || !join.Op.Schema().Has(y) {
		t.Errorf("the sides have the columns %q and %q, of %v", x, y, join.Op.Schema().IDs())
	}
}

func TestADraftLeavesItsBaseAloneUntilCommitted(t *testing.T) {
	strict, weak := over(scan, 2), over(scan, 1)
	graph := flow.NewGraph(target("one", strict, a.Column()), target("two", strict, b.Column()))
	draft := graph.Draft()
	draft.Replace(flow.Replacement{Old: strict, By: flow.Keep(over(weak, 2))})
	if !graph.Has(strict) || graph.Has(weak) {
		t.Error("the base changed with its draft")
	}
	draft.Commit()
	if users := graph.Users()[weak.ID()]; graph.Has(strict) || !slices.Equal(users, []string{"one", "two"}) {
		t.Errorf("the replacement feeds %v, want every consumer, and the original gone", users)
	}
}

func TestWideningRenamesNothingAndASliceNarrowsAgain(t *testing.T) {
	narrow := flow.NewAggregate(scan, []*expr.Expr{a}, []flow.Measure{greatest(a)})
	wide := flow.NewAggregate(scan, []*expr.Expr{a}, []flow.Measure{greatest(b), greatest(a)})
	one, two := target("one", wide, narrow.ColumnOf(greatest(a))), target("two", wide, wide.ColumnOf(greatest(b)))
	graph := flow.NewGraph(one, two)
	slice := graph.Slice(func(name string) bool { return name == "one" })
	if !slice.Has(narrow) || slice.Needs()[scan.ID()].Has(b.Column()) || len(slice.Targets()) != 1 {
		t.Errorf("the slice still works for the other requirement: %v", slice.Labels())
	}
}

func TestAComputedColumnIsNotRenamedAsAnInputs(t *testing.T) {
	marker := expr.Bool(true)
	join := flow.NewJoin([]flow.Side{{Role: "t", Input: scan}, {Role: "u", Input: scan}}, nil).Op
	rewrite := flow.NewFunction(join, marker).Over([]flow.Rewrite{flow.Joined([]flow.Side{{Role: "t", Input: scan}}, nil)})
	if got := rewrite.Column(flow.ColumnOf(marker)); got != flow.ColumnOf(marker) {
		t.Errorf("the constant's column has become %q", got)
	}
}
