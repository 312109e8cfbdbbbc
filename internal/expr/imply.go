package expr

import "slices"

// implicationSteps bounds one proof, so that a long predicate costs a missed match and never a long wait.
const implicationSteps = 4000

// Implies reports whether conclusion is true on every row on which all the premises are true. Unknown counts
// as not true, as it does in a filter. It may miss an implication, and never reports a false one.
func Implies(premises []*Expr, conclusion *Expr) bool {
	proof := prover{steps: implicationSteps}
	return proof.follows(premises, conclusion)
}

// ImpliesAll reports whether the premises imply each of the conclusions.
func ImpliesAll(premises, conclusions []*Expr) bool {
	return all(conclusions, func(conclusion *Expr) bool { return Implies(premises, conclusion) })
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

type prover struct{ steps int }

func (p *prover) follows(premises []*Expr, conclusion *Expr) bool {
	if p.steps--; p.steps < 0 || conclusion.volatile {
		return false
	}
	if conclusion.IsTrue() || Contains(premises, conclusion) {
		return true
	}
	proved := func(part *Expr) bool { return p.follows(premises, part) }
	switch {
	case conclusion.op == And:
		return all(conclusion.args, proved)
	case conclusion.op == Or && slices.ContainsFunc(conclusion.args, proved):
		return true
	}
	return slices.ContainsFunc(premises, func(premise *Expr) bool { return p.followsFrom(premise, conclusion) })
}

func (p *prover) followsFrom(premise, conclusion *Expr) bool {
	if p.steps--; p.steps < 0 {
		return false
	}
	switch {
	case premise.op == And:
		return p.follows(premise.args, conclusion)
	case premise.op == Or:
		return all(premise.args, func(branch *Expr) bool { return p.follows([]*Expr{branch}, conclusion) })
	case premise.isFalse() || premise.IsNullConstant():
		return true
	case conclusion.op == Not && conclusion.args[0].op == IsNull && conclusion.args[0].args[0].op == Column:
		column := conclusion.args[0].args[0].Column()
		return premise.RejectsNull(func(id ColumnID) bool { return id == column })
	case premise.op == In || premise.op == Equal && premise.args[1].IsValue():
		return all(premise.args[1:], func(value *Expr) bool { return p.holdsAt(conclusion, premise.args[0], value) })
	default:
		return boundImplies(premise, conclusion)
	}
}

// holdsAt reports whether the predicate is true wherever term equals value. Only comparisons are looked into:
// a function can tell equal values apart, as a cast to text does 1.0 and 1.00.
func (p *prover) holdsAt(predicate, term, value *Expr) bool {
	if p.steps--; p.steps < 0 {
		return false
	}
	if predicate.op == Or {
		return slices.ContainsFunc(predicate.args, func(branch *Expr) bool { return p.holdsAt(branch, term, value) })
	}
	test, wanted := predicate, true
	if predicate.op == Not {
		test, wanted = predicate.args[0], false
	}
	if test.op != In && !test.op.IsComparison() || !Same(test.args[0], term) || !all(test.args[1:], (*Expr).IsValue) {
		return false
	}
	return fold(test.op, test.typ, append([]*Expr{value}, test.args[1:]...)).IsTrue() == wanted
}

// boundImplies decides whether one bound on a term, such as x > 10, implies another on the same term.
func boundImplies(premise, conclusion *Expr) bool {
	if premise.op == Not && premise.args[0].op == In {
		return excludes(premise.args[0], conclusion)
	}
	if !isBound(premise) || !isBound(conclusion) || !Same(premise.args[0], conclusion.args[0]) {
		return false
	}
	order := compareValues(premise.args[1], conclusion.args[1])
	if conclusion.op == NotEqual {
		return !holds(premise.op, -order)
	}
	lower := func(op Op) bool { return op == Greater || op == GreaterOrEqual }
	if premise.op == NotEqual || conclusion.op == Equal || lower(premise.op) != lower(conclusion.op) {
		return false
	}
	return holds(conclusion.op, order) || order == 0 && !holds(premise.op, 0)
}

// excludes decides whether NOT list implies the conclusion.
func excludes(list, conclusion *Expr) bool {
	if conclusion.op == Not && conclusion.args[0].op == In {
		conclusion = conclusion.args[0]
	} else if conclusion.op != NotEqual {
		return false
	}
	return Same(list.args[0], conclusion.args[0]) && len(Without(conclusion.args[1:], list.args[1:])) == 0
}

func isBound(e *Expr) bool { return e.op.IsComparison() && e.args[1].IsValue() }
