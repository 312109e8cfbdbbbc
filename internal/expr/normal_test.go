package expr_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"coal.dev/coal/internal/expr"
)

var (
	x = expr.Ref("x", expr.Of(expr.Integer), true)
	y = expr.Ref("y", expr.Of(expr.Integer), true)
)

func is(column *expr.Expr, op expr.Op, values ...int64) *expr.Expr {
	args := []*expr.Expr{column}
	for _, value := range values {
		args = append(args, expr.Int(value))
	}
	return expr.Test(op, args...)
}

// truth orders the three values so that AND is min, and OR is max.
type truth int

const (
	no truth = iota - 1
	unknown
	yes
	null = -1 // A column's value; the others are from 0 to 4.
)

type row map[expr.ColumnID]int64

// predicate is an expression, with its meaning worked out by other means than the package's.
type predicate struct {
	*expr.Expr
	on func(row) truth
}

func truthOf(holds bool) truth { return map[bool]truth{true: yes, false: no}[holds] }

func randomAtom(random *rand.Rand) predicate {
	column, a, b := []*expr.Expr{x, y}[random.IntN(2)], random.Int64N(5), random.Int64N(5)
	strict := func(e *expr.Expr, test func(int64) bool) predicate {
		return predicate{e, func(r row) truth {
			if r[column.Column()] == null {
				return unknown
			}
			return truthOf(test(r[column.Column()]))
		}}
	}
	orders := map[expr.Op][]int{
		expr.Equal: {0}, expr.NotEqual: {-1, 1}, expr.Less: {-1}, expr.LessOrEqual: {-1, 0},
		expr.Greater: {1}, expr.GreaterOrEqual: {0, 1},
	}
	ops := append(slices.Sorted(maps.Keys(orders)), expr.IsNull, expr.In)
	switch op := ops[random.IntN(len(ops))]; op {
	case expr.IsNull:
		return predicate{is(column, op), func(r row) truth { return truthOf(r[column.Column()] == null) }}
	case expr.In:
		return strict(is(column, op, a, b), func(value int64) bool { return value == a || value == b })
	default: // Written with the constant first, so that it has to be turned round.
		return strict(expr.Test(op, expr.Int(a), column), func(value int64) bool {
			return slices.Contains(orders[op], cmp.Compare(a, value))
		})
	}
}

func randomPredicate(random *rand.Rand, depth int) predicate {
	if depth == 0 || random.IntN(3) == 0 {
		return randomAtom(random)
	}
	a, b := randomPredicate(random, depth-1), randomPredicate(random, depth-1)
	return []predicate{
		{expr.AllOf(a.Expr, b.Expr), func(r row) truth { return min(a.on(r), b.on(r)) }},
		{expr.AnyOf(a.Expr, b.Expr), func(r row) truth { return max(a.on(r), b.on(r)) }},
		{expr.Negation(a.Expr), func(r row) truth { return -a.on(r) }},
	}[random.IntN(3)]
}

func everyRow() []row {
	var rows []row
	for i := range int64(36) {
		rows = append(rows, row{"x": i/6 + null, "y": i%6 + null})
	}
	return rows
}

func fold(e *expr.Expr, r row) truth {
	folded := e.Rewrite(func(part *expr.Expr) *expr.Expr {
		switch {
		case part.Op() != expr.Column:
			return nil
		case r[part.Column()] == null:
			return expr.Null(part.Type())
		default:
			return expr.Int(r[part.Column()])
		}
	})
	if folded.IsNullConstant() {
		return unknown
	}
	return truthOf(folded.IsTrue())
}

func TestTheNormalFormKeepsTheMeaning(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		p := randomPredicate(random, 3)
		conjuncts := expr.AllOf(expr.Conjuncts(p.Expr)...)
		for _, r := range everyRow() {
			passes := p.on(r) == yes
			switch {
			case fold(p.Expr, r) != p.on(r):
				t.Fatalf("the normal form %s has another value on %v", p, r)
			case (fold(conjuncts, r) == yes) != passes:
				t.Fatalf("%s and its conjuncts %s differ on %v", p, conjuncts, r)
			case passes && r["x"] == null && p.RejectsNull(isX):
				t.Fatalf("%s does not reject %v", p, r)
			}
		}
	}
}

func isX(id expr.ColumnID) bool { return id == "x" }

func TestAGuardKeepsItsPlace(t *testing.T) {
	for bound := range int64(20) {
		guard, guarded := is(x, expr.Greater, bound), is(expr.Call(expr.Divide, x.Type(), y, x), expr.Greater, bound)
		if both := expr.AllOf(guard, guarded); !expr.Same(both.Args()[0], guard) || both.Movable() {
			t.Fatalf("%s does not check its guard first, or is free to move", both)
		}
	}
}

func TestCallsOfRandomAreOneOnlyWithOneOwner(t *testing.T) {
	if expr.Same(expr.NewRandom("a/1"), expr.NewRandom("b/1")) ||
		!expr.Same(expr.NewRandom("a/1"), expr.NewRandom("a/1")) {
		t.Error("a call of random() must be identified by its owner")
	}
}
