package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

// distributeFallible leaves predicates that can fail above a join, where they see the fewest rows, with two
// exceptions in which it follows PostgreSQL. An equality such as a.id + 1 = b.id becomes a condition if the
// alternative is a cross product. And since that key is then computed for every row of a side, what is asked of
// that side alone is checked first.
func distributeFallible(filter *flow.Filter, join *flow.Join) (flow.Rewrite, bool) {
	if len(filter.Predicates) != 1 || filter.Predicates[0].Volatile() {
		return flow.Rewrite{}, false
	}
	parts := partsOf(join)
	above := parts.absorb(parts.requireSides(filter.Predicates)[1:])
	keys, rest := partition(expr.Conjuncts(filter.Predicates...), parts.isOnlyKey)
	parts.conditions = append(parts.conditions, keys...)
	for i, side := range parts.sides {
		if !side.Optional && (!expr.AllMovable(parts.conditions) || hasFallibleKey(side.Input)) {
			var own []*expr.Expr
			own, rest = partition(rest, func(e *expr.Expr) bool { return taxonomy.Into(side.Role).Admits(e) })
			parts.sides[i].Input = flow.Where(side.Input, flow.RenameAll(own, flow.Inner)...)
		}
	}
	rewrite := flow.NewJoin(parts.sides, parts.conditions)
	rewrite.Op = flow.Where(rewrite.Op, rewrite.Exprs(slices.Concat(above, rest))...)
	return rewrite, rewrite.Op.ID() != filter.ID()
}

// isOnlyKey reports whether a predicate equates required sides that no conditions link.
func (p *joinParts) isOnlyKey(predicate *expr.Expr) bool {
	if !flow.EquatesSides(predicate) || !p.required().Admits(predicate) {
		return false
	}
	linked := flow.Equalities{}
	for _, condition := range p.conditions {
		if flow.EquatesSides(condition) {
			link(linked, condition)
		}
	}
	return link(linked, predicate)
}

// link puts the sides that a predicate reads in one class, and reports whether any were apart.
func link(linked flow.Equalities, predicate *expr.Expr) (news bool) {
	roles := flow.RolesOf(predicate)
	for _, role := range roles[1:] {
		news = linked.Equate(role.Column(""), roles[0].Column("")) || news
	}
	return news
}

func hasFallibleKey(op flow.Operation) bool {
	switch op := op.(type) {
	case *flow.Join:
		return !op.Movable() || slices.ContainsFunc(op.Inputs(), hasFallibleKey)
	case *flow.Filter:
		return hasFallibleKey(op.Input)
	default:
		return false
	}
}
