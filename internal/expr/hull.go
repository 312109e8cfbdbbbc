package expr

import (
	"cmp"
	"slices"
	"strings"
)

// What a hull adds to the conjuncts that its predicates share is bounded, however often it is widened.
const (
	hullBranches  = 6
	hullConjuncts = 12
	hullValues    = 64
	hullSize      = 400
)

// Hull returns a Movable predicate that both imply: the weaker of the two if there is one, or else what they have in
// common and an OR of the rest, with ranges and lists united. Where that would be long, it gives only the lists or
// bounds that hold throughout; at worst, true. The order of the two does not matter.
func Hull(a, b *Expr) *Expr {
	anyColumn := func(ColumnID) bool { return true }
	a, b = Restrict(a, anyColumn), Restrict(b, anyColumn)
	if simpler(a, b) > 0 {
		a, b = b, a
	}
	shared, first, second := partition(Conjuncts(a), Conjuncts(b))
	switch {
	case len(first) <= hullSize && ImpliesAll([]*Expr{b}, first):
		return a
	case len(second) <= hullSize && ImpliesAll([]*Expr{a}, second):
		return b
	}
	// Its callers go on to prove what the hull promises, so it keeps nothing that they could not.
	rest := impliedByAll(cover(append(branchesOf(first), branchesOf(second)...)), []*Expr{a}, []*Expr{b})
	return AllOf(append(shared, NotImplied(shared, rest)...)...)
}

// cover returns conjuncts that each branch implies.
func cover(branches [][]*Expr) []*Expr {
	if len(branches) <= 2*hullBranches {
		branches = mergeBranches(branches)
	}
	if len(branches) <= hullBranches {
		if exact := disjunction(branches); exact.size <= hullSize {
			return Conjuncts(exact)
		}
	}
	bounds := branches[0]
	for _, branch := range branches[1:] {
		bounds = envelope(bounds, branch)
	}
	return bounds
}

func simpler(a, b *Expr) int {
	return cmp.Or(cmp.Compare(a.size, b.size), strings.Compare(a.key, b.key))
}

func partition(a, b []*Expr) (both, onlyA, onlyB []*Expr) {
	inA, inB := map[string]bool{}, map[string]bool{}
	for _, e := range b {
		inB[e.key] = true
	}
	for _, e := range a {
		if inA[e.key] = true; inB[e.key] {
			both = append(both, e)
		} else {
			onlyA = append(onlyA, e)
		}
	}
	return both, onlyA, slices.DeleteFunc(slices.Clone(b), func(e *Expr) bool { return inA[e.key] })
}

// branchesOf multiplies out the longest OR among conjuncts, which undoes an earlier Hull.
func branchesOf(conjuncts []*Expr) [][]*Expr {
	var longest *Expr
	for _, e := range conjuncts {
		if e.op == Or && (longest == nil || simpler(longest, e) < 0) {
			longest = e
		}
	}
	if longest == nil {
		return [][]*Expr{essentials(conjuncts)}
	}
	rest := essentials(Without(conjuncts, []*Expr{longest}))
	var branches [][]*Expr
	for _, alternative := range uniteLists(longest.args) {
		branches = append(branches, essentials(slices.Concat(rest, alternative.split(And))))
	}
	return branches
}

// essentials returns a few short conjuncts that the given ones imply, of which none follows from the others.
func essentials(conjuncts []*Expr) []*Expr {
	var kept []*Expr
	for _, e := range conjuncts {
		if e.size <= hullSize {
			kept = append(kept, e)
		} else {
			kept = append(kept, boundsOf(e)...)
		}
	}
	slices.SortFunc(kept, simpler)
	kept = slices.CompactFunc(kept, Same)
	kept = kept[:min(len(kept), 2*hullConjuncts)]
	for i := len(kept) - 1; i >= 0; i-- {
		if others := slices.Concat(kept[:i], kept[i+1:]); Implies(others, kept[i]) {
			kept = others
		}
	}
	return kept[:min(len(kept), hullConjuncts)]
}

// boundsOf returns the range of a list, and nothing for another predicate.
func boundsOf(e *Expr) []*Expr {
	if !e.isList() {
		return nil
	}
	least, most := slices.MinFunc(e.args[1:], compareValues), slices.MaxFunc(e.args[1:], compareValues)
	return []*Expr{Test(GreaterOrEqual, e.args[0], least), Test(LessOrEqual, e.args[0], most)}
}

// envelope returns conjuncts that each of two branches implies, without a new OR.
func envelope(a, b []*Expr) []*Expr {
	candidates := slices.Concat(a, b)
	lists := slices.DeleteFunc(slices.Clone(candidates), func(e *Expr) bool { return !e.isList() })
	for _, list := range uniteLists(lists) {
		if len(list.args) <= 1+hullValues && Implies(a, list) && Implies(b, list) {
			candidates = append(candidates, list)
		} else {
			candidates = append(candidates, boundsOf(list)...)
		}
	}
	return essentials(impliedByAll(candidates, a, b))
}

func impliedByAll(candidates []*Expr, branches ...[]*Expr) []*Expr {
	return slices.DeleteFunc(candidates, func(e *Expr) bool {
		return slices.ContainsFunc(branches, func(branch []*Expr) bool { return !Implies(branch, e) })
	})
}

// mergeBranches replaces two branches by their envelope wherever that lets no other row in.
func mergeBranches(branches [][]*Expr) [][]*Expr {
	slices.SortFunc(branches, func(a, b []*Expr) int { return slices.CompareFunc(a, b, simpler) })
	var merged [][]*Expr
	for _, branch := range branches {
		for i := 0; i < len(merged); i++ {
			if both, exact := exactUnion(merged[i], branch); exact {
				branch, merged, i = both, slices.Delete(merged, i, i+1), -1
			}
		}
		merged = append(merged, branch)
	}
	return merged
}

func exactUnion(a, b []*Expr) ([]*Expr, bool) {
	onlyA, onlyB := NotImplied(b, a), NotImplied(a, b)
	switch {
	case len(onlyA) == 0:
		return a, true
	case len(onlyB) == 0:
		return b, true
	case !slices.Equal(Columns(onlyA...), Columns(onlyB...)): // Too seldom exact to be worth the work.
		return nil, false
	}
	both := envelope(a, b)
	return both, Implies(both, AnyOf(AllOf(onlyA...), AllOf(onlyB...)))
}

// disjunction returns the OR of branches, with the conjuncts that all imply taken out.
func disjunction(branches [][]*Expr) *Expr {
	common := essentials(impliedByAll(Set(slices.Concat(branches...)...), branches...))
	alternatives := make([]*Expr, len(branches))
	for i, branch := range branches {
		alternatives[i] = AllOf(NotImplied(common, branch)...)
	}
	return AllOf(append(common, NotImplied(common, []*Expr{AnyOf(alternatives...)})...)...)
}
