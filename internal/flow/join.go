package flow

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"coal.dev/coal/internal/expr"
)

// Role names a side of a join. It has no "/".
type Role string

// Column returns the ID that a column of the side's input has in the join.
func (r Role) Column(id expr.ColumnID) expr.ColumnID { return expr.ColumnID(r) + "/" + id }

// Owns reports whether a column of the join came through this side.
func (r Role) Owns(id expr.ColumnID) bool { return RoleOf(id) == r }

// RoleOf returns the side that a column of a join came through.
func RoleOf(id expr.ColumnID) Role {
	role, _, _ := strings.Cut(string(id), "/")
	return Role(role)
}

// Inner returns the ID that a column of a join has in the input that it came through.
func Inner(id expr.ColumnID) expr.ColumnID {
	_, inner, _ := strings.Cut(string(id), "/")
	return expr.ColumnID(inner)
}

// RolesOf returns the sides that expressions over a join read, sorted.
func RolesOf(exprs ...*expr.Expr) []Role {
	var roles []Role
	for _, id := range expr.Columns(exprs...) {
		roles = append(roles, RoleOf(id))
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}

// Side is one input of a join.
type Side struct {
	Role  Role
	Input Operation
	// Optional marks a left join: a row with no match here is kept, with NULL for this side's columns.
	Optional bool
	// On matches an optional side. It may read other optional sides, but never in a cycle.
	On []*expr.Expr
}

// Join is n-ary: the inner join of its required sides under Conditions, then left joined to each optional
// side. The order of the work belongs to the physical plan.
type Join struct {
	properties
	Sides []Side
	// Conditions read only required sides, and there are none unless two sides are required.
	Conditions []*expr.Expr
}

// NewJoin returns a Join. The caller's roles need only differ: the join names its sides after their sources,
// in the given order where those are the same, and the result maps the caller's columns to its own.
func NewJoin(sides []Side, conditions []*expr.Expr) Rewrite {
	sides = slices.Clone(sides)
	slices.SortStableFunc(sides, func(a, b Side) int { return cmp.Compare(label(a.Input), label(b.Input)) })
	rewrite, schema, seen := Rewrite{Renamed: map[expr.ColumnID]expr.ColumnID{}}, Schema{}, map[string]int{}
	for i, side := range sides {
		name := label(side.Input)
		if seen[name]++; seen[name] > 1 {
			name += "#" + strconv.Itoa(seen[name])
		}
		sides[i].Role = Role(name)
		for id, column := range side.Input.Schema() {
			column.Nullable = column.Nullable || side.Optional
			own := sides[i].Role.Column(id)
			schema[own] = column
			if side.Role != sides[i].Role {
				rewrite.Renamed[side.Role.Column(id)] = own
			}
		}
	}
	join := &Join{Sides: sides, Conditions: withImpliedEqualities(schema.bindAll(rewrite.Exprs(conditions)))}
	inputs, content := make([]Operation, len(sides)), expr.Keys(join.Conditions)
	for i, side := range sides {
		sides[i].On = schema.bindAll(rewrite.Exprs(side.On))
		inputs[i] = side.Input
		content = append(append(content, "optional "+strconv.FormatBool(side.Optional)), expr.Keys(sides[i].On)...)
	}
	join.properties = identify(KindJoin, inputs, content...)
	join.schema, join.keys = schema, join.deriveKeys()
	rewrite.Op = join
	return rewrite
}

// AsJoin returns the operation of what NewJoin or a join's Over returned, which is always a join.
func AsJoin(rewrite Rewrite) *Join {
	return rewrite.Op.(*Join)
}

// label names an input after its sources, which no rewrite of it changes.
func label(op Operation) string {
	if len(op.Sources()) == 0 {
		return "(values)"
	}
	names := make([]string, len(op.Sources()))
	for i, name := range op.Sources() {
		names[i] = url.QueryEscape(name)
	}
	return strings.Join(names, ",")
}

// Side returns the side that has a role.
func (j *Join) Side(role Role) Side {
	return j.Sides[slices.IndexFunc(j.Sides, func(side Side) bool { return side.Role == role })]
}

// Predicates returns the Conditions and every side's On.
func (j *Join) Predicates() []*expr.Expr {
	predicates := slices.Clone(j.Conditions)
	for _, side := range j.Sides {
		predicates = append(predicates, side.On...)
	}
	return predicates
}

// Movable reports whether the join's predicates may see other rows than they do.
func (j *Join) Movable() bool { return expr.AllMovable(j.Predicates()) }

// Reads implements Operation.
func (j *Join) Reads(wanted ColumnSet) []ColumnSet {
	wanted = wanted.With(expr.Columns(j.Predicates()...)...)
	reads := make([]ColumnSet, len(j.Sides))
	for i, side := range j.Sides {
		reads[i] = ColumnSet{}
		for id := range wanted {
			if side.Role.Owns(id) {
				reads[i].Add(Inner(id))
			}
		}
	}
	return reads
}

// Over implements Operation.
func (j *Join) Over(inputs []Rewrite) Rewrite {
	byRole := map[Role]Rewrite{}
	for i, side := range j.Sides {
		byRole[side.Role] = inputs[i]
	}
	rename := func(id expr.ColumnID) expr.ColumnID { return RoleOf(id).Column(byRole[RoleOf(id)].Column(Inner(id))) }
	sides := slices.Clone(j.Sides)
	for i := range sides {
		sides[i].Input, sides[i].On = inputs[i].Op, RenameAll(sides[i].On, rename)
	}
	join := NewJoin(sides, RenameAll(j.Conditions, rename))
	return NewRewrite(j, join.Op, func(id expr.ColumnID) expr.ColumnID { return join.Column(rename(id)) })
}
