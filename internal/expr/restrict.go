package expr

import "slices"

// Restrict returns a Movable predicate that the given one implies, and that reads only the allowed columns. Of a
// Movable predicate that reads no others, that is the predicate itself. Of a.x = b.x and b.x > 5, it is a.x > 5.
func Restrict(predicate *Expr, allowed func(ColumnID) bool) *Expr {
	switch {
	case predicate.Movable() && predicate.ReadsOnly(allowed):
		return predicate
	case predicate.op != And && predicate.op != Or:
		return Bool(true)
	}
	var equals map[string]*Expr
	if predicate.op == And {
		equals = standIns(predicate.args, allowed)
	}
	parts := make([]*Expr, len(predicate.args))
	for i, arg := range predicate.args {
		if len(equals) > 0 {
			arg = substitute(arg, equals)
		}
		parts[i] = Restrict(arg, allowed)
	}
	if predicate.op == Or {
		return AnyOf(uniteLists(AnyOf(parts...).split(Or))...)
	}
	return AllOf(parts...)
}

// longestChain bounds the equalities that lead from a column to its stand-in.
const longestChain = 8

// standIns finds an allowed column for each other one that the conjuncts make equal to it.
func standIns(conjuncts []*Expr, allowed func(ColumnID) bool) map[string]*Expr {
	found := map[string]*Expr{}
	offer := func(column, equal *Expr) {
		if !allowed(equal.Column()) {
			equal = found[equal.key]
		}
		if equal != nil && !allowed(column.Column()) && found[column.key] == nil {
			found[column.key] = equal
		}
	}
	for round, before := 0, -1; round < longestChain && len(found) > before; round++ {
		before = len(found)
		for _, e := range conjuncts {
			if e.op == Equal && e.args[0].op == Column && e.args[1].op == Column {
				offer(e.args[0], e.args[1])
				offer(e.args[1], e.args[0])
			}
		}
	}
	return found
}

// substitute replaces a column only where it is compared: a function can tell equal values apart, as a cast to text
// does 1.0 and 1.00.
func substitute(predicate *Expr, standIns map[string]*Expr) *Expr {
	args := slices.Clone(predicate.args)
	for i, arg := range args {
		switch op := predicate.op; {
		case op == And || op == Or || op == Not:
			args[i] = substitute(arg, standIns)
		case (op.IsComparison() || op == In || op == Like) && standIns[arg.key] != nil:
			args[i] = standIns[arg.key]
		}
	}
	switch {
	case slices.Equal(args, predicate.args):
		return predicate
	case predicate.op == Equal && Same(args[0], args[1]):
		return Bool(true) // A stand-in is not NULL.
	default:
		return Test(predicate.op, args...)
	}
}

// isList reports whether a predicate tests its first argument against constants that it must be one of.
func (e *Expr) isList() bool { return e.op == In || e.op == Equal && e.args[1].IsValue() }

// uniteLists makes one IN of the alternatives that list values of one term.
func uniteLists(alternatives []*Expr) []*Expr {
	var united []*Expr
	var lists [][]*Expr
	listOf := map[string]int{}
	for _, e := range alternatives {
		if !e.isList() {
			united = append(united, e)
		} else if i, found := listOf[e.args[0].key]; found {
			lists[i] = append(lists[i], e.args[1:]...)
		} else {
			listOf[e.args[0].key], lists = len(lists), append(lists, slices.Clone(e.args))
		}
	}
	for _, list := range lists {
		united = append(united, Test(In, list...))
	}
	return united
}
