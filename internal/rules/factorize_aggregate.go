package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

var (
	// Two equal rows of another side would fall into one group, and double its sums.
	otherSidesKeyed        = demand("an aggregate is factorized over a join only if the other sides have keys")
	factorizedFromInner    = demand("an aggregate is factorized only over an inner join")
	joinIgnoresMeasures    = demand("an aggregate is factorized only over a join that reads its groups alone")
	factorizedHasGroup     = demand("no global aggregate is factorized over a join")
	factorizedGroupsStable = demand("an aggregate that is factorized over a join is not volatile")
)

// FactorizeAggregate moves above a join the aggregate that is one of its sides. It is then also grouped by the keys of
// the other sides, and so by their wanted columns, which depend on those.
func FactorizeAggregate(join *flow.Join, role flow.Role, wanted flow.ColumnSet) (flow.Rewrite, bool) {
	aggregate, isAggregate := join.Side(role).Input.(*flow.Aggregate)
	if !isAggregate || !join.Movable() {
		return flow.Rewrite{}, false
	}
	groups, defined := flow.RenameAll(aggregate.Groups, role.Column), definitions{}
	var from []expr.ColumnID
	for i, group := range aggregate.Groups {
		from = append(from, role.Column(flow.ColumnOf(group)))
		defined[from[i]] = groups[i]
	}
	passage := taxonomy.Across(aggregate).AtSide(role).Carrying(defined.has)
	onGroups, rest := defined.split(join.Conditions, func(condition *expr.Expr) bool {
		return joinIgnoresMeasures.holds(passage.Admits(condition))
	})
	sides, carried, valid := ungrouped(join, role, aggregate.Input, wanted)
	if !valid || len(rest) > 0 || !expr.AllMovable(onGroups) || !factorizedHasGroup.holds(len(groups) > 0) ||
		!factorizedGroupsStable.holds(!flow.Arbitrary(aggregate)) {
		return flow.Rewrite{}, false
	}
	joined := flow.NewJoin(sides, onGroups).Op
	to := columnsOf(groups)
	for _, id := range carried.Sorted() {
		groups = append(groups, flow.ScopeOf(joined).Ref(id))
	}
	measures := make([]flow.Measure, len(aggregate.Measures))
	for i, measure := range aggregate.Measures {
		measures[i] = measure.Map(func(e *expr.Expr) *expr.Expr { return e.Rename(role.Column) })
	}
	above := flow.NewAggregate(joined, groups, measures)
	for i, measure := range aggregate.Measures {
		from, to = append(from, role.Column(aggregate.ColumnOf(measure))), append(to, above.ColumnOf(measures[i]))
	}
	return renaming(join, flow.Keep(above), from, to), true
}

// ungrouped returns a join's sides with the detail in place of its aggregate, and the others' columns to group by.
func ungrouped(
	join *flow.Join, role flow.Role, detail flow.Operation, wanted flow.ColumnSet,
) (sides []flow.Side, carried flow.ColumnSet, valid bool) {
	sides, carried = slices.Clone(join.Sides), flow.ColumnSet{}
	for id := range wanted {
		if !role.Owns(id) {
			carried.Add(id)
		}
	}
	for i, side := range sides {
		keys := side.Input.Keys()
		switch {
		case !factorizedFromInner.holds(!side.Optional):
			return nil, nil, false
		case side.Role == role:
			sides[i].Input = detail
		case !otherSidesKeyed.holds(len(keys) > 0):
			return nil, nil, false
		case len(keys) > 0:
			sides[i].Trusted = true
			for _, id := range keys[0] {
				carried.Add(side.Role.Column(id))
			}
		}
	}
	return sides, carried, true
}
