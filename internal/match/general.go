package match

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// The positions of the two joins in a general one.
const (
	addedJoin = iota
	referentJoin
)

// general is a join that two others are to read, while it is being put together. It is a proposal: the rules decide
// whether they can.
type general struct {
	parts
	// forms has the new join and the referent's, and roles the counterparts here of each one's sides.
	forms [2]form
	roles [2]map[flow.Role]flow.Role
}

// generalOf returns the least general join of an overlap. Its sides have the roles that they have in the referent's.
func (m *Matcher) generalOf(o overlap, added, referent form) general {
	g := general{forms: [2]form{added, referent}, roles: [2]map[flow.Role]flow.Role{{}, {}}}
	required := map[flow.Role]bool{}
	for _, p := range o {
		g.roles[addedJoin][p.added.Role], g.roles[referentJoin][p.referent.Role] = p.referent.Role, p.referent.Role
		required[p.referent.Role] = p.required()
	}
	for _, p := range o {
		side := *p.referent
		switch {
		case p.required() && p.added.Input.ID() != p.referent.Input.ID():
			side.Input = m.commonFilter(p.added.Input, p.referent.Input)
		case p.added.Optional && !p.referent.Optional:
			side.Input, side.Optional, side.On = p.added.Input, true, flow.RenameAll(p.added.On, recast(g.roles[addedJoin]))
		}
		side.Trusted = p.added.Trusted || p.referent.Trusted
		g.sides = append(g.sides, side)
	}
	among := func(i int) (conditions []*expr.Expr) {
		for _, condition := range g.forms[i].conditions {
			if condition.ReadsOnly(func(id expr.ColumnID) bool { return required[g.roles[i][flow.RoleOf(id)]] }) {
				conditions = append(conditions, condition.Rename(recast(g.roles[i])))
			}
		}
		return conditions
	}
	g.conditions = expr.Common(among(referentJoin), among(addedJoin))
	return g
}

func (g general) covers(i int) bool { return len(g.roles[i]) == len(g.forms[i].sides) }

func (g general) equal(other general) bool {
	return slices.EqualFunc(g.roles[:], other.roles[:], maps.Equal)
}

func anySide(flow.Side) bool { return true }

// withLookups adds, as left joins, the sides that only one of the two joins has, that repeat no row of it, and that
// hang on chosen sides alone.
func (g general) withLookups(i int, chosen func(flow.Side) bool) general {
	g.sides, g.roles[i] = slices.Clip(g.sides), maps.Clone(g.roles[i])
	for size := 0; size < len(g.sides); {
		size = len(g.sides)
		for _, side := range g.forms[i].sides {
			if g.roles[i][side.Role] != "" {
				continue
			}
			if lookup, possible := g.lookup(i, side, chosen); possible {
				if i == addedJoin {
					lookup.Role = " " + side.Role // It keeps the new join's roles apart from the referent's.
				}
				g.roles[i][side.Role] = lookup.Role
				lookup.On = flow.RenameAll(lookup.On, recast(g.roles[i]))
				g.sides = append(g.sides, lookup)
			}
		}
	}
	return g
}

func (g general) lookup(i int, side flow.Side, chosen func(flow.Side) bool) (flow.Side, bool) {
	known := func(role flow.Role) bool {
		return g.roles[i][role] != "" &&
			slices.ContainsFunc(g.forms[i].sides, func(other flow.Side) bool { return other.Role == role && chosen(other) })
	}
	source, isSource := flow.Unfiltered(side.Input).(*flow.Source)
	if !isSource || side.Unread || !slices.Contains(g.forms[1-i].connections, source.Table.Connection) {
		return side, false
	}
	if !side.Optional {
		side.Input, side.Optional, side.On = source, true, keyEqualities(g.forms[i].conditions, side.Role, source, known)
	}
	side.Trusted = true
	readsKnown := !slices.ContainsFunc(flow.RolesOf(side.On...), func(role flow.Role) bool {
		return role != side.Role && !known(role)
	})
	return side, readsKnown && len(side.On) > 0 && side.ToOne(side.On, known)
}

// keyEqualities returns, for each column of a source's key, the first condition that equates it with a known side's.
func keyEqualities(
	conditions []*expr.Expr, role flow.Role, source *flow.Source, known func(flow.Role) bool,
) (on []*expr.Expr) {
	for _, key := range source.Keys() {
		for _, column := range key {
			own := role.Column(column)
			i := slices.IndexFunc(conditions, func(condition *expr.Expr) bool {
				a, b, plain := flow.EquatedColumns(condition)
				return plain && (a == own && known(flow.RoleOf(b)) || b == own && known(flow.RoleOf(a)))
			})
			if i < 0 {
				return nil
			}
			on = append(on, conditions[i])
		}
	}
	return on
}

// match makes the join, and has both forms read it. If it is what one of them unfolds to, it is that one as it stands.
func (g general) match() (Match, bool) {
	// Sides over one table are numbered in the order given, which the referent's keep.
	sides := slices.Clone(g.sides)
	slices.SortStableFunc(sides, func(a, b flow.Side) int { return g.position(a.Role) - g.position(b.Role) })
	made := flow.NewJoin(sides, g.conditions)
	shared := flow.AsJoin(made)
	var rewrites [2]flow.Rewrite
	for i, f := range g.forms {
		if f.as.Op.ID() == shared.ID() && i == referentJoin && g.covers(i) {
			rewrites[i] = f.as
			continue
		}
		roles := map[flow.Role]flow.Role{}
		for own, role := range g.roles[i] {
			roles[own] = flow.RoleOf(made.Column(role.Column("")))
		}
		var valid bool
		if rewrites[i], valid = f.read(shared, roles); !valid {
			return Match{}, false
		}
	}
	match := Match{Shared: shared, Pruned: g.forms[addedJoin].pruned || g.forms[referentJoin].pruned}
	for _, i := range []int{referentJoin, addedJoin} {
		if f := g.forms[i]; rewrites[i].Op.ID() == shared.ID() && f.as.Op.ID() == shared.ID() && f.op.ID() != shared.ID() {
			rewrites[i], rewrites[1-i] = flow.Keep(f.op), rewrites[1-i].Substitute(shared, rewrites[i].Inverse(f.op))
			match.Shared = f.op
			break
		}
	}
	match.New, match.Referent = rewrites[addedJoin], rewrites[referentJoin]
	return match, true
}

func (g general) position(role flow.Role) int {
	sides := g.forms[referentJoin].sides
	if i := slices.IndexFunc(sides, func(side flow.Side) bool { return side.Role == role }); i >= 0 {
		return i
	}
	return len(sides)
}
