package flow

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
)

// EquatedColumns returns the two columns of a predicate of the form a = b.
func EquatedColumns(predicate *expr.Expr) (a, b expr.ColumnID, ok bool) {
	args := predicate.Args()
	if predicate.Op() != expr.Equal || args[0].Op() != expr.Column || args[1].Op() != expr.Column {
		return "", "", false
	}
	return args[0].Column(), args[1].Column(), true
}

// EquatesSides reports whether a predicate over a join can be a key: an equality between different sides.
func EquatesSides(predicate *expr.Expr) bool {
	if predicate.Op() != expr.Equal {
		return false
	}
	left, right := RolesOf(predicate.Args()[0]), RolesOf(predicate.Args()[1])
	return len(left) > 0 && len(right) > 0 && len(RolesOf(predicate)) == len(left)+len(right)
}

// Equalities sorts columns into classes that are equal on every row.
type Equalities map[expr.ColumnID]expr.ColumnID

// Class returns the one member that stands for a column's class.
func (e Equalities) Class(id expr.ColumnID) expr.ColumnID {
	for {
		parent, found := e[id]
		if !found {
			return id
		}
		id = parent
	}
}

// Equate records that two columns are equal, and reports whether that is news.
func (e Equalities) Equate(a, b expr.ColumnID) bool {
	a, b = e.Class(a), e.Class(b)
	if a != b {
		e[max(a, b)] = min(a, b)
	}
	return a != b
}

// maxEquated bounds the columns of a class that are equated in pairs, since the pairs grow as its square.
const maxEquated = 8

// withImpliedEqualities adds a = c to a = b and b = c, so that a join is the same however its chain of
// equalities was written, and any two of its sides can be joined first.
func withImpliedEqualities(conditions []*expr.Expr) []*expr.Expr {
	if len(conditions) < 2 {
		return conditions
	}
	classes, refs := Equalities{}, map[expr.ColumnID]*expr.Expr{}
	for _, condition := range conditions {
		if a, b, ok := EquatedColumns(condition); ok {
			classes.Equate(a, b)
			refs[a], refs[b] = condition.Args()[0], condition.Args()[1]
		}
	}
	if len(refs) == 2*len(classes) { // Each class is a pair.
		return conditions
	}
	members := map[expr.ColumnID][]expr.ColumnID{}
	for _, id := range slices.Sorted(maps.Keys(refs)) {
		members[classes.Class(id)] = append(members[classes.Class(id)], id)
	}
	for _, ids := range members {
		for i := 0; i < len(ids) && len(ids) <= maxEquated; i++ {
			for _, other := range ids[:i] {
				if RoleOf(ids[i]) != RoleOf(other) {
					conditions = append(conditions, expr.Test(expr.Equal, refs[ids[i]], refs[other]))
				}
			}
		}
	}
	return expr.Set(conditions...)
}
