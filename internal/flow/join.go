package flow

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"coal.dev/coal/internal/expr"
)

// Role names a side of a join. It has no "/".
type Role string

// Column returns the ID that a column of the side's input has in the join.
func (r Role) Column(id expr.ColumnID) expr.ColumnID { return expr.ColumnID(r) + "/" + id }

// Owns reports whether a column of the join came through this side.
func (r Role) Owns(id expr.ColumnID) bool {
	return len(id) > len(r) && id[len(r)] == '/' && Role(id[:len(r)]) == r
}

// RoleOf returns the side that a column of a join came through.
func RoleOf(id expr.ColumnID) Role {
	if end := strings.IndexByte(string(id), '/'); end >= 0 {
		return Role(id[:end])
	}
	return Role(id)
}

// Inner returns the ID that a column of a join has in the input that it came through.
func Inner(id expr.ColumnID) expr.ColumnID {
	return id[min(len(RoleOf(id))+1, len(id)):]
}

// PathOf returns all the sides that a column came through. The columns of one table have the same.
func PathOf(id expr.ColumnID) string { return string(id[:strings.LastIndexByte(string(id), '/')+1]) }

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
	// Trusted marks a side that a rule has taken to repeat no row, by its source's declared key. A run checks that
	// key. If the side is optional, it is there only for those who read its columns.
	Trusted bool
	// Unread marks an optional side that its requirement reads nothing from. It is never Trusted: it would be dropped,
	// and its key go unchecked.
	Unread bool
}

// Join is n-ary: the inner join of its required sides under Conditions, then left joined to each optional
// side. The order of the work belongs to the physical plan.
type Join struct {
	properties
	Sides []Side
	// Conditions read only required sides, and there are none unless two sides are required.
	Conditions []*expr.Expr

	// The search makes many more joins than anything asks for these.
	deriveSchema, deriveKeys sync.Once
}

// NewJoin returns a Join. The caller's roles need only differ: the join names its sides after their sources,
// in the given order where those are the same, and the result maps the caller's columns to its own.
func NewJoin(sides []Side, conditions []*expr.Expr) Rewrite {
	join := &Join{}
	rewrite := Rewrite{Op: join}
	join.Sides, rewrite.rename = named(sides)
	scope := ScopeOf(join)
	join.Conditions = withImpliedEqualities(scope.bindAll(rewrite.Exprs(conditions)))
	inputs, content := make([]Operation, len(sides)), expr.Keys(join.Conditions)
	for i := range join.Sides {
		side := &join.Sides[i]
		side.On, inputs[i] = scope.bindAll(rewrite.Exprs(side.On)), side.Input
		content = append(append(content, "optional "+strconv.FormatBool(side.Optional)), expr.Keys(side.On)...)
		if side.Trusted {
			content = append(content, "trusted")
		}
		if side.Unread {
			content = append(content, "unread")
		}
	}
	join.properties = identify(KindJoin, inputs, content...)
	return rewrite
}

// named returns the sides in the order and with the roles that a join gives them, and how that renames their
// columns, or nil if it does not.
func named(sides []Side) ([]Side, func(expr.ColumnID) expr.ColumnID) {
	labels, order := make([]string, len(sides)), make([]int, len(sides))
	for i, side := range sides {
		labels[i], order[i] = label(side.Input), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(labels[a], labels[b]) })
	sorted, roles, repeats := make([]Side, len(sides)), map[Role]Role{}, 0
	for i, from := range order {
		sorted[i] = sides[from]
		sorted[i].Role = Role(labels[from])
		if repeats++; i == 0 || labels[order[i-1]] != labels[from] {
			repeats = 1
		} else {
			sorted[i].Role += Role("#" + strconv.Itoa(repeats))
		}
		if sorted[i].Role != sides[from].Role {
			roles[sides[from].Role] = sorted[i].Role
		}
	}
	if len(roles) == 0 {
		return sorted, nil
	}
	return sorted, func(id expr.ColumnID) expr.ColumnID {
		if role, renamed := roles[RoleOf(id)]; renamed {
			return role.Column(Inner(id))
		}
		return id
	}
}

// Column implements Operation.
func (j *Join) Column(id expr.ColumnID) (Column, bool) {
	i := j.SideOf(id)
	if i < 0 {
		return Column{}, false
	}
	column, found := j.Sides[i].Input.Column(Inner(id))
	column.Nullable = column.Nullable || j.Sides[i].Optional
	return column, found
}

// SideOf returns the position of the side that a column came through, or -1.
func (j *Join) SideOf(id expr.ColumnID) int {
	for i := range j.Sides {
		if j.Sides[i].Role.Owns(id) {
			return i
		}
	}
	return -1
}

// Schema implements Operation.
func (j *Join) Schema() Schema {
	j.deriveSchema.Do(func() {
		j.schema = Schema{}
		for _, side := range j.Sides {
			for id, column := range side.Input.Schema() {
				column.Nullable = column.Nullable || side.Optional
				j.schema[side.Role.Column(id)] = column
			}
		}
	})
	return j.schema
}

// AsJoin returns the operation of what NewJoin or a join's Over returned, which is always a join.
func AsJoin(rewrite Rewrite) *Join {
	return rewrite.Op.(*Join)
}

// RoleFor returns the role that a join gives an input, unless another side is over the same sources.
func RoleFor(input Operation) Role { return Role(label(input)) }

// label names an input after its sources, which no rewrite of it changes.
func label(op Operation) string {
	if len(op.Sources()) == 0 {
		return "(values)"
	}
	if len(op.Sources()) == 1 {
		return url.QueryEscape(op.Sources()[0])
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
	var columns Rewrite
	if slices.ContainsFunc(inputs, func(input Rewrite) bool { return input.rename != nil }) {
		columns = NewRewrite(j, nil, func(id expr.ColumnID) expr.ColumnID {
			return RoleOf(id).Column(inputs[j.SideOf(id)].Column(Inner(id)))
		})
	}
	sides := slices.Clone(j.Sides)
	for i := range sides {
		sides[i].Input, sides[i].On = inputs[i].Op, columns.Exprs(sides[i].On)
	}
	return columns.Then(NewJoin(sides, columns.Exprs(j.Conditions)))
}

func (s Side) isLookup() bool { return s.Optional && s.Trusted }

// HasLookup reports whether the join has a side that is both optional and trusted.
func (j *Join) HasLookup() bool { return slices.ContainsFunc(j.Sides, Side.isLookup) }

// Only returns the join without the lookups that give no wanted column.
func (j *Join) Only(wanted ColumnSet) Rewrite {
	if !j.HasLookup() {
		return Keep(j)
	}
	needed := map[Role]bool{}
	var need func(Role)
	need = func(role Role) {
		if !needed[role] {
			needed[role] = true
			for _, read := range RolesOf(j.Side(role).On...) {
				need(read)
			}
		}
	}
	for id := range wanted {
		need(RoleOf(id))
	}
	for _, side := range j.Sides {
		if !side.isLookup() {
			need(side.Role)
		}
	}
	kept := slices.DeleteFunc(slices.Clone(j.Sides), func(side Side) bool { return !needed[side.Role] })
	if len(kept) == len(j.Sides) {
		return Keep(j)
	}
	return Joined(kept, j.Conditions).except(func(id expr.ColumnID) bool { return !needed[RoleOf(id)] })
}

// Joined is NewJoin, but gives a lone side as it is.
func Joined(sides []Side, conditions []*expr.Expr) Rewrite {
	if len(sides) == 1 {
		return Rewrite{Op: sides[0].Input, rename: Inner}
	}
	return NewJoin(sides, conditions)
}
