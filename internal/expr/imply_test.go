package expr_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow/flowtest"
)

var (
	and, or, not = expr.AllOf, expr.AnyOf, expr.Negation
	test         = expr.Test
)

func between(e *expr.Expr, low, high int64) *expr.Expr {
	return and(is(e, expr.GreaterOrEqual, low), is(e, expr.LessOrEqual, high))
}

func TestImplies(t *testing.T) {
	z, s, d := column("z", expr.Integer), column("s", expr.Text), column("d", expr.Date)
	n, notNull := column("n", expr.Numeric), not(is(x, expr.IsNull))
	since := func(e *expr.Expr) *expr.Expr { return test(expr.GreaterOrEqual, cast(d, e.Type().Kind), e) }
	days := func(from, to string) *expr.Expr {
		return and(since(literal(expr.Date, from)), test(expr.Less, d, literal(expr.Date, to)))
	}
	spelt := func(e *expr.Expr) *expr.Expr { return test(expr.Equal, cast(e, expr.Text), expr.String("1.0")) }
	const neither, stricter, same = "neither", "stricter", "same"
	for _, c := range []struct {
		a, b *expr.Expr
		want string
	}{
		{is(x, expr.Greater, 10), is(x, expr.Greater, 5), stricter},
		{is(x, expr.Greater, 5), is(x, expr.GreaterOrEqual, 6), same},
		{is(n, expr.GreaterOrEqual, 6), is(n, expr.Greater, 5), stricter},
		{is(x, expr.Greater, 10), is(y, expr.Greater, 5), neither},
		{is(x, expr.In, 1, 2, 3), between(x, 1, 3), same},
		{not(is(x, expr.In, 1, 2, 3)), is(x, expr.NotEqual, 2), stricter},
		{or(is(x, expr.Greater, 5), is(x, expr.LessOrEqual, 5)), notNull, same},
		{notNull, expr.Bool(true), stricter},
		{or(notNull, is(x, expr.IsNull)), expr.Bool(true), same},
		{and(test(expr.Equal, x, y), test(expr.Equal, y, z)), and(test(expr.Equal, x, z), test(expr.Equal, y, z)), same},
		{and(test(expr.Equal, x, y), is(x, expr.In, 1, 5)), is(y, expr.NotEqual, 3), stricter},
		{and(test(expr.Less, x, y), test(expr.Less, y, z), is(z, expr.Less, 5)), is(x, expr.Less, 3), stricter},
		{and(test(expr.Equal, n, column("m", expr.Numeric)), spelt(n)), spelt(column("m", expr.Numeric)), neither},
		{like(s, "PROMO B%D"), like(s, "PROMO%"), stricter},
		{test(expr.In, s, expr.String("ab"), expr.String("ac")), like(s, "a%"), stricter},
		{like(s, "b%"), not(like(s, "a%")), stricter},
		{since(daysAgo(30)), since(daysAgo(90)), stricter},
		{since(daysAgo(0)), test(expr.Greater, d, daysAgo(1)), stricter},
		{since(moved(daysAgo(0), -1, 0)), since(daysAgo(90)), stricter},
		{since(moved(daysAgo(0), -1, 0)), since(daysAgo(30)), neither},
		{since(daysAgo(29)), since(moved(daysAgo(0), -1, 0)), neither},
		{test(expr.Less, n, literal(expr.Numeric, "-1.55")), test(expr.Less, n, literal(expr.Numeric, "-1.5")), stricter},
		{since(truncated("month", daysAgo(0))), since(moved(daysAgo(0), -12, 0)), stricter},
		{is(extract("year", d), expr.Equal, 1995), days("1995-01-01", "1996-01-01"), same},
		{
			test(expr.Equal, truncated("quarter", d), literal(expr.Timestamp, "1995-04-01")),
			days("1995-04-01", "1995-07-01"), same,
		},
		{test(expr.Less, expr.NewRandom("a"), literal(expr.Double, "0.1")), expr.Bool(false), neither},
	} {
		forth, back := expr.Implies(list(c.a), c.b), expr.Implies(list(c.b), c.a)
		if forth != (c.want != neither) || back != (c.want == same) || expr.Equivalent(list(c.a), list(c.b)) != back {
			t.Errorf("%s implies %s: %t, and back: %t; want %s", c.a, c.b, forth, back, c.want)
		}
	}
}

func TestAnImplicationHoldsOnEveryRow(t *testing.T) {
	inEachWorld(t, func(j judge) {
		valid, proved := 0.0, 0.0
		for range 10000 {
			premise, conclusion := j.predicate(j.random.IntN(4)), j.predicate(j.random.IntN(3))
			implied := expr.Implies(expr.Conjuncts(premise), conclusion)
			if implied {
				j.mustImply(premise, conclusion)
			}
			if j.passing(premise).Sign() != 0 && j.counterexample(premise, conclusion) == nil {
				if valid++; implied {
					proved++
				}
			}
		}
		if j.t.Logf("proved %v of %v", proved, valid); valid < 500 || proved < j.proved*valid {
			j.t.Error("that is too few")
		}
	})
}

func TestClocksAreOrderedRightlyOnAnyDay(t *testing.T) {
	random, proved := rand.New(rand.NewPCG(1, 2)), 0
	clock := func() *expr.Expr {
		e := localNow([]string{"UTC", "Europe/Berlin", "Pacific/Apia"}[random.IntN(3)])
		for range random.IntN(4) {
			e = list(
				expr.Call(expr.AddDays, expr.Of(expr.Date), cast(e, expr.Date), expr.Int(random.Int64N(65)-32)),
				moved(e, random.Int64N(5)-2, 0), moved(e, 0, time.Duration(random.IntN(49)-24)*time.Hour),
				truncated([]string{"year", "quarter", "month", "week", "day", "hour"}[random.IntN(6)], e),
			)[random.IntN(4)]
		}
		return cast(e, expr.Timestamp)
	}
	for range 1500 {
		claim := test([]expr.Op{expr.Less, expr.LessOrEqual}[random.IntN(2)], clock(), clock())
		if !expr.Implies(nil, claim) {
			continue
		}
		proved++
		interpreter := flowtest.NewInterpreter(nil)
		for range 60 { // The turns of months are where slack is needed.
			interpreter.Now = time.Date(2010, time.Month(random.IntN(48)), random.IntN(5)-2, random.IntN(24), 0, 0, 0, time.UTC)
			if value, err := interpreter.Eval(claim, nil); value != flowtest.Bool(true) {
				t.Fatalf("%s is %v at %s: %v", claim, value, interpreter.Now, err)
			}
		}
	}
	if proved < 200 {
		t.Errorf("only %d orders were proved", proved)
	}
}

func many(count int64, each func(i int64) *expr.Expr) []*expr.Expr {
	exprs := make([]*expr.Expr, count)
	for i := range count {
		exprs[i] = each(i)
	}
	return exprs
}

func numbered(i int64) *expr.Expr { return column(fmt.Sprint("c", i), expr.Integer) }

func TestLongPredicates(t *testing.T) {
	const n = 3000
	points := or(many(n, func(i int64) *expr.Expr { return is(x, expr.Equal, 2*i) })...)
	pairs := or(many(n, func(i int64) *expr.Expr { return and(is(x, expr.Equal, i), is(y, expr.Equal, -i)) })...)
	chain := and(many(n, func(i int64) *expr.Expr { return test(expr.Less, numbered(i), numbered(i+1)) })...)
	clauses := and(many(n, func(i int64) *expr.Expr { return or(is(numbered(i), expr.Less, 0), is(x, expr.Less, -i)) })...)
	for i, c := range []struct {
		premise, conclusion *expr.Expr
		want                bool
	}{
		{points, is(x, expr.NotEqual, 1001), true},
		{points, is(x, expr.NotEqual, 1000), false},
		{points, test(expr.In, append(list(x), many(2*n, expr.Int)...)...), true},
		{pairs, is(y, expr.LessOrEqual, 0), true},
		{pairs, points, false},
		{chain, test(expr.Less, numbered(n), numbered(0)), false},
		{clauses, is(x, expr.Less, 0), false},
	} {
		if got := expr.Implies(expr.Conjuncts(c.premise), c.conclusion); got != c.want {
			t.Errorf("case %d: got %t", i, got)
		}
		if size := expr.Hull(c.premise, is(x, expr.Equal, -7)).Size(); size > 500 {
			t.Errorf("case %d: the hull has %d nodes", i, size)
		}
	}
}

// Twenty pigeons do not fit in nineteen holes, but a search takes longer than any test runs to find that out.
func TestAHardProofIsGivenUp(t *testing.T) {
	var premises []*expr.Expr
	for i := range int64(20) {
		premises = append(premises, between(numbered(i), 1, 19))
		for j := range i {
			premises = append(premises, test(expr.NotEqual, numbered(i), numbered(j)))
		}
	}
	if expr.Implies(premises, expr.Bool(false)) {
		t.Error("the budget is too large to bound anything")
	}
}

func BenchmarkImplies(b *testing.B) {
	premises := list(is(x, expr.Greater, 10), is(x, expr.Less, 20), is(y, expr.In, 1, 2, 3))
	for name, conclusion := range map[string]*expr.Expr{
		"stated": premises[2], "unrelated": is(numbered(1), expr.Equal, 1), "weaker": is(x, expr.Greater, 5),
		"stricter": is(x, expr.Greater, 15), "either": or(is(x, expr.Less, 0), is(y, expr.Less, 5)),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				expr.Implies(premises, conclusion)
			}
		})
	}
}
