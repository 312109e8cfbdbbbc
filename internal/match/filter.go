package match

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// maxShare is the share of rows above which a predicate that nobody wrote is not worth evaluating.
const maxShare = 0.75

// filters lets the stricter of two filters read the weaker, or both read one that each implies, such as their OR.
func (m *Matcher) filters(added, referent *flow.Filter) []Match {
	match, aligned := m.align(added, referent)
	if base, _ := meet(added, referent); !aligned || match.Shared.ID() == base.ID() {
		return nil
	}
	return []Match{match}
}

// meet returns the last operation that two others are both filters of, or are.
func meet(a, b flow.Operation) (flow.Operation, bool) {
	below := flow.FilterChain(b)
	for _, op := range flow.FilterChain(a) {
		if slices.ContainsFunc(below, func(other flow.Operation) bool { return other.ID() == op.ID() }) {
			return op, true
		}
	}
	return nil, false
}

// align restates two filters of one operation as filters of the most that they have in common.
func (m *Matcher) align(added, referent flow.Operation) (Match, bool) {
	base, met := meet(added, referent)
	if !met {
		return Match{}, false
	}
	shared := m.commonFilter(added, referent)
	common, _ := flow.FiltersAbove(base, shared)
	wanted, _ := flow.FiltersAbove(base, added)
	offered, _ := flow.FiltersAbove(base, referent)
	first, firstValid := rules.SplitFilter(wanted, shared, common)
	second, secondValid := rules.SplitFilter(offered, shared, common)
	return Match{Shared: shared, New: first, Referent: second}, firstValid && secondValid
}

// commonFilter returns the weaker of two filters that meet, or else a new one that both imply.
func (m *Matcher) commonFilter(added, referent flow.Operation) flow.Operation {
	base, _ := meet(added, referent)
	wanted, _ := flow.FiltersAbove(base, added)
	offered, _ := flow.FiltersAbove(base, referent)
	switch {
	case expr.ImpliesAll(wanted, offered):
		return referent
	case expr.ImpliesAll(offered, wanted):
		return added
	default:
		return flow.NewFilter(base, m.hull(base, wanted, offered)...)
	}
}

// hull returns predicates on an input that each of some lists implies. Over a join it takes each table by itself: an OR
// across tables would grow with every requirement, and could never move below the join.
func (m *Matcher) hull(input flow.Operation, lists ...[]*expr.Expr) []*expr.Expr {
	common := lists[0]
	for _, list := range lists[1:] {
		common = expr.Common(common, list)
	}
	var paths []string
	for _, id := range expr.Columns(expr.Without(lists[0], common)...) {
		paths = append(paths, flow.PathOf(id))
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		scope := func(id expr.ColumnID) bool { return flow.PathOf(id) == path }
		for _, predicate := range expr.NotImplied(common, hullWithin(scope, lists, common)) {
			if m.sizes.Share(input, predicate) <= maxShare {
				common = append(expr.NotImplied([]*expr.Expr{predicate}, common), predicate)
			}
		}
	}
	return common
}

// hullWithin returns what each list implies of some columns, apart from what they are known to have in common.
func hullWithin(scope func(expr.ColumnID) bool, lists [][]*expr.Expr, common []*expr.Expr) []*expr.Expr {
	var hull *expr.Expr
	for _, list := range lists {
		own := slices.DeleteFunc(expr.Without(list, common), func(e *expr.Expr) bool { return !e.ReadsOnly(scope) })
		switch {
		case len(own) == 0:
			return nil
		case hull == nil:
			hull = expr.AllOf(own...)
		default:
			hull = expr.Hull(hull, expr.AllOf(own...))
		}
	}
	return expr.Conjuncts(hull)
}
