package rules

import (
	"slices"
	"testing"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
)

// onlyNewRowsRead reports whether every reader of a source is a filter with a watermark.
func onlyNewRowsRead(targets []*flow.Target, source flow.Operation) bool {
	_, common := watermarksOn(flow.NewGraph(targets...).Node(source.ID()).Consumers)
	return len(common) > 0
}

// checked returns a main and a quarantine table of some rows. The last of them have a watermark on a column.
func checked(op flow.Operation, column expr.ColumnID, watermarked int) (targets []*flow.Target) {
	value := op.Schema().Ref(column)
	valid := expr.Test(expr.Less, flowtest.NewMaker(1).Column(op), expr.Int(3))
	for i, condition := range []*expr.Expr{valid, expr.Negation(valid)} {
		rows := flow.NewFilter(op, condition)
		if i < watermarked {
			rows = flow.NewFilter(rows, flowtest.Newer(value, "t"))
		}
		load := flowtest.Target("t", rows).Load
		load.Table = []string{"t", "rejected"}[i]
		targets = append(targets, flow.NewTarget(rows, load))
	}
	return targets
}

func TestAWatermarkGoesAsFarDownAsIsRight(t *testing.T) {
	source, other := flowtest.Sources()[0], flowtest.Sources()[1]
	column := func(name string) *expr.Expr { return source.Schema().Ref(source.Table.ColumnID(name)) }
	id, a, b, bigint := column("id"), column("a"), column("b"), expr.Of(expr.BigInt)
	coin := expr.Test(expr.Less, expr.NewRandom("x"), expr.NewRandom("y"))
	keyed := flow.NewSurrogateKey(source, "keys", "", b)
	window := func(call flow.Call, partition *expr.Expr, order flow.Ordering) flow.Operation {
		call.Type = bigint
		return flow.NewWindow(source, []*expr.Expr{partition}, []flow.Ordering{order}, []flow.Call{call})
	}
	numbers, newest := flow.Call{Summary: flow.RowNumber}, flow.Ordering{Value: a, Descending: true}
	nullFirst := flow.Ordering{Value: a, Descending: true, NullsFirst: true}
	count, double := flow.Call{Summary: flow.Count, Frame: flow.WholePartition}, expr.Of(expr.Double)
	floatSum := flow.Measure{Summary: flow.Sum, Arg: expr.Call(expr.Cast, double, b), Type: double}
	on := expr.Test(expr.Equal, b.Rename(flow.Role("r").Column), other.Schema().Ref("s:id").Rename(flow.Role("s").Column))
	lookup := flow.NewJoin([]flow.Side{
		{Role: "r", Input: keyed}, {Role: "s", Input: other, Optional: true, On: []*expr.Expr{on}},
	}, nil).Op
	joined := flow.NewJoin([]flow.Side{{Role: "r", Input: source}, {Role: "s", Input: other}}, []*expr.Expr{on}).Op
	union, united := flow.NewUnion([]flow.Branch{
		{Input: keyed, Columns: []expr.ColumnID{a.Column(), keyed.Generated()}},
		{Input: keyed, Columns: []expr.ColumnID{a.Column(), keyed.Generated()}},
	})
	series := flow.NewSeries(source, expr.Call(expr.Cast, bigint, b))
	last := flow.NewAggregate(source, []*expr.Expr{b}, []flow.Measure{{Summary: flow.Max, Arg: a, Type: a.Type()}})

	for name, c := range map[string]struct {
		op      flow.Operation
		column  expr.ColumnID
		reaches bool
	}{
		"surrogate key":           {keyed, a.Column(), true},
		"lookup of keyed rows":    {lookup, "r/r:a", true},
		"union of keyed rows":     {union, united[0], true},
		"join":                    {joined, "r/r:a", true},
		"optional side of a join": {lookup, "s/s:a", false},
		"series":                  {series, a.Column(), true},
		"sample":                  {flow.NewFilter(source, coin), a.Column(), true},
		"volatile function":       {flow.NewFunction(source, coin), a.Column(), true},
		"float sums by it":        {flow.NewAggregate(source, []*expr.Expr{a}, []flow.Measure{floatSum}), a.Column(), true},
		"numbers per its value":   {window(numbers, a, flow.Ordering{Value: id}), a.Column(), true},
		"numbers, newest first":   {window(numbers, b, newest), a.Column(), true},
		"numbers, oldest first":   {window(numbers, b, flow.Ordering{Value: a}), a.Column(), false},
		"numbers, NULL first":     {window(numbers, b, nullFirst), a.Column(), false},
		"count of the partition":  {window(count, b, newest), a.Column(), false},
		"the key's own number":    {keyed, keyed.Generated(), false},
		"the series' position":    {series, series.Position, false},
		"a measure":               {last, last.ColumnOf(last.Measures[0]), false},
		"limit":                   {flow.NewLimit(source, []flow.SortKey{{Column: id.Column()}}, 0, 2), a.Column(), false},
	} {
		t.Run(name, func(t *testing.T) {
			written := checked(c.op, c.column, 2)
			normal := NormalizeAll(written)
			if got := onlyNewRowsRead(normal, source); got != c.reaches {
				t.Errorf("it reaches the source: %v\n%s", got, flowtest.Print(normal[0]))
			}
			if now := countArbitrary(normal); now > countArbitrary(pinned(written)) {
				t.Errorf("there are now %d arbitrary operations or surrogate keys", now)
			}
			for seed := range uint64(50) {
				tables := flowtest.RandomTables(flowtest.NewMaker(seed).Rand, flow.Operations(written...)...)
				if _, err := flowtest.CheckTargets(tables, written, normal); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func TestOnlyAWatermarkOfAllItsReadersPassesASurrogateKey(t *testing.T) {
	source := flowtest.Sources()[0]
	keyed := flow.NewSurrogateKey(source, "keys", "", source.Schema().Ref("r:b"))
	for watermarked := range 2 {
		normal := NormalizeAll(checked(keyed, "r:a", watermarked))
		if slices.ContainsFunc(normal, func(target *flow.Target) bool { return !flow.Feeds(keyed, target) }) {
			t.Errorf("with %d of 2 watermarks, the key sees other rows:\n%s", watermarked, flowtest.Print(normal[0]))
		}
	}
}

func TestChecksShareTheWorkBeforeThem(t *testing.T) {
	for seed := range uint64(200) {
		m := flowtest.NewMaker(seed)
		rows := m.Filtered(m.Function(m.Join(m.Aggregate(m.Source()), m.Source())))
		costly := func(targets ...*flow.Target) int {
			return len(slices.DeleteFunc(flow.Operations(targets...), func(op flow.Operation) bool {
				return op.Kind() != flow.KindJoin && op.Kind() != flow.KindAggregate
			}))
		}
		if normal := NormalizeAll(m.Targets("t", rows)); costly(normal...) > 2 {
			t.Fatalf("seed %d: the targets have %d joins and aggregates", seed, costly(normal...))
		}
	}
}
