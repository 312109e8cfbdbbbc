package expr_test

import (
	"testing"

	"coal.dev/coal/internal/expr"
)

func pair(a, b int64) *expr.Expr { return and(is(x, expr.Equal, a), is(y, expr.Equal, b)) }

func TestHull(t *testing.T) {
	d, one := column("d", expr.Date), is(y, expr.Equal, 1)
	days := func(from, to int64) *expr.Expr {
		return and(test(expr.GreaterOrEqual, d, daysAgo(from)), test(expr.Less, d, daysAgo(to)))
	}
	fallible := is(expr.Call(expr.Divide, x.Type(), y, x), expr.Greater, 1)
	volatile := test(expr.Less, expr.NewRandom("a"), literal(expr.Double, "0.5"))
	for _, c := range []struct {
		of   []*expr.Expr
		want *expr.Expr
	}{
		{list(is(x, expr.Greater, 1), and(one, is(x, expr.Greater, 5))), is(x, expr.Greater, 1)},
		{list(pair(1, 1), pair(5, 1), pair(3, 1)), and(one, is(x, expr.In, 1, 3, 5))},
		{list(between(x, 1, 5), between(x, 8, 12), between(x, 4, 9)), between(x, 1, 12)},
		{
			list(between(x, 1, 3), between(x, 7, 9)),
			and(between(x, 1, 9), or(is(x, expr.LessOrEqual, 3), is(x, expr.GreaterOrEqual, 7))),
		},
		{list(days(30, 0), days(90, 20)), days(90, 0)},
		{list(pair(1, 2), pair(3, 4), pair(5, 6)), or(pair(1, 2), pair(3, 4), pair(5, 6))},
		{
			many(7, func(i int64) *expr.Expr { return pair(2*i, 3*i) }),
			and(is(x, expr.In, 0, 2, 4, 6, 8, 10, 12), is(y, expr.In, 0, 3, 6, 9, 12, 15, 18)),
		},
		{list(is(x, expr.IsNull), is(x, expr.Equal, 1)), or(is(x, expr.IsNull), is(x, expr.Equal, 1))},
		{list(and(one, fallible, volatile), and(one, fallible, volatile)), one},
		{list(fallible, one), expr.Bool(true)},
		{list(expr.Bool(false), one), one},
	} {
		for first := range c.of {
			hull := c.of[first]
			for i := range c.of {
				hull = expr.Hull(hull, c.of[(first+i)%len(c.of)])
			}
			if !expr.Same(hull, c.want) {
				t.Errorf("the hull of %v from number %d is %s, want %s", c.of, first, hull, c.want)
			}
		}
	}
}

func TestAHullLetsEveryRowOfBothThrough(t *testing.T) {
	inEachWorld(t, func(j judge) {
		const trials = 500
		exact := 0
		for range trials {
			a, b := j.predicate(j.random.IntN(4)), j.predicate(j.random.IntN(3))
			hull := expr.Hull(a, b)
			j.mustImply(or(a, b), hull)
			if !hull.Movable() || !expr.Same(hull, expr.Hull(b, a)) {
				j.t.Fatalf("the hull of %s and %s is %s, but the other way round %s", a, b, hull, expr.Hull(b, a))
			}
			if !expr.Implies(list(a), hull) || !expr.Implies(list(b), hull) {
				j.t.Fatalf("%s cannot be proved from each of %s and %s", hull, a, b)
			}
			if !or(a, b).Movable() || j.counterexample(hull, or(a, b)) == nil {
				exact++
			}
		}
		if j.t.Logf("%d of %d are exact", exact, trials); exact < trials*0.96 {
			j.t.Error("that is too few")
		}
	})
}

func TestAHullStaysSmall(t *testing.T) {
	hull := expr.Bool(false)
	for i := range int64(500) {
		next := and(pair(3*i, 7*i%100), is(numbered(i%9), expr.Less, i), is(numbered(10), expr.Equal, 1))
		wider := expr.Hull(hull, next)
		if !expr.Implies(list(hull), wider) || !expr.Implies(list(next), wider) || wider.Size() > 500 {
			t.Fatalf("the hull of %s\nand %s\nis %s", hull, next, wider)
		}
		hull = wider
	}
	if !expr.Implies(list(hull), and(between(x, 0, 1500), is(numbered(10), expr.Equal, 1))) {
		t.Errorf("%s has lost what always held", hull)
	}
}

func TestRestrict(t *testing.T) {
	z := column("z", expr.Integer)
	guarded := and(test(expr.Less, y, x), is(expr.Call(expr.Divide, x.Type(), expr.Int(1), x), expr.Less, 1))
	for _, c := range [][2]*expr.Expr{
		{or(pair(1, 2), pair(3, 4)), is(x, expr.In, 1, 3)},
		{or(pair(1, 2), is(y, expr.Equal, 3)), expr.Bool(true)},
		{and(test(expr.Equal, x, y), test(expr.Equal, y, z), is(z, expr.Greater, 5)), is(x, expr.Greater, 5)},
		{guarded, expr.Bool(true)},
	} {
		if got := expr.Restrict(c[0], isX); !expr.Same(got, c[1]) {
			t.Errorf("%s says %s of x, want %s", c[0], got, c[1])
		}
	}
	inEachWorld(t, func(j judge) {
		for range 600 {
			whole := j.predicate(3)
			part := expr.Restrict(whole, isX)
			if j.mustImply(whole, part); !part.ReadsOnly(isX) {
				j.t.Fatalf("%s reads more than x", part)
			}
		}
	})
}

func BenchmarkHull(b *testing.B) {
	first, second := and(between(x, 1, 5), is(y, expr.Equal, 1)), and(between(x, 3, 9), is(y, expr.Equal, 2))
	for b.Loop() {
		expr.Hull(first, second)
	}
}
