package planner

import (
	"fmt"
	"slices"
	"strings"
)

// claim is a name that a requirement takes in the warehouse. Only a lookup of surrogate keys can be shared.
type claim struct {
	table  string
	lookup bool
}

func claims(tables, lookups []string) (all []claim) {
	for _, table := range tables {
		all = append(all, claim{table: table})
	}
	for _, lookup := range lookups {
		all = append(all, claim{table: lookup, lookup: true})
	}
	return all
}

// held returns the claims that an entry of the previous design had won. The entry may be nil. A generated one
// gives way to any that a user declares.
func (e *entry) held() []claim {
	if e == nil || !e.Holds || e.Generated {
		return nil
	}
	return claims(e.Tables(), e.Lookups)
}

// owners has, by table, the claim that won it.
type owners map[string]owner

type owner struct {
	requirement string
	lookup      bool
}

// take gives a requirement all that it claims, or nothing.
func (o owners) take(requirement string, wanted []claim) error {
	for i, c := range wanted {
		switch holder, taken := o[c.table]; {
		case !taken || holder.requirement == requirement || holder.lookup && c.lookup:
		case holder.lookup:
			return fmt.Errorf("table %q is a lookup of requirement %q; choose another table", c.table, holder.requirement)
		case c.lookup:
			return fmt.Errorf("lookup %q is a table of requirement %q; choose another name", c.table, holder.requirement)
		case i == 0 && strings.HasPrefix(requirement, generatedPrefix):
			return fmt.Errorf("table %q belongs to requirement %q; set starSchema.prefix", c.table, holder.requirement)
		case i == 0:
			return fmt.Errorf("table %q belongs to requirement %q; set another target.table", c.table, holder.requirement)
		default:
			return fmt.Errorf("table %q belongs to requirement %q; choose another table", c.table, holder.requirement)
		}
	}
	o.grant(requirement, wanted)
	return nil
}

func (o owners) grant(requirement string, won []claim) {
	for _, c := range won {
		o[c.table] = owner{requirement, c.lookup}
	}
}

// assignTables decides who loads each table. The requirement that holds one keeps it, also while an edit to it is
// refused; among the others the first of the entries wins.
func assignTables(entries []*entry, previous map[string]*entry) {
	won := claimTables(entries, previous)
	for _, e := range entries {
		before := previous[e.Name]
		switch _, taken := won[e.wantedTable()]; {
		case e.Accepted:
			e.Table, e.Holds = e.wantedTable(), true
		case before.held() != nil:
			e.Table, e.SideTables, e.Lookups, e.Holds = before.Table, before.SideTables, before.Lookups, true
		case !taken:
			e.Table, e.Holds = e.wantedTable(), false
		default:
			e.Table, e.Holds = "", false
		}
	}
}

// claimTables refuses those who want another's table. One who is refused on its way to a new table stays with its
// old one, so then the claims are made again.
func claimTables(entries []*entry, previous map[string]*entry) owners {
	for {
		won, again := make(owners, len(entries)), false
		wanted := make([][]claim, len(entries))
		for i, e := range entries {
			kept := previous[e.Name].held()
			if e.Accepted {
				wanted[i] = claims(e.wantedTables(), e.Lookups)
				kept = slices.DeleteFunc(kept, func(c claim) bool { return !slices.Contains(wanted[i], c) })
			}
			won.grant(e.Name, kept)
		}
		for i, e := range entries {
			if err := won.take(e.Name, wanted[i]); err != nil {
				e.refuse(err)
				again = again || previous[e.Name].held() != nil
			}
		}
		if !again {
			return won
		}
	}
}
