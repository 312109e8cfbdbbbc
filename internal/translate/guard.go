package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// A subquery is joined before the expression that holds it is evaluated. So where CASE, AND, OR or coalesce would
// not reach it, the join itself must spare it the row, or it could fail where PostgreSQL does not.

// guardInTurn guards each argument by the conditions on which those before it do not decide the result.
func (t *translation) guardInTurn(op expr.Op, args []*expr.Expr) []*expr.Expr {
	if len(t.lookupsOf(args...)) == 0 {
		return args
	}
	args = slices.Clone(args)
	var reached []*expr.Expr
	for i := range args {
		if op == expr.Case && i%2 == 1 {
			args[i] = t.guard(args[i], append(slices.Clip(reached[:len(reached)-1]), args[i-1]))
			continue
		}
		args[i] = t.guard(args[i], reached)
		switch {
		case op == expr.Coalesce || op == expr.Case && i == len(args)-1:
			reached = append(reached, isNull(args[i]))
		case op == expr.And:
			reached = append(reached, expr.Test(expr.Coalesce, args[i], expr.Bool(true)))
		default:
			reached = append(reached, expr.Test(expr.Coalesce, expr.Negation(args[i]), expr.Bool(true)))
		}
	}
	return args
}

// guard returns an expression that is the same where all the conditions hold, and whose subqueries see no other row.
func (t *translation) guard(e *expr.Expr, conditions []*expr.Expr) *expr.Expr {
	lookups := t.lookupsOf(e)
	if len(lookups) == 0 || len(conditions) == 0 || slices.ContainsFunc(conditions, (*expr.Expr).Volatile) {
		return e
	}
	for _, l := range lookups {
		if !expr.AllMovable(l.On) || len(l.arguments()) > 0 {
			e = e.Rename(reassigning(l.Role, t.guardedLookup(*l, expr.AllOf(conditions...))))
		}
	}
	return e
}

func (t *translation) guardedLookup(l lookup, condition *expr.Expr) flow.Role {
	role := flow.Role("?" + expr.Hash(string(l.Role), condition.Key()))
	only := func(e *expr.Expr) *expr.Expr {
		if e.Movable() || e.ReadsOnly(role.Owns) {
			return e
		}
		return expr.Call(expr.Case, e.Type(), condition, e, expr.Null(e.Type()))
	}
	l.On = flow.RenameAll(l.On, reassigning(l.Role, role))
	for i, on := range l.On {
		if on.Op() == expr.Equal { // It stays a key.
			l.On[i] = expr.Test(expr.Equal, only(on.Args()[0]), only(on.Args()[1]))
		} else {
			l.On[i] = only(on)
		}
	}
	l.Role, l.matched, l.reached = role, nil, []*expr.Expr{expr.AllOf(append([]*expr.Expr{condition}, l.reached...)...)}
	checkSize(l.reached[0])
	t.lookups[role] = &l
	return role
}

func reassigning(from, to flow.Role) func(expr.ColumnID) expr.ColumnID {
	return func(id expr.ColumnID) expr.ColumnID {
		if from.Owns(id) {
			return to.Column(flow.Inner(id))
		}
		return id
	}
}

// conjunction binds the condition of a filter, whose outermost ANDs need no guards: see filter.
func (b binder) conjunction(node *pg.Node, clause string) *expr.Expr {
	and := node.GetBoolExpr()
	if and.GetBoolop() != pg.BoolExprType_AND_EXPR || !hasSubquery(node) {
		return b.condition(node, clause)
	}
	var conjuncts []*expr.Expr
	for _, arg := range and.GetArgs() {
		conjuncts = append(conjuncts, b.conjunction(arg, "AND"))
	}
	return expr.AllOf(conjuncts...)
}
