package rules

import (
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
)

type (
	maker       = *flowtest.Maker
	application = func() (flow.Rewrite, bool)
	sideRule    = func(*flow.Join, flow.Role, flow.ColumnSet) (flow.Rewrite, bool)
)

// rule makes random flows of the shape that a rule is for, whether or not they meet its conditions.
type rule struct {
	name       string
	conditions []condition
	trial      func(maker) (flow.Operation, application)
}

// stacked is the trial of a rule for one operation over another.
func stacked[Upper, Lower flow.Operation](
	apply func(Upper, Lower) (flow.Rewrite, bool), upper func(maker, flow.Operation) Upper, lower func(maker) Lower,
) func(maker) (flow.Operation, application) {
	return func(m maker) (flow.Operation, application) {
		below := lower(m)
		above := upper(m, below)
		return above, func() (flow.Rewrite, bool) { return apply(above, below) }
	}
}

func leaf(m maker) flow.Operation { return m.Flow(m.IntN(4) / 3) }

func over[Op flow.Operation](one func(maker, flow.Operation) Op) func(maker) Op {
	return func(m maker) Op { return one(m, leaf(m)) }
}

var (
	filterOf, functionOf = maker.Filter, maker.Function
	aggregateOf          = maker.Aggregate
)

func someJoin(m maker) *flow.Join {
	if m.OneIn(2) {
		return m.Join(leaf(m), leaf(m))
	}
	return m.Join(leaf(m), m.Source(), m.Source())
}

// someUnion has equal branches now and then.
func someUnion(m maker) *flow.Union {
	if input := m.Source(); m.OneIn(3) {
		branch := flow.Branch{Input: input, Columns: input.Schema().IDs()}
		union, _ := flow.NewUnion([]flow.Branch{branch, branch})
		return union
	}
	return m.Union(leaf(m), leaf(m))
}

// joinWith returns a join that has an operation as one of its sides, and that side's role.
func joinWith(m maker, input flow.Operation) (*flow.Join, flow.Role) {
	inputs := []flow.Operation{input, m.Filtered(m.Source()), m.Source()}[:2+m.IntN(2)]
	m.Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
	join := m.Join(inputs...)
	return join, sideOf(join, input)
}

// toSide is the trial of a rule that takes an operation to one side of the join that feeds it.
func toSide[Op flow.Operation](
	apply func(Op, *flow.Join, flow.Role) (flow.Rewrite, bool), upper func(maker, flow.Operation) Op,
) func(maker) (flow.Operation, application) {
	return func(m maker) (flow.Operation, application) {
		join := someJoin(m)
		op, role := upper(m, join), join.Sides[m.IntN(len(join.Sides))].Role
		return op, func() (flow.Rewrite, bool) { return apply(op, join, role) }
	}
}

// fromSide is the trial of a rule for a join, one of whose sides is of some kind.
func fromSide[Op flow.Operation](apply sideRule, side func(maker) Op) func(maker) (flow.Operation, application) {
	return func(m maker) (flow.Operation, application) {
		join, role := joinWith(m, side(m))
		return join, func() (flow.Rewrite, bool) { return apply(join, role, wholeOf(join)) }
	}
}

func whatever(apply func(*flow.Join, flow.Role) (flow.Rewrite, bool)) sideRule {
	return func(join *flow.Join, role flow.Role, _ flow.ColumnSet) (flow.Rewrite, bool) { return apply(join, role) }
}

// alikeBranches unites what one recipe makes of two sources. The second is now and then made or read differently.
func alikeBranches(m maker, recipe func(maker, flow.Operation) flow.Operation) *flow.Union {
	sources, seed, columnSeed := flowtest.Sources(), m.Uint64(), m.Uint64()
	first := recipe(flowtest.NewMaker(seed), sources[0])
	if m.OneIn(4) {
		seed++
	}
	second := recipe(flowtest.NewMaker(seed), sources[3*min(m.IntN(4), 1)])
	branches := []flow.Branch{{Input: first}, {Input: second}}
	for i, branch := range branches {
		pick, ids := flowtest.NewMaker(columnSeed), branch.Input.Schema().IDs()
		slices.SortStableFunc(ids, func(a, b expr.ColumnID) int { // Like columns then have like positions.
			return strings.Compare(branch.Input.Schema()[a].Hint, branch.Input.Schema()[b].Hint)
		})
		for range 2 {
			branches[i].Columns = append(branches[i].Columns, ids[pick.IntN(len(ids))])
		}
		if m.OneIn(4) {
			columnSeed++
		}
	}
	if !sameTypes(first, branches[0].Columns, second, branches[1].Columns) {
		return alikeBranches(m, recipe)
	}
	union, _ := flow.NewUnion(branches)
	return union
}

func ofUnion(
	apply func(*flow.Union) (flow.Rewrite, bool), recipe func(maker, flow.Operation) flow.Operation,
) func(maker) (flow.Operation, application) {
	return func(m maker) (flow.Operation, application) {
		union := alikeBranches(m, recipe)
		return union, func() (flow.Rewrite, bool) { return apply(union) }
	}
}

func rollUpOf(m maker, input flow.Operation) *flow.Aggregate {
	fine := input.(*flow.Aggregate)
	partial := fine.Measures[m.IntN(len(fine.Measures))]
	measure := rolledUp(partial, fine.Schema().Ref(fine.ColumnOf(partial)))
	if m.OneIn(4) {
		measure.Summary = flow.Min
	}
	return flow.NewAggregate(fine, m.Groups(fine), []flow.Measure{measure})
}

// generalOf changes a join at random, in the ways in which a general one may differ from it and in others.
func generalOf(m maker, join *flow.Join) *flow.Join {
	sides, conditions := slices.Clone(join.Sides), slices.Clone(join.Conditions)
	for i, side := range sides {
		if m.OneIn(2) {
			sides[i].Input = m.Filtered(flow.Unfiltered(side.Input))
		}
	}
	if i := m.IntN(len(sides)); len(conditions) > 0 && !sides[i].Optional && m.OneIn(2) {
		conditions, sides[i].On = partition(conditions, func(e *expr.Expr) bool {
			return !slices.Contains(flow.RolesOf(e), sides[i].Role)
		})
		if sides[i].Optional = true; m.OneIn(4) {
			sides[i].On = append(sides[i].On, m.Predicate(sides[i].Input).Rename(sides[i].Role.Column))
		}
	} else if len(conditions) > 0 && m.OneIn(3) {
		conditions[0] = expr.Test(expr.Less, conditions[0].Args()[0], conditions[0].Args()[1])
	}
	anchor := sides[slices.IndexFunc(sides, func(side flow.Side) bool { return !side.Optional })]
	if lookup := (flow.Side{Role: " new", Input: m.Source(), Trusted: !m.OneIn(4), Optional: !m.OneIn(4)}); m.OneIn(2) {
		if m.OneIn(4) { // At most one row.
			count := flow.NewAggregate(lookup.Input, nil, []flow.Measure{{Summary: flow.Count, Type: expr.Of(expr.BigInt)}})
			lookup.Input = flow.NewFilter(count, expr.Test(expr.Greater, m.Column(count), expr.Int(2)))
		}
		key := m.Column(lookup.Input).Rename(lookup.Role.Column)
		if lookup.Optional {
			lookup.On = []*expr.Expr{expr.Test(expr.Equal, m.Column(anchor.Input).Rename(anchor.Role.Column), key)}
		}
		sides = append(sides, lookup)
	}
	return flow.AsJoin(flow.NewJoin(sides, conditions))
}

func tryGeneralize(m maker) (flow.Operation, application) {
	join := m.Join(m.Filtered(m.Source()), m.Filtered(m.Source()))
	if slices.ContainsFunc(join.Conditions, func(e *expr.Expr) bool { return e.Op() != expr.Equal }) {
		return tryGeneralize(m)
	}
	general := generalOf(m, join)
	return join, func() (flow.Rewrite, bool) {
		read, valid := Generalize(join.Sides, join.Conditions, general)
		return flow.Keep(read), valid
	}
}

var everyRule = []rule{
	{"SwapFilters", []condition{upperFilterMovable, lowerFilterStable}, stacked(SwapFilters, filterOf, over(filterOf))},
	{
		"SwapFilterFunction", []condition{passedFunctionStable, filterReadsSafeColumns},
		stacked(SwapFilterFunction, filterOf, over(functionOf)),
	},
	{
		"SwapFunctionFilter", []condition{loweredFunctionMovable, passedFilterStable},
		stacked(SwapFunctionFilter, functionOf, over(filterOf)),
	},
	{
		"SwapFilterAggregate", []condition{loweredFilterReadsGroups, loweredFilterHasGroup, passedAggregateStable},
		stacked(SwapFilterAggregate, filterOf, over(aggregateOf)),
	},
	{
		"SwapAggregateFilter", []condition{raisedFilterReadsGroups, raisedFilterHasGroup, widenedAggregateMovable},
		stacked(SwapAggregateFilter, aggregateOf, over(filterOf)),
	},
	{
		"SwapFilterWindow", []condition{filterReadsPartition, passedWindowStable},
		stacked(SwapFilterWindow, filterOf, over(maker.Window)),
	},
	{
		"SwapWindowFilter", []condition{raisedReadsPartition, widenedWindowMovable},
		stacked(SwapWindowFilter, maker.Window, over(filterOf)),
	},
	{"SplitLimit", []condition{limitsSortAlike, limitLiesWithin}, func(m maker) (flow.Operation, application) {
		input := m.Source()
		short, long := m.Limit(input), m.Limit(input)
		return short, func() (flow.Rewrite, bool) { return SplitLimit(short, long) }
	}},
	{
		"SwapFunctions", []condition{functionsIndependent, passedFunctionsAlike},
		stacked(SwapFunctions, functionOf, over(functionOf)),
	},
	{
		"SwapFunctionAggregate", []condition{loweredFunctionReadsGroups, loweredFunctionHasGroup, regroupedAggregateStable},
		stacked(SwapFunctionAggregate, functionOf, over(aggregateOf)),
	},
	{
		"SwapAggregateFunction", []condition{absorbedFunctionStable},
		stacked(SwapAggregateFunction, aggregateOf, over(functionOf)),
	},
	{
		"SwapKeyFunction", []condition{keyIgnoresRaised, raisedOverKeyStable},
		stacked(SwapKeyFunction, maker.SurrogateKey, over(functionOf)),
	},
	{"LiftProjection", []condition{liftedPastStable}, func(m maker) (flow.Operation, application) {
		projection := m.Projection(m.Source()).(*flow.Projection)
		op := []flow.Operation{
			m.Filter(projection), m.Function(projection), m.Aggregate(projection), m.Window(projection),
			m.Join(projection, m.Source()), m.Union(projection, m.Source()),
		}[m.IntN(6)]
		// It has another reader, which must go on seeing the same rows.
		above := m.Filter(op)
		return above, func() (flow.Rewrite, bool) {
			lifted, valid := LiftProjection(op, projection)
			if !valid {
				return lifted, false
			}
			return above.Over([]flow.Rewrite{lifted}), true
		}
	}},
	{"SplitFilter", []condition{weakerIsImplied}, func(m maker) (flow.Operation, application) {
		input := m.Source()
		filter, weaker := m.Filter(input), m.Filter(input)
		return filter, func() (flow.Rewrite, bool) {
			rewrite, valid := SplitFilter(filter.Predicates, weaker, weaker.Predicates)
			return rewrite, valid && filter.Movable() && weaker.Movable()
		}
	}},
	{
		"SplitAggregate", []condition{coarseFollowsFromFine, splitMeasuresRollUp, finerGroupsMovable, finerHasGroup},
		func(m maker) (flow.Operation, application) {
			coarse := m.Aggregate(leaf(m))
			finer := slices.Concat(coarse.Groups[m.IntN(len(coarse.Groups)+1):], m.Groups(coarse.Input))
			return coarse, func() (flow.Rewrite, bool) { return SplitAggregate(coarse, finer) }
		},
	},
	{
		"MergeAggregates", []condition{mergedGroupsReadGroups, mergedMeasuresComplete, mergedHasGroup},
		stacked(MergeAggregates, rollUpOf, over(aggregateOf)),
	},
	{
		"DistributeFilter",
		[]condition{distributedFilterMovable, filteredJoinStable, filteredSidesRequired, paddedRowsRejected},
		stacked(DistributeFilter, filterOf, someJoin),
	},
	{"DistributeOn", []condition{onReadsOwnSide, onPartMovable}, func(m maker) (flow.Operation, application) {
		join := someJoin(m)
		return join, func() (flow.Rewrite, bool) { return DistributeOn(join) }
	}},
	{
		"Generalize", []condition{
			generalJoinMovable, generalSideImplied, generalConditionsImplied, optionalSideUnchanged, onIsImplied, matchIsTold,
			lookupIsOptional, lookupIsUnique, lookupIsChecked,
		}, tryGeneralize,
	},
	{"DistributeFilterUnion", []condition{unitedFilterMovable}, stacked(DistributeFilterUnion, filterOf, someUnion)},
	{
		"FactorizeFilterUnion", []condition{everyBranchHasFilter, unionGivesFiltered},
		ofUnion(func(union *flow.Union) (flow.Rewrite, bool) {
			inputs := union.Inputs()
			return FactorizeFilterUnion(union, []flow.Operation{flow.Unfiltered(inputs[0]), flow.Unfiltered(inputs[1])})
		}, func(m maker, input flow.Operation) flow.Operation { return m.Filter(input) }),
	},
	{
		"DistributeFunctionUnion", []condition{unitedFunctionStable},
		stacked(DistributeFunctionUnion, functionOf, someUnion),
	},
	{
		"FactorizeFunctionUnion", []condition{everyBranchHasFunction, branchFunctionsStable},
		ofUnion(FactorizeFunctionUnion, func(m maker, input flow.Operation) flow.Operation { return m.Function(input) }),
	},
	{
		"DistributeFunction", []condition{distributedFunctionMovable, distributedFunctionStrict},
		toSide(DistributeFunction, functionOf),
	},
	{
		"FactorizeFunction", []condition{factorizedFunctionStrict, factorizedFunctionStable, joinIgnoresFunction},
		fromSide(whatever(FactorizeFunction), over(functionOf)),
	},
	{
		"DistributeAggregate", []condition{
			aggregatedSideRequired, distributedMeasuresLocal, distributedMeasuresRollUp, distributedMeasuresMovable,
			distributedHasGroup,
		}, toSide(DistributeAggregate, aggregateOf),
	},
	{
		"FactorizeAggregate",
		[]condition{otherSidesKeyed, factorizedFromInner, joinIgnoresMeasures, factorizedHasGroup, factorizedGroupsStable},
		fromSide(FactorizeAggregate, over(aggregateOf)),
	},
	{"DistributeJoin", []condition{unionSideRequired}, fromSide(DistributeJoin, someUnion)},
	{
		"FactorizeJoin", []condition{branchSideRequired, everyBranchHasJoin, branchesGiveAlike},
		ofUnion(FactorizeJoin, func(m maker, input flow.Operation) flow.Operation {
			if common := flowtest.Sources()[1]; m.OneIn(2) {
				return m.Join(input, common)
			}
			return m.Join(flowtest.Sources()[1], input)
		}),
	},
	{
		"AssociateJoin", []condition{associatedKeepTheirOn, associatedHaveAnchor, associatedJoinMovable},
		func(m maker) (flow.Operation, application) {
			join := m.Join(m.Source(), m.Source(), leaf(m))
			order := m.Perm(len(join.Sides))
			return join, func() (flow.Rewrite, bool) {
				return AssociateJoin(join, []flow.Role{join.Sides[order[0]].Role, join.Sides[order[1]].Role}, PlainJoin)
			}
		},
	},
	{"FlattenJoin", []condition{flattenedSideRequired, flattenedJoinsMovable}, fromSide(whatever(FlattenJoin), someJoin)},
	{"AssociateUnion", nil, func(m maker) (flow.Operation, application) {
		union := m.Union(leaf(m), leaf(m), leaf(m))
		return union, func() (flow.Rewrite, bool) {
			outer, _ := AssociateUnion(union, m.Perm(3)[:2])
			return outer, true
		}
	}},
	{"FlattenUnion", nil, func(m maker) (flow.Operation, application) {
		inner := someUnion(m)
		outer := m.Union(inner, leaf(m))
		return outer, func() (flow.Rewrite, bool) { return FlattenUnion(outer, inner), true }
	}},
}
