package match

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

const (
	// maxOverlaps bounds the overlaps of two joins that are tried. The largest come first.
	maxOverlaps = 8
	// minOverlap is the share of a join's largest input below which sharing its small ones is not worth a state.
	minOverlap = 0.02
)

// form is an operation written as a join, which it may be already.
type form struct {
	op flow.Operation
	// as stands for op. It is the join, perhaps under a filter, or for a lone side that side's input.
	as   flow.Rewrite
	join *flow.Join
	parts
	// pruned is set if that depends on the design.
	pruned bool
}

func formOf(op flow.Operation, as flow.Rewrite) form {
	f := form{op: op, as: as}
	if join, isJoin := flow.Unfiltered(as.Op).(*flow.Join); isJoin {
		f.join, f.parts = join, parts{join.Sides, join.Conditions}
		return f
	}
	return lone(op, as)
}

const loneRole flow.Role = " lone"

func lone(op flow.Operation, as flow.Rewrite) form {
	return form{op: op, as: as, parts: parts{sides: []flow.Side{{Role: loneRole, Input: as.Op}}}}
}

// unfolded returns a join as one of all the tables under it that its consumers need.
func (m *Matcher) unfolded(design *flow.Graph, join *flow.Join) form {
	flat, pruned := m.unfold(join), false
	if inner, isJoin := flow.Unfiltered(flat.Op).(*flow.Join); isJoin && inner.ID() != join.ID() &&
		inner.HasLookup() && design.Has(join) {
		wanted := flow.ColumnSet{}.Add(expr.Columns(flow.Filters(flat.Op)...)...)
		if fewer := inner.Only(wanted.Add(flat.Columns(design.Mentioned(join).Sorted())...)); fewer.Op != flow.Operation(inner) {
			flat, pruned = flat.Substitute(inner, fewer), true
		}
	}
	found := formOf(join, flat)
	found.pruned = pruned
	return found
}

// joins compares two joins as they stand, if they read one join already, and with the joins under them unfolded.
func (m *Matcher) joins(design *flow.Graph, added, referent *flow.Join) []Match {
	first, second := m.unfolded(design, added), m.unfolded(design, referent)
	matches := m.forms(first, second)
	if first.as.Op.ID() != added.ID() || second.as.Op.ID() != referent.ID() {
		if slices.ContainsFunc(added.Inputs(), func(input flow.Operation) bool {
			return flow.Unfiltered(input).Kind() == flow.KindJoin && slices.ContainsFunc(referent.Inputs(), Meets(input))
		}) {
			matches = append(matches, m.forms(formOf(added, flow.Keep(added)), formOf(referent, flow.Keep(referent)))...)
		}
	}
	return matches
}

// Meets returns a test of whether an operation is the same as this one, but for movable filters.
func Meets(op flow.Operation) func(flow.Operation) bool {
	return func(other flow.Operation) bool { return flow.Unfiltered(op).ID() == flow.Unfiltered(other).ID() }
}

// joinUnder lets an aggregate of one table read a join that only looks things up for that table. That saves nothing
// until it is matched with the aggregates of that join. The aggregate is the match's New.
func (m *Matcher) joinUnder(design *flow.Graph) func(*flow.Join, *flow.Aggregate) []Match {
	return func(join *flow.Join, aggregate *flow.Aggregate) []Match {
		if anyVolatile(aggregate.Exprs()) {
			return nil
		}
		table, joined := lone(aggregate.Input, flow.Keep(aggregate.Input)), m.unfolded(design, join)
		for _, o := range overlaps(table.parts, joined.parts) {
			general := m.generalOf(o, table, joined).withLookups(1)
			if match, valid := general.match(); valid && general.covers(1) {
				match.New = aggregate.Over([]flow.Rewrite{match.New})
				return []Match{match}
			}
		}
		return nil
	}
}

// forms returns a match for each promising set of sides that two joins have in common: each largest one, and since
// sharing a side can cost the early use of its filter, also each of those less the sides that are filtered differently.
func (m *Matcher) forms(added, referent form) []Match {
	least := m.largest(added.sides) * minOverlap
	trifling := func(o overlap) bool {
		return !slices.ContainsFunc(o, func(p pair) bool { return m.sizes.Rows(p.added.Input) >= least })
	}
	found := slices.DeleteFunc(overlaps(added.parts, referent.parts), trifling)
	found = found[:min(len(found), maxOverlaps)]
	var generals []general
	for _, o := range found {
		common := m.generalOf(o, added, referent)
		generals = append(generals, common)
		if both := common.withLookups(0).withLookups(1); len(o) > 1 || both.covers(0) && both.covers(1) {
			generals = append(generals, common.withLookups(1), common.withLookups(0), both)
		}
	}
	differs := func(p pair) bool { return p.added.Input.ID() != p.referent.Input.ID() }
	for _, o := range found[:min(len(found), 2)] {
		smaller := without(o, differs, added.parts, referent.parts)
		for _, left := range o {
			if differs(left) && len(o) > 2 {
				isLeft := func(p pair) bool { return p.added.Role == left.added.Role }
				smaller = append(smaller, without(o, isLeft, added.parts, referent.parts)...)
			}
		}
		for _, part := range slices.DeleteFunc(smaller, trifling) {
			generals = append(generals, m.generalOf(part, added, referent))
		}
	}
	var matches []Match
	for i, g := range generals {
		if len(g.sides) < 2 || slices.ContainsFunc(generals[:i], g.equal) {
			continue
		}
		if match, valid := g.match(); valid {
			matches = append(matches, match)
		}
	}
	return matches
}

func (m *Matcher) largest(sides []flow.Side) (rows float64) {
	for _, side := range sides {
		rows = max(rows, m.sizes.Rows(side.Input))
	}
	return rows
}

// read rewrites a form to read a general join, in which some of its sides have the given roles.
func (f form) read(shared *flow.Join, roles map[flow.Role]flow.Role) (flow.Rewrite, bool) {
	var own []flow.Role
	for _, side := range f.sides {
		if roles[side.Role] != "" {
			own = append(own, side.Role)
		}
	}
	if f.join == nil {
		read, valid := generalize(f.parts, shared, roles)
		return f.as.Then(flow.NewRewrite(f.as.Op, read, roles[loneRole].Column)), valid
	}
	if len(own) < 2 {
		return flow.Rewrite{}, false
	}
	outer, inner, valid := rules.AssociateJoin(f.join, own)
	if !valid {
		return flow.Rewrite{}, false
	}
	first, innerRoles := flow.AsJoin(inner), map[flow.Role]flow.Role{}
	for _, role := range own {
		innerRoles[flow.RoleOf(inner.Column(role.Column("")))] = roles[role]
	}
	read, valid := generalize(parts{first.Sides, first.Conditions}, shared, innerRoles)
	if !valid {
		return flow.Rewrite{}, false
	}
	return f.as.Substitute(f.join, outer.Substitute(first, flow.NewRewrite(first, read, recast(innerRoles)))), true
}

func generalize(join parts, shared *flow.Join, roles map[flow.Role]flow.Role) (flow.Operation, bool) {
	sides := slices.Clone(join.sides)
	for i, side := range sides {
		sides[i].Role, sides[i].On = roles[side.Role], flow.RenameAll(side.On, recast(roles))
	}
	return rules.Generalize(sides, flow.RenameAll(join.conditions, recast(roles)), shared)
}

// recast renames the columns of a join whose sides take other roles.
func recast(roles map[flow.Role]flow.Role) func(expr.ColumnID) expr.ColumnID {
	return func(id expr.ColumnID) expr.ColumnID {
		if role := roles[flow.RoleOf(id)]; role != flow.RoleOf(id) {
			return role.Column(flow.Inner(id))
		}
		return id
	}
}
