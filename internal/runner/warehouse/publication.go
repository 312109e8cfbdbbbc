package warehouse

import (
	"fmt"
	"slices"
)

// Publication has each table that was to be published in one of its maps.
type Publication struct {
	// Rows counts the rows that the run added or changed, also if an earlier try of it did so.
	Rows map[string]int64
	// Failed has the cause for each table that was left as it was.
	Failed map[string]error
}

func newPublication() Publication {
	return Publication{Rows: map[string]int64{}, Failed: map[string]error{}}
}

// each takes a step for one requirement's tables, unless they have failed. If it fails for one, all do.
func (p Publication) each(tables []Staged, step func(Staged) error) error {
	for _, table := range tables {
		err := p.obstacle(table)
		if err == nil {
			err = step(table)
		}
		if err != nil {
			p.fail(tables, table.Table, err)
			return err
		}
	}
	return nil
}

// obstacle also keeps a table from being published with rows that come from one that was not.
func (p Publication) obstacle(staged Staged) error {
	for _, table := range staged.Reads {
		if p.Failed[table] != nil {
			return fmt.Errorf("it reads table %q, which was not published", table)
		}
	}
	return p.Failed[staged.Table]
}

func (p Publication) fail(tables []Staged, culprit string, cause error) {
	for _, table := range tables {
		delete(p.Rows, table.Table)
		switch {
		case p.Failed[table.Table] != nil:
		case table.Table == culprit:
			p.Failed[table.Table] = cause
		default:
			p.Failed[table.Table] = fmt.Errorf("it goes with table %q: %w", culprit, cause)
		}
	}
}

func byRequirement(staged []Staged) (groups [][]Staged) {
	for len(staged) > 0 {
		end := slices.IndexFunc(staged, func(table Staged) bool { return table.Requirement != staged[0].Requirement })
		if end < 0 {
			end = len(staged)
		}
		groups, staged = append(groups, staged[:end]), staged[end:]
	}
	return groups
}
