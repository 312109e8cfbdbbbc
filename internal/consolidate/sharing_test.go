package consolidate_test

import (
	"slices"
	"testing"

	"coal.dev/coal/internal/consolidate"
	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
	"coal.dev/coal/internal/rules"
)

// joined is the two largest sources, joined by a key.
func joined() (rows flow.Operation, column func(expr.ColumnID) *expr.Expr) {
	sources := flowtest.Sources()
	ref := func(role flow.Role, source flow.Operation, id expr.ColumnID) *expr.Expr {
		return source.Schema().Ref(id).Rename(role.Column)
	}
	join := flow.NewJoin([]flow.Side{{Role: "r", Input: sources[0]}, {Role: "s", Input: sources[1]}},
		[]*expr.Expr{expr.Test(expr.Equal, ref("r", sources[0], "r:a"), ref("s", sources[1], "s:id"))}).Op
	return join, join.Schema().Ref
}

// merged has a requirement for each flow: a, b, and so on.
func merged(model cost.Model, flows ...flow.Operation) *consolidate.Referent {
	referent := consolidate.NewReferent(flow.NewGraph(), cost.NewPricer(model), consolidate.DefaultLimits())
	for i, op := range flows {
		referent.Merge(rules.Normalize(flowtest.Target(string(rune('a'+i)), op)))
	}
	return referent
}

func count(design *flow.Graph, kind flow.Kind) int {
	return len(slices.DeleteFunc(design.Operations(), func(op flow.Operation) bool { return op.Kind() != kind }))
}

func TestKeysAreSharedOnlyOverTheSameRows(t *testing.T) {
	rows, column := joined()
	key := func(input flow.Operation, lookup, origin string) flow.Operation {
		return flow.NewSurrogateKey(input, lookup, origin, column("r/r:b"))
	}
	above := func(input flow.Operation, value int64) flow.Operation {
		return flow.NewFilter(input, expr.Test(expr.Greater, column("s/s:a"), expr.Int(value)))
	}
	derived := flow.NewFunction(rows, expr.Test(expr.IsNull, column("s/s:b")))
	plain := key(rows, "keys", "")
	for name, c := range map[string]struct {
		other flow.Operation
		keys  int
	}{
		"filtered afterwards": {above(plain, 1), 1},
		"derived before":      {key(derived, "keys", ""), 1},
		"filtered before":     {key(above(rows, 1), "keys", ""), 2},
		"another origin":      {key(rows, "keys", "crm"), 2},
		"another lookup":      {key(rows, "more", ""), 2},
	} {
		referent := merged(cost.Kettle(), plain, c.other)
		design := referent.Graph()
		if keys, joins := count(design, flow.KindSurrogateKey), count(design, flow.KindJoin); keys != c.keys || joins != 1 {
			t.Errorf("%s: %d keys and %d joins, want %d and 1", name, keys, joins, c.keys)
		}
		referent.Remove("a")
		if left, alone := design.TargetsOf("b")[0], rules.Normalize(flowtest.Target("b", c.other)); left.ID() != alone.ID() {
			t.Errorf("%s: what is left is\n%s\nand alone it is\n%s", name, flowtest.Print(left), flowtest.Print(alone))
		}
	}
}

func TestWatermarksStayAtTheSourceWhenMerged(t *testing.T) {
	rows, column := joined()
	sums := func(table string, groups ...*expr.Expr) flow.Operation {
		day := column("r/r:b")
		sum := flow.Measure{Summary: flow.Sum, Arg: column("r/r:id"), Type: expr.Of(expr.BigInt)}
		return flow.NewFilter(flow.NewAggregate(rows, append(groups, day), []flow.Measure{sum}), flowtest.Newer(day, table))
	}
	source := flowtest.Sources()[0]
	var marks []*expr.Expr
	for _, table := range []string{"a", "b", "c"} {
		marks = append(marks, flowtest.Newer(source.Schema().Ref("r:b"), table))
	}
	for _, model := range []cost.Model{cost.Kettle(), cost.DuckDB()} {
		keyed := flow.NewSurrogateKey(rows, "keys", "", column("s/s:a"))
		design := merged(model, sums("a"), sums("b", column("s/s:a")),
			flow.NewFilter(keyed, flowtest.Newer(column("r/r:b"), "c"))).Graph()
		for _, reader := range design.Node(source.ID()).Consumers {
			if !expr.Implies(flow.Filters(reader), expr.AnyOf(marks...)) {
				t.Errorf("this reads old rows:\n%s", flowtest.Print(reader))
			}
		}
	}
}
