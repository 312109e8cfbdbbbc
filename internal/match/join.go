package match

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

const (
	// maxOverlaps bounds the overlaps of two joins that are tried. The largest come first.
	maxOverlaps = 4
	// minOverlap is the share of a join's largest input below which sharing its small ones is not worth a state.
	minOverlap = 0.05
)

// form is an operation written as a join, which it may be already.
type form struct {
	op flow.Operation
	// as stands for op. It is the join, perhaps under a filter, or for a lone side that side's input.
	as   flow.Rewrite
	join *flow.Join
	parts
	// connections has those that it reads anyway. No lookup makes it wait for another.
	connections []string
	// pruned is set if that depends on the design.
	pruned bool
}

func formOf(op flow.Operation, as flow.Rewrite) form {
	f := lone(op, as)
	if join, isJoin := flow.Unfiltered(as.Op).(*flow.Join); isJoin {
		f.join, f.parts = join, parts{join.Sides, join.Conditions}
	}
	return f
}

const loneRole flow.Role = " lone"

func lone(op flow.Operation, as flow.Rewrite) form {
	f := form{op: op, as: as, parts: parts{sides: []flow.Side{{Role: loneRole, Input: as.Op}}}}
	flow.Walk([]flow.Operation{as.Op}, func(op flow.Operation) {
		if source, isSource := op.(*flow.Source); isSource && !slices.Contains(f.connections, source.Table.Connection) {
			f.connections = append(f.connections, source.Table.Connection)
		}
	})
	return f
}

// unfolded returns a join as one of all the tables under it that its consumers need.
func (m *Matcher) unfolded(design *flow.Graph, join *flow.Join) form {
	flat, pruned := m.unfold(join), false
	if inner, isJoin := flow.Unfiltered(flat.Op).(*flow.Join); isJoin && inner.ID() != join.ID() &&
		inner.HasLookup() && design.Has(join) {
		wanted := flow.ColumnSet{}.Add(expr.Columns(flow.Filters(flat.Op)...)...)
		wanted.Add(flat.Columns(design.Mentioned(join).Sorted())...)
		if fewer := inner.Only(wanted); fewer.Op != flow.Operation(inner) {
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
			general := m.generalOf(o, table, joined).withLookups(referentJoin, anySide)
			if match, valid := general.match(); valid && general.covers(referentJoin) {
				match.New = aggregate.Over([]flow.Rewrite{match.New})
				return []Match{match}
			}
		}
		return nil
	}
}

// forms returns a match for each promising general join of two: that of the sides that they have in common, alone or
// with lookups. Since sharing a side can cost the early use of its filter, it also tries without the sides that are
// filtered differently.
func (m *Matcher) forms(added, referent form) []Match {
	size := func(side flow.Side) float64 { return m.sizes.Rows(flow.Unfiltered(side.Input)) }
	largest := 0.0
	for _, side := range added.sides {
		largest = max(largest, size(side))
	}
	// A lookup on one of the smaller tables costs little, and may serve many.
	small := func(side flow.Side) bool { return size(side) < largest }
	trifling := func(o overlap) bool {
		return !slices.ContainsFunc(o, func(p pair) bool { return size(*p.added) >= largest*minOverlap })
	}
	var generals []general
	found := slices.DeleteFunc(overlaps(added.parts, referent.parts), trifling)
	for _, o := range found[:min(len(found), maxOverlaps)] {
		common := m.generalOf(o, added, referent)
		asReferent, asAdded := common.withLookups(referentJoin, anySide), common.withLookups(addedJoin, anySide)
		both := asReferent.withLookups(addedJoin, anySide)
		if len(o) > 1 || both.covers(addedJoin) && both.covers(referentJoin) {
			generals = append(generals,
				common, both, asReferent, asReferent.withLookups(addedJoin, small), asAdded.withLookups(referentJoin, small))
		}
		differs := func(p pair) bool { return p.added.Input.ID() != p.referent.Input.ID() }
		for _, part := range slices.DeleteFunc(without(o, differs, added.parts, referent.parts), trifling) {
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

// read rewrites a form to read a general join, in which some of its sides have the given roles.
func (f form) read(shared *flow.Join, roles map[flow.Role]flow.Role) (flow.Rewrite, bool) {
	var own []flow.Role
	for _, side := range f.sides {
		if roles[side.Role] != "" {
			own = append(own, side.Role)
		}
	}
	asShared := func(sides []flow.Side, conditions []*expr.Expr) (flow.Rewrite, bool) {
		sides = slices.Clone(sides)
		for i, side := range sides {
			sides[i].Role, sides[i].On = roles[side.Role], flow.RenameAll(side.On, recast(roles))
		}
		read, valid := rules.Generalize(sides, flow.RenameAll(conditions, recast(roles)), shared)
		if f.join == nil {
			return flow.NewRewrite(f.as.Op, read, roles[loneRole].Column), valid
		}
		return flow.NewRewrite(f.join, read, recast(roles)), valid
	}
	if f.join == nil {
		read, valid := asShared(f.sides, nil)
		return f.as.Then(read), valid
	}
	if len(own) < 2 {
		return flow.Rewrite{}, false
	}
	read, valid := rules.AssociateJoin(f.join, own, asShared)
	if !valid {
		return flow.Rewrite{}, false
	}
	return f.as.Substitute(f.join, read), true
}

// recast renames the columns of a join whose sides take other roles.
func recast(roles map[flow.Role]flow.Role) func(expr.ColumnID) expr.ColumnID {
	return func(id expr.ColumnID) expr.ColumnID {
		if role := roles[flow.RoleOf(id)]; role != flow.RoleOf(id) && role != "" {
			return role.Column(flow.Inner(id))
		}
		return id
	}
}
