package planner

import "fmt"

// assignTables decides who loads each table. The requirement that holds one keeps it, also while an edit to it is
// refused; among the others the first by name wins. Entries are in the order of their names.
func assignTables(entries []*entry, previous map[string]*entry) {
	held := func(e *entry) string {
		if before := previous[e.Name]; before != nil && before.Holds {
			return before.Table
		}
		return ""
	}
	owners := claimTables(entries, held)
	for _, e := range entries {
		switch {
		case e.Accepted:
			e.Table, e.Holds = e.wantedTable(), true
		case held(e) != "":
			e.Table, e.Holds = held(e), true
		case owners[e.wantedTable()] == "":
			e.Table, e.Holds = e.wantedTable(), false
		default:
			e.Table, e.Holds = "", false
		}
	}
}

// claimTables refuses those who want another's table. One who is refused on its way to a new table stays with its
// old one, so then the claims are made again.
func claimTables(entries []*entry, held func(*entry) string) map[string]string {
	for {
		owners, again := map[string]string{}, false
		for _, e := range entries {
			if table := held(e); table != "" && (!e.Accepted || table == e.wantedTable()) {
				owners[table] = e.Name
			}
		}
		for _, e := range entries {
			switch table := e.wantedTable(); {
			case !e.Accepted:
			case owners[table] == "" || owners[table] == e.Name:
				owners[table] = e.Name
			default:
				e.refuse(fmt.Errorf("table %q belongs to requirement %q; set another target.table", table, owners[table]))
				again = again || held(e) != ""
			}
		}
		if !again {
			return owners
		}
	}
}
