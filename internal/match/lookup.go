package match

import (
	"slices"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// fewReaders is the number of consumers up to which it may pay for each to do a lookup by itself.
const fewReaders = 6

// withoutLookups returns ways to take lookups out of a join: those that nobody reads, or else one with all that hang
// on it, which each consumer that reads it then does after its own filter.
func (m *Matcher) withoutLookups(
	design *flow.Graph, join *flow.Join, consumers []flow.Operation,
) (ways [][]flow.Replacement) {
	if !join.HasLookup() {
		return nil
	}
	if fewer := join.Only(design.Mentioned(join)); fewer.Op != flow.Operation(join) {
		return [][]flow.Replacement{{{Old: join, By: fewer}}}
	}
	if len(consumers) < 2 || len(consumers) > fewReaders || slices.ContainsFunc(consumers, flow.Arbitrary) ||
		slices.ContainsFunc(consumers, func(a flow.Operation) bool {
			return slices.ContainsFunc(consumers, func(b flow.Operation) bool { return flow.Feeds(a, b) })
		}) {
		return nil
	}
	// A lookup on a side with fewer rows than the join is cheap where it is.
	isLarge := func(role flow.Role) bool { return m.sizes.Rows(join.Side(role).Input) >= m.sizes.Rows(join) }
	for _, side := range join.Sides {
		if !side.Optional || !side.Trusted || !slices.ContainsFunc(flow.RolesOf(side.On...), isLarge) {
			continue
		}
		if rest := rolesWithout(join, side); len(rest) > 1 {
			outer, valid := rules.AssociateJoin(join, rest, rules.PlainJoin)
			ways = append(ways, each(consumers, func(consumer flow.Operation) (flow.Rewrite, bool) {
				if !valid {
					return outer, false
				}
				return ownCopy(design, consumer, join, outer), true
			}))
		}
	}
	return ways
}

// rolesWithout returns the sides of a join that need neither a given one nor any that needs it.
func rolesWithout(join *flow.Join, left flow.Side) (roles []flow.Role) {
	var needs func(flow.Side) bool
	needs = func(side flow.Side) bool {
		return side.Role == left.Role || slices.ContainsFunc(flow.RolesOf(side.On...), func(role flow.Role) bool {
			return role != side.Role && needs(join.Side(role))
		})
	}
	for _, side := range join.Sides {
		if !needs(side) {
			roles = append(roles, side.Role)
		}
	}
	return roles
}

// ownCopy rewrites a consumer of a join to do for itself what it needs of the outer part of an association.
func ownCopy(design *flow.Graph, consumer flow.Operation, join *flow.Join, outer flow.Rewrite) flow.Rewrite {
	wanted := flow.ColumnSet{}.Add(outer.Columns(design.MentionedBy(consumer, join).Sorted())...)
	own := flow.Keep(consumer).Substitute(join, outer.Then(flow.AsJoin(outer).Only(wanted)))
	// A filter goes below the consumer's own lookups, if it has any.
	if filter, isFilter := own.Op.(*flow.Filter); isFilter && filter.Input.Depth() > join.Depth() {
		if pushed, valid := rules.PushDown(filter); valid {
			return own.Then(pushed)
		}
	}
	return own
}

// ReadAgain lets each join that reads one with lookups take from there the tables that it still joins for itself.
func (m *Matcher) ReadAgain(design *flow.Graph, op flow.Operation) (ways [][]flow.Replacement) {
	join, isJoin := op.(*flow.Join)
	if !isJoin || !join.HasLookup() {
		return nil
	}
	offered := formOf(join, m.unfold(join))
	for _, reader := range design.Readers(join) {
		own, isJoin := reader.(*flow.Join)
		if !isJoin || !slices.ContainsFunc(own.Sides, func(side flow.Side) bool {
			return slices.ContainsFunc(join.Inputs(), Meets(side.Input))
		}) {
			continue
		}
		wanted := m.unfolded(design, own)
		if found := overlaps(wanted.parts, offered.parts); len(found) > 0 {
			match, valid := m.generalOf(found[0], wanted, offered).withLookups(referentJoin, anySide).match()
			if valid && match.Referent.Op.ID() == join.ID() && match.New.Op.ID() != own.ID() {
				ways = append(ways, []flow.Replacement{{Old: own, By: match.New}})
			}
		}
	}
	return ways
}
