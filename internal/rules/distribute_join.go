package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var (
	// A row would be padded once for each branch that has no match for it.
	unionSideRequired  = demand("a join is distributed only over a union that is a required side")
	branchSideRequired = demand("the side in which factorized joins differ is a required one")
	everyBranchHasJoin = demand("a join that is factorized over a union has the same conditions in every branch")
	branchesGiveAlike  = demand("factorized joins give the same column of a common side in every branch")
)

// DistributeJoin is the n-ary distribution: it joins each branch of a union that is one side of a join, and unites the
// wanted columns of the results.
func DistributeJoin(join *flow.Join, role flow.Role, wanted flow.ColumnSet) (flow.Rewrite, bool) {
	union, isUnion := join.Side(role).Input.(*flow.Union)
	if !isUnion || !unionSideRequired.holds(!join.Side(role).Optional) || !join.Movable() || join.Side(role).Trusted {
		return flow.Rewrite{}, false
	}
	columns, branches := wanted.Sorted(), make([]flow.Branch, len(union.Branches))
	for i, branch := range union.Branches {
		joined := withInput(join, role, renaming(union, flow.Keep(branch.Input), union.Columns, branch.Columns))
		branches[i] = flow.Branch{Input: joined.Op, Columns: joined.Columns(columns)}
	}
	distributed, outputs := flow.NewUnion(branches)
	return renaming(join, flow.Keep(distributed), columns, outputs), true
}

// FactorizeJoin is the reverse: of a union of joins that differ in one side, it makes one join to the union of those.
func FactorizeJoin(union *flow.Union) (flow.Rewrite, bool) {
	joins, own, found := differingSides(union)
	if !found {
		return flow.Rewrite{}, false
	}
	model, modelSide := joins[0], own[0]
	// Of the differing side, the first branch's predicates read keys, and the union gives the rest.
	keys := keysOf(model, modelSide.Role)
	branches := make([]flow.Branch, len(joins))
	for i, join := range joins {
		read, alike := keysLike(model, keys, join, own[i].Role)
		given, givenAlike := givenBy(union.Branches[i], own[i].Role, union.Branches[0], modelSide.Role)
		if !branchSideRequired.holds(!own[i].Optional) || !everyBranchHasJoin.holds(alike) ||
			!branchesGiveAlike.holds(givenAlike) || !join.Movable() || own[i].Trusted {
			return flow.Rewrite{}, false
		}
		branches[i] = flow.Branch{Input: own[i].Input}
		for _, id := range slices.Concat(read, given) {
			branches[i].Columns = append(branches[i].Columns, flow.Inner(id))
		}
	}
	below, outputs := flow.NewUnion(branches)
	joined := withInput(model, modelSide.Role, renaming(modelSide.Input, flow.Keep(below), branches[0].Columns, outputs))
	// One column of the first branch may stand at two positions, where another branch has two.
	columns, next := joined.Columns(union.Branches[0].Columns), len(keys)
	for position, id := range union.Branches[0].Columns {
		if modelSide.Role.Owns(id) {
			columns[position], next = flow.RoleOf(columns[position]).Column(outputs[next]), next+1
		}
	}
	return renaming(union, flow.Keep(joined.Op), union.Columns, columns), true
}

// differingSides returns a union's branches as joins, with the one side of each that the others do not have.
func differingSides(union *flow.Union) (joins []*flow.Join, own []flow.Side, found bool) {
	for _, branch := range union.Branches {
		join, isJoin := branch.Input.(*flow.Join)
		if !isJoin {
			return nil, nil, false
		}
		joins = append(joins, join)
	}
	for _, join := range joins {
		differing := slices.DeleteFunc(slices.Clone(join.Sides), func(side flow.Side) bool {
			return !slices.ContainsFunc(joins, func(other *flow.Join) bool { return !hasSide(other, side) })
		})
		if len(differing) != 1 {
			return nil, nil, false
		}
		own = append(own, differing[0])
	}
	return joins, own, true
}

func hasSide(join *flow.Join, side flow.Side) bool {
	return slices.ContainsFunc(join.Sides, func(other flow.Side) bool {
		return other.Role == side.Role && other.Input.ID() == side.Input.ID() &&
			other.Optional == side.Optional && other.Trusted == side.Trusted && other.Unread == side.Unread
	})
}

// keysOf returns the columns of one side that a join's predicates read.
func keysOf(join *flow.Join, role flow.Role) []expr.ColumnID {
	return slices.DeleteFunc(expr.Columns(join.Predicates()...), func(id expr.ColumnID) bool { return !role.Owns(id) })
}

// keysLike returns the columns of a side that a join's predicates read where a model's read the given keys.
func keysLike(model *flow.Join, keys []expr.ColumnID, join *flow.Join, role flow.Role) ([]expr.ColumnID, bool) {
	return correspond(keysOf(join, role), func(to []expr.ColumnID) bool {
		same := func(modelled, own []*expr.Expr) bool {
			return slices.EqualFunc(expr.Set(flow.RenameAll(modelled, counterpart(keys, to))...), own, expr.Same)
		}
		return sameTypes(model, keys, join, to) && same(model.Conditions, join.Conditions) &&
			!slices.ContainsFunc(join.Sides, func(side flow.Side) bool {
				return side.Role != role && !same(model.Side(side.Role).On, side.On)
			})
	})
}

// givenBy returns the columns of its own side that a branch gives, and whether the rest are the model's.
func givenBy(
	branch flow.Branch, role flow.Role, model flow.Branch, modelRole flow.Role,
) (given []expr.ColumnID, alike bool) {
	alike = true
	for position, id := range branch.Columns {
		if modelled := model.Columns[position]; modelRole.Owns(modelled) {
			given, alike = append(given, id), alike && role.Owns(id)
		} else {
			alike = alike && id == modelled
		}
	}
	return given, alike
}
