package flowtest

import (
	"math/rand/v2"
	"strings"
	"testing"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var (
	whole, count = expr.Of(expr.Integer), expr.Of(expr.BigInt)
	source       = flow.NewSource(&flow.Table{Name: "t", PrimaryKey: []string{"k"}, Columns: []flow.TableColumn{
		{Name: "k", Type: whole, NotNull: true}, {Name: "v", Type: whole},
	}})
	k, v = source.Schema().Ref("t:k"), source.Schema().Ref("t:v")
	data = Tables{"t": {
		{"t:k": Int(1), "t:v": Int(0)}, {"t:k": Int(2), "t:v": nil},
		{"t:k": Int(3), "t:v": Int(2)}, {"t:k": Int(4), "t:v": Int(2)},
	}}
	quotient = expr.Test(expr.Greater, expr.Call(expr.Divide, whole, k, v), expr.Int(1))
	guard    = expr.Test(expr.NotEqual, v, expr.Int(0))
)

func expect(t *testing.T, op flow.Operation, want string, columns ...expr.ColumnID) {
	t.Helper()
	rows, err := NewInterpreter(data).Run(op)
	got := strings.Join(bag(rows, columns), "")
	if err != nil {
		got = err.Error()
	}
	if got != want {
		t.Errorf("%s: got %s, want %s", op.Kind(), got, want)
	}
}

func TestOnlyAnEarlierFilterOrArgumentGuards(t *testing.T) {
	expect(t, flow.Where(source, quotient, guard), "[4]", "t:k")
	expect(t, flow.NewFilter(source, expr.AllOf(guard, quotient)), "[4]", "t:k")
	expect(t, flow.NewFilter(source, guard, quotient), "division by zero")
}

func TestOperations(t *testing.T) {
	on := expr.Test(expr.Equal, expr.Ref("a/t:v", whole, true), expr.Ref("b/t:k", whole, false))
	join := flow.NewJoin([]flow.Side{
		{Role: "a", Input: source}, {Role: "b", Input: source, Optional: true, On: []*expr.Expr{on}},
	}, nil)
	expect(t, join.Op, "[1 <nil>][2 <nil>][3 2][4 2]", join.Column("a/t:k"), join.Column("b/t:k"))

	sum, values := flow.Measure{Summary: flow.Sum, Arg: v, Type: count}, flow.Measure{Summary: flow.Count, Type: count}
	grouped := flow.NewAggregate(source, []*expr.Expr{v}, []flow.Measure{sum, values})
	expect(t, grouped, "[0 1][4 2][<nil> 1]", grouped.ColumnOf(sum), grouped.ColumnOf(values))
	empty := flow.NewAggregate(flow.NewFilter(source, expr.Bool(false)), nil, []flow.Measure{sum, values})
	expect(t, empty, "[<nil> 0]", empty.ColumnOf(sum), empty.ColumnOf(values))

	rank := flow.Call{Summary: flow.Rank, Type: count}
	near := flow.Call{Summary: flow.Sum, Arg: k, Type: count, Frame: flow.Frame{Unit: flow.Range, Start: -2}}
	window := flow.NewWindow(source, nil, []flow.Ordering{{Value: v}}, []flow.Call{rank, near})
	expect(t, window, "[1 1 1][2 4 2][3 2 8][4 2 8]", "t:k", window.ColumnOf(rank), window.ColumnOf(near))

	series := flow.NewSeries(source, expr.Call(expr.Cast, count, v))
	expect(t, series, "[3 0][3 1][4 0][4 1]", "t:k", series.Position)
	expect(t, flow.NewLimit(source, []flow.SortKey{{Column: "t:v", Descending: true}}, 2, 5), "[1][2]", "t:k")
}

func TestAWrongRewriteIsCaught(t *testing.T) {
	original := flow.NewFilter(source, guard)
	wrong := flow.NewFilter(source, expr.AnyOf(guard, expr.Test(expr.IsNull, v)))
	right := flow.NewFilter(source, expr.Test(expr.Greater, expr.Call(expr.Abs, whole, v), expr.Int(0)))
	caught := 0
	for seed := range uint64(50) {
		tables := RandomTables(rand.New(rand.NewPCG(seed, 0)), original)
		if compared, err := CheckRewrite(tables, original, flow.Keep(right)); !compared || err != nil {
			t.Fatalf("seed %d: compared %t: %v", seed, compared, err)
		}
		if _, err := CheckRewrite(tables, original, flow.Keep(wrong)); err != nil {
			caught++
		}
	}
	if caught < 10 {
		t.Errorf("only %d tables of 50 tell the filters apart", caught)
	}
}
