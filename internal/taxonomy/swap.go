package taxonomy

import (
	"errors"
	"fmt"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Passage has the attributes that a particle still finds once it has changed places with an activity. It lists none,
// since the search tries far more swaps than it makes.
type Passage func(expr.ColumnID) bool

// Admits is the swap test: whether the functionality schemata of some particles lie within the passage.
//
// It says that they can work in their new place. Whether they give the same rows there is for each rule to say.
func (p Passage) Admits(particles ...*expr.Expr) bool {
	for _, particle := range particles {
		if !particle.ReadsOnly(p) {
			return false
		}
	}
	return true
}

// Across returns the passage, in either direction, through an operation of one input: the attributes that it neither
// generates nor projects out.
func Across(op flow.Operation) Passage {
	if aggregate, isAggregate := op.(*flow.Aggregate); isAggregate {
		// The count of some counts may have the ID of what it counts, so being on both sides proves nothing.
		return func(id expr.ColumnID) bool {
			return slices.ContainsFunc(aggregate.Groups, func(group *expr.Expr) bool {
				return group.Op() == expr.Column && group.Column() == id
			})
		}
	}
	input := op.Inputs()[0]
	return func(id expr.ColumnID) bool { return flow.ScopeOf(input).Has(id) && flow.ScopeOf(op).Has(id) }
}

// Past returns the passage past one expression of a function, which has all but the attribute that it generates.
func Past(particle *expr.Expr) Passage {
	generated := flow.ColumnOf(particle)
	return func(id expr.ColumnID) bool { return id != generated }
}

// Into returns the passage through a join to the input schemata of some of its sides.
func Into(roles ...flow.Role) Passage {
	return func(id expr.ColumnID) bool { return slices.Contains(roles, flow.RoleOf(id)) }
}

// OutOf returns the passage from a branch through its union, which projects out what it does not unite.
func OutOf(branch flow.Branch) Passage {
	return func(id expr.ColumnID) bool { return slices.Contains(branch.Columns, id) }
}

// Carrying adds the generated attributes whose definitions a particle takes along, to compute them for itself.
func (p Passage) Carrying(carried func(expr.ColumnID) bool) Passage {
	return func(id expr.ColumnID) bool { return carried(id) || p(id) }
}

// AtSide returns the passage as a join sees it, if it goes through the operation that is one of its sides.
func (p Passage) AtSide(role flow.Role) Passage {
	return func(id expr.ColumnID) bool { return !role.Owns(id) || p(flow.Inner(id)) }
}

// Follows is the swap test for an activity that puts its rows in groups or partitions: whether a particle over those
// rows can be computed from what they are grouped by, and so treats all the rows of one group alike.
func Follows(e *expr.Expr, groups []*expr.Expr) bool {
	if e.Op() == expr.Constant || expr.Contains(groups, e) {
		return true
	}
	// 0 and -0 are one group, and a function such as atan2 tells them apart.
	compares := e.Op().IsComparison() || e.Op() == expr.In || e.Op() == expr.IsNull
	return e.Op() != expr.Column && !slices.ContainsFunc(e.Args(), func(arg *expr.Expr) bool {
		return !Follows(arg, groups) || !compares && arg.Type().IsFloat() && arg.Op() != expr.Constant
	})
}

// Swap returns a molecule in which the particle at a position has changed places with the one before it. Schemata
// decide that only for particles that take one row at a time; whether one can fail or vary is the caller's concern.
func Swap(m Molecule, position int) (Molecule, error) {
	first, second := m.Chain[position-1], m.Chain[position]
	for _, particle := range []Particle{first, second} {
		if particle.Class != OneToOne && particle.Class != Filter {
			return Molecule{}, fmt.Errorf("schemata cannot tell whether a particle of class %s may move", particle.Class)
		}
	}
	switch {
	case second.Functionality.meets(first.Generated):
		return Molecule{}, errors.New("the second reads an attribute that the first generates")
	case first.Functionality.meets(second.ProjectedOut):
		return Molecule{}, errors.New("the first reads an attribute that the second projects out")
	case second.Generated.meets(unionOf(first.Functionality, first.Generated)):
		return Molecule{}, errors.New("the second generates an attribute that the first has another use for")
	}
	m.Chain = slices.Clone(m.Chain)
	m.Chain[position-1], m.Chain[position] = second, first
	return m, nil
}
