package rules_test

import (
	"slices"
	"testing"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// These tests show by example what each rule does and declines. That it keeps the rows is a property, tested apart.

var integer, bigint = expr.Of(expr.Integer), expr.Of(expr.BigInt)

// source has the columns id, which is its key, a and b.
func source(name string) *flow.Source {
	columns := []flow.TableColumn{{Name: "id", Type: integer}, {Name: "a", Type: integer}, {Name: "b", Type: integer}}
	return flow.NewSource(&flow.Table{Name: name, Columns: columns, PrimaryKey: []string{"id"}})
}

var r, s, u = source("r"), source("s"), source("u")

func column(id string) *expr.Expr { return expr.Ref(expr.ColumnID(id), integer, true) }

func above(e *expr.Expr, bound int64) *expr.Expr { return expr.Test(expr.Greater, e, expr.Int(bound)) }

func equal(a, b string) *expr.Expr { return expr.Test(expr.Equal, column(a), column(b)) }

func quotient(of *expr.Expr) *expr.Expr { return expr.Call(expr.Divide, integer, expr.Int(100), of) }

func filter(input flow.Operation, predicates ...*expr.Expr) *flow.Filter {
	return flow.NewFilter(input, predicates...).(*flow.Filter)
}

func sum(arg *expr.Expr) flow.Measure { return flow.Measure{Summary: flow.Sum, Arg: arg, Type: bigint} }

func aggregate(input flow.Operation, measure flow.Measure, groups ...*expr.Expr) *flow.Aggregate {
	return flow.NewAggregate(input, groups, []flow.Measure{measure})
}

func required(role flow.Role, input flow.Operation) flow.Side {
	return flow.Side{Role: role, Input: input}
}

func optional(role flow.Role, input flow.Operation, on ...*expr.Expr) flow.Side {
	return flow.Side{Role: role, Input: input, Optional: true, On: on}
}

func join(condition *expr.Expr, sides ...flow.Side) *flow.Join {
	if condition == nil {
		return flow.AsJoin(flow.NewJoin(sides, nil))
	}
	return flow.AsJoin(flow.NewJoin(sides, []*expr.Expr{condition}))
}

func applies(_ flow.Rewrite, valid bool) bool { return valid }

func expect(t *testing.T, cases map[string]struct{ got, want bool }) {
	t.Helper()
	for name, c := range cases {
		if c.got != c.want {
			t.Errorf("%s: got %t", name, c.got)
		}
	}
}

type outcomes = map[string]struct{ got, want bool }

var (
	a, b   = column("r:a"), column("r:b")
	sample = expr.Test(expr.Less, expr.NewRandom("test"), expr.NewRandom("test/2"))
)

func TestSwapFilters(t *testing.T) {
	swap := func(upper, lower *expr.Expr) bool {
		return applies(rules.SwapFilters(filter(filter(r, lower), upper), filter(r, lower)))
	}
	expect(t, outcomes{
		"a safe filter passes one that can fail": {swap(above(a, 0), above(quotient(a), 5)), true},
		"a division passes its guard":            {swap(above(quotient(a), 5), above(a, 0)), false},
		"a filter passes a sample":               {swap(above(a, 0), sample), false},
	})
}

func TestSwapFilterFunction(t *testing.T) {
	swap := func(predicate, computed *expr.Expr) bool {
		function := flow.NewFunction(r, computed).(*flow.Function)
		return applies(rules.SwapFilterFunction(filter(function, predicate), function))
	}
	expect(t, outcomes{
		"on a column of the input": {swap(above(a, 0), quotient(b)), true},
		"on the generated column":  {swap(above(column(string(flow.ColumnOf(quotient(b)))), 0), quotient(b)), false},
		"below random()":           {swap(above(a, 0), sample), false},
	})
}

func TestSwapFilterAggregate(t *testing.T) {
	byA, global := aggregate(r, sum(b), a), aggregate(r, sum(b))
	down := func(predicate *expr.Expr, op *flow.Aggregate) bool {
		return applies(rules.SwapFilterAggregate(filter(op, predicate), op))
	}
	up := func(predicate *expr.Expr, measure flow.Measure, groups ...*expr.Expr) bool {
		return applies(rules.SwapAggregateFilter(aggregate(filter(r, predicate), measure, groups...), filter(r, predicate)))
	}
	expect(t, outcomes{
		"down, on a group":                 {down(above(a, 0), byA), true},
		"down, on a measure":               {down(above(column(string(byA.ColumnOf(sum(b)))), 0), byA), false},
		"down, with no groups":             {down(expr.Bool(false), global), false},
		"up, on a group":                   {up(above(a, 0), sum(b), a), true},
		"up, on another column":            {up(above(b, 0), sum(b), a), false},
		"up, with no groups":               {up(expr.Bool(false), sum(b)), false},
		"up, past a measure that can fail": {up(above(a, 0), sum(quotient(a)), a), false},
	})
}

func TestSplitAggregate(t *testing.T) {
	distinct := sum(b)
	distinct.Distinct = true
	split := func(coarse *flow.Aggregate, finer ...*expr.Expr) bool {
		return applies(rules.SplitAggregate(coarse, finer))
	}
	expect(t, outcomes{
		"the finer serves the coarser":    {split(aggregate(r, sum(b), a), a, b), true},
		"a function of a finer group":     {split(aggregate(r, sum(b), above(a, 0)), a), true},
		"the coarser serves the finer":    {split(aggregate(r, sum(b), a, b), a), false},
		"a distinct measure rolls up":     {split(aggregate(r, distinct, a), a, column("r:id")), false},
		"by way of a group that can fail": {split(aggregate(r, sum(b), a), a, quotient(b)), false},
	})
}

func TestSplitFilter(t *testing.T) {
	split := func(predicate, weaker *expr.Expr) bool {
		return applies(rules.SplitFilter([]*expr.Expr{predicate}, filter(r, weaker), []*expr.Expr{weaker}))
	}
	expect(t, outcomes{
		"the stricter reads the weaker":    {split(above(a, 10), above(a, 5)), true},
		"the weaker reads the stricter":    {split(above(a, 5), above(a, 10)), false},
		"through a filter that drops NULL": {split(above(b, 0), expr.AnyOf(above(a, 5), expr.Negation(above(a, 5)))), false},
	})
}

func TestDistributeFilter(t *testing.T) {
	left := join(nil, required("r", r), optional("s", s, equal("s/s:id", "r/r:a")))
	distribute := func(predicate *expr.Expr) bool { return applies(rules.DistributeFilter(filter(left, predicate), left)) }
	inner, _ := rules.DistributeFilter(filter(left, above(column("s/s:a"), 0)), left)
	on := func(predicate *expr.Expr) bool {
		return applies(rules.DistributeOn(join(nil, required("r", r), optional("s", s, predicate))))
	}
	expect(t, outcomes{
		"to the preserved side":      {distribute(above(column("r/r:b"), 0)), true},
		"to the null-supplying side": {distribute(expr.Test(expr.IsNull, column("s/s:id"))), false},
		"a predicate that can fail":  {distribute(above(quotient(column("r/r:b")), 0)), false},
		"a sample":                   {distribute(sample), false},
		"rejecting NULL makes it inner": {inner.Op.ID() == join(equal("s/s:id", "r/r:a"),
			required("r", r), required("s", filter(s, above(column("s:a"), 0)))).ID(), true},
		"ON, about the optional side":  {on(above(column("s/s:a"), 0)), true},
		"ON, about the preserved side": {on(above(column("r/r:a"), 0)), false},
	})
}

func TestFactorizeFilters(t *testing.T) {
	key, some := equal("s/s:id", "r/r:a"), filter(s, above(column("s:a"), 0))
	factorize := func(op *flow.Join, conditions ...*expr.Expr) bool {
		sides := slices.Clone(op.Sides)
		sides[0].Input, sides[1].Input = r, s
		_, valid := rules.Generalize(op.Sides, op.Conditions, flow.AsJoin(flow.NewJoin(sides, conditions)))
		return valid
	}
	canFail := expr.Test(expr.Equal, quotient(column("s/s:a")), column("r/r:a"))
	expect(t, outcomes{
		"from a required side":            {factorize(join(key, required("r", r), required("s", some)), key), true},
		"from an optional side":           {factorize(join(nil, required("r", r), optional("s", some, key))), false},
		"past a condition that it guards": {factorize(join(canFail, required("r", r), required("s", some)), canFail), false},
		"to a stronger condition": {
			factorize(join(key, required("r", r), required("s", s)), equal("s/s:b", "r/r:b")), false,
		},
	})
}

func TestFiltersAndUnions(t *testing.T) {
	union := func(first, second flow.Operation) *flow.Union {
		op, _ := flow.NewUnion([]flow.Branch{
			{Input: first, Columns: []expr.ColumnID{"r:a"}}, {Input: second, Columns: []expr.ColumnID{"s:a"}},
		})
		return op
	}
	plain := union(r, s)
	united := column(string(plain.Columns[0]))
	distribute := func(predicate *expr.Expr) bool {
		return applies(rules.DistributeFilterUnion(filter(plain, predicate), plain))
	}
	factorize := func(first, second flow.Operation) bool {
		return applies(rules.FactorizeFilterUnion(union(first, second), []flow.Operation{r, s}))
	}
	expect(t, outcomes{
		"distribute a safe filter":        {distribute(above(united, 0)), true},
		"distribute one that can fail":    {distribute(above(quotient(united), 0)), false},
		"factorize what each branch has":  {factorize(filter(r, above(a, 0)), filter(s, above(column("s:a"), 0))), true},
		"factorize what only one has":     {factorize(filter(r, above(a, 0)), s), false},
		"factorize on a column not given": {factorize(filter(r, above(b, 0)), filter(s, above(column("s:b"), 0))), false},
	})
}

func TestAssociateAndFlattenJoin(t *testing.T) {
	chain := join(nil, required("r", r),
		optional("s", s, equal("s/s:id", "r/r:a")), optional("u", u, equal("u/u:id", "s/s:a")))
	associates := func(roles ...flow.Role) bool {
		return applies(rules.AssociateJoin(chain, roles, rules.PlainJoin))
	}
	nested, _ := rules.AssociateJoin(chain, []flow.Role{"r", "s"}, rules.PlainJoin)
	flat, _ := rules.FlattenJoin(flow.AsJoin(nested), "r,s")
	inner := join(equal("u/u:id", "s/s:a"), required("s", s), required("u", u))
	flattens := func(sides ...flow.Side) bool { return applies(rules.FlattenJoin(join(nil, sides...), "s,u")) }
	expect(t, outcomes{
		"a left join with its preserved side":   {associates("r", "s"), true},
		"a left join without what its ON reads": {associates("r", "u"), false},
		"only optional sides":                   {associates("s", "u"), false},
		"flattening undoes association":         {nested.Op.ID() != chain.ID() && flat.Op.ID() == chain.ID(), true},
		"flattening an optional side": {
			flattens(required("r", r), optional("i", inner, equal("i/s/s:id", "r/r:a"))), false,
		},
		"flattening a left join to many": {
			flattens(required("i", inner), optional("r", r, equal("i/s/s:id", "r/r:a"))), false,
		},
	})
}
