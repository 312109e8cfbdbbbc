package match

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// Narrowings returns ways to make an operation of a design no more general than its consumers need, or to do without
// it. Whether one pays is for the cost model to say.
func (m *Matcher) Narrowings(design *flow.Graph, op flow.Operation) [][]flow.Replacement {
	consumers := distinct(design.Node(op.ID()).Consumers)
	var ways [][]flow.Replacement
	if filters, allFilters := movableFilters(consumers); allFilters {
		ways = append(ways, m.tightened(op, filters))
		if len(filters) > 1 && mayBeNeedless(op, len(filters)) {
			ways = append(ways, each(filters, func(filter *flow.Filter) (flow.Rewrite, bool) { return rules.PushDown(filter) }))
		}
	} else if len(consumers) == 1 {
		ways = append(ways, each(consumers, func(consumer flow.Operation) (flow.Rewrite, bool) {
			return rules.Combine(consumer, op)
		}))
	}
	switch op := op.(type) {
	case *flow.Aggregate:
		ways = append(ways, m.regrouped(design, op)...)
	case *flow.Join:
		ways = append(ways, m.withoutLookups(design, op, consumers)...)
	}
	return slices.DeleteFunc(ways, func(way []flow.Replacement) bool { return len(way) == 0 })
}

// mayBeNeedless reports whether some filters may each do an operation's work for less, after their own: that of a
// filter, or of a join that only adds to a shared one.
func mayBeNeedless(op flow.Operation, filters int) bool {
	isJoin := func(op flow.Operation) bool { return flow.Unfiltered(op).Kind() == flow.KindJoin }
	if join, adds := op.(*flow.Join); adds {
		return filters <= fewReaders && slices.ContainsFunc(join.Inputs(), isJoin)
	}
	return flow.Unfiltered(op) != op
}

func distinct(ops []flow.Operation) []flow.Operation {
	ops = slices.Clone(ops)
	slices.SortFunc(ops, flow.ByID)
	return slices.CompactFunc(ops, func(a, b flow.Operation) bool { return a.ID() == b.ID() })
}

func movableFilters(ops []flow.Operation) (filters []*flow.Filter, all bool) {
	for _, op := range ops {
		filter, isFilter := op.(*flow.Filter)
		if !isFilter || !filter.Movable() {
			return nil, false
		}
		filters = append(filters, filter)
	}
	return filters, len(filters) > 0
}

// each returns a replacement for every operation, or none.
func each[Op flow.Operation](ops []Op, rewrite func(Op) (flow.Rewrite, bool)) []flow.Replacement {
	replacements := make([]flow.Replacement, len(ops))
	for i, op := range ops {
		by, valid := rewrite(op)
		if !valid {
			return nil
		}
		replacements[i] = flow.Replacement{Old: op, By: by}
	}
	return replacements
}

// tightened moves into an operation what all the filters that read it imply. That narrows an OR again, and makes an
// inner join of a left join whose padded rows none of them keeps.
func (m *Matcher) tightened(op flow.Operation, filters []*flow.Filter) []flow.Replacement {
	if len(op.Inputs()) == 0 {
		return nil
	}
	lists := make([][]*expr.Expr, len(filters))
	for i, filter := range filters {
		lists[i] = filter.Predicates
	}
	common := lists[0]
	if len(lists) > 1 {
		common = m.hull(op, lists...)
	}
	if len(common) == 0 {
		return nil
	}
	weaker := flow.NewFilter(op, common...)
	pushed, valid := rules.PushDown(weaker)
	if !valid {
		return nil
	}
	return each(filters, func(filter *flow.Filter) (flow.Rewrite, bool) {
		split, valid := rules.SplitFilter(filter.Predicates, weaker, common)
		if !valid {
			return split, false
		}
		return split.Substitute(weaker, pushed), true
	})
}

// regrouped is for an aggregate that is only rolled up: its readers do without it, or it gets just their groups.
func (m *Matcher) regrouped(design *flow.Graph, fine *flow.Aggregate) [][]flow.Replacement {
	readers, onlyRolledUp := rollUpsOf(design, fine)
	if !onlyRolledUp {
		return nil
	}
	apart := each(readers, func(coarse *flow.Aggregate) (flow.Rewrite, bool) { return bypass(coarse, fine) })
	if len(apart) < 2 {
		return [][]flow.Replacement{apart}
	}
	merged := make([]*flow.Aggregate, len(apart))
	for i, replacement := range apart {
		merged[i] = replacement.By.Op.(*flow.Aggregate)
	}
	shared := m.finest(flow.Unfiltered(fine.Input), merged)
	if shared.ID() == fine.ID() {
		return [][]flow.Replacement{apart}
	}
	together := slices.Clone(apart)
	for i := range together {
		read, valid := readFrom(shared, merged[i])
		if !valid {
			return [][]flow.Replacement{apart}
		}
		together[i].By = together[i].By.Then(read)
	}
	return [][]flow.Replacement{apart, together}
}

// rollUpsOf returns the aggregates that read an operation, perhaps through filters, and whether nothing else does.
func rollUpsOf(design *flow.Graph, op flow.Operation) (readers []*flow.Aggregate, only bool) {
	for _, consumer := range distinct(design.Node(op.ID()).Consumers) {
		switch consumer := consumer.(type) {
		case *flow.Aggregate:
			readers = append(readers, consumer)
		case *flow.Filter:
			more, only := rollUpsOf(design, consumer)
			if !only || !consumer.Movable() {
				return nil, false
			}
			readers = append(readers, more...)
		default:
			return nil, false
		}
	}
	return readers, true
}

// bypass computes a roll-up, with the filters before it, from the input of the finer aggregate.
func bypass(coarse, fine *flow.Aggregate) (flow.Rewrite, bool) {
	below := flow.Keep(fine)
	if filter, isFilter := flow.NewFilter(fine, flow.Filters(coarse.Input)...).(*flow.Filter); isFilter {
		var valid bool
		if below, valid = rules.SwapFilterAggregate(filter, fine); !valid || below.Op.Kind() != flow.KindAggregate {
			return flow.Rewrite{}, false
		}
		if stacked := below.Op.Inputs()[0]; stacked.ID() != fine.Input.ID() && fine.Input.Kind() == flow.KindFilter {
			if one, valid := rules.PushDown(stacked); valid && one.Op.Kind() == flow.KindFilter {
				below = below.Substitute(stacked, one)
			}
		}
	}
	over := coarse.Over([]flow.Rewrite{below})
	merged, valid := rules.MergeAggregates(over.Op.(*flow.Aggregate), below.Op.(*flow.Aggregate))
	return over.Then(merged), valid
}
