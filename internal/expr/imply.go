package expr

import "slices"

// Implies reports whether conclusion is true on every row on which all the premises are true. Unknown counts
// as not true, as it does in a filter. It may miss an implication, and never reports a false one. It takes any
// column to be nullable, so the answer still holds beyond an outer join.
func Implies(premises []*Expr, conclusion *Expr) bool {
	switch {
	case conclusion.volatile:
		return false
	case conclusion.IsTrue() || states(premises, conclusion):
		return true
	case conclusion.op == And:
		return ImpliesAll(premises, conclusion.args)
	default:
		return proves(premises, conclusion)
	}
}

func states(premises []*Expr, conclusion *Expr) bool {
	return slices.ContainsFunc(premises, func(premise *Expr) bool {
		return Same(premise, conclusion) || premise.op == And && Contains(premise.args, conclusion)
	})
}

// ImpliesAll reports whether the premises imply each of the conclusions.
func ImpliesAll(premises, conclusions []*Expr) bool {
	return all(conclusions, func(conclusion *Expr) bool { return Implies(premises, conclusion) })
}

// Equivalent reports whether two lists of conjuncts are known to keep the same rows.
func Equivalent(first, second []*Expr) bool {
	return ImpliesAll(first, second) && ImpliesAll(second, first)
}

// NotImplied returns the conclusions that the premises are not known to imply.
func NotImplied(premises, conclusions []*Expr) []*Expr {
	return slices.DeleteFunc(slices.Clone(conclusions), func(conclusion *Expr) bool {
		return Implies(premises, conclusion)
	})
}

// Common returns the predicates of either list that both imply, preferring those of the first.
func Common(first, second []*Expr) []*Expr {
	common := Without(first, NotImplied(second, first))
	return append(common, NotImplied(common, Without(second, NotImplied(first, second)))...)
}
