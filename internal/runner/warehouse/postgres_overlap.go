package warehouse

import (
	"context"
	"fmt"
	"slices"
)

// overlapping appends the staged rows, less those that the table already holds in the window that was read again.
//
// A row from before a column was added would never equal its new reading, so that reading takes its place.
type overlapping struct{ *load }

func (o overlapping) outcome() string {
	held := o.held()
	if o.gainsColumns() {
		held = o.heldWhere("not " + o.superseded())
	}
	return held + " union all " + o.unseen(held)
}

func (o overlapping) apply(ctx context.Context) (int64, error) {
	var replaced int64
	if o.gainsColumns() {
		err := o.checkUnreferenced(ctx, o.table)
		if err == nil {
			replaced, err = o.write(ctx, "delete from "+o.table+" where "+o.superseded())
		}
		if err != nil {
			return 0, err
		}
	}
	added, err := o.insert(ctx, o.unseen(o.table))
	return added - replaced, err
}

func (o overlapping) unseen(rows string) string {
	return fmt.Sprintf("(%s except all select %s from %s t where %s)", o.fresh(), of("t", o.wanted), rows, o.inWindow())
}

func (o overlapping) inWindow() string {
	if o.Overlap.After == "" {
		return "true"
	}
	return "t." + quote(o.Overlap.Column) + " > " + literal(o.Overlap.After)
}

// shared returns the wanted columns that the table already had.
func (o overlapping) shared() []column {
	return slices.DeleteFunc(slices.Clone(o.wanted), func(c column) bool {
		return indexOf(o.existing, c.Name) < 0 || slices.Contains(o.vacant, c.Name)
	})
}

func (o overlapping) gainsColumns() bool {
	return len(o.shared()) > 0 && len(o.shared()) < len(o.wanted)
}

// superseded is a condition on the table's rows: one holds for each staged row that is equal in the shared columns.
func (o overlapping) superseded() string {
	values := list(mapped(o.shared(), func(c column) string { return "t." + c.quoted() + "::" + c.Type }))
	return fmt.Sprintf(`exists (select from (
			select part, place, count(*) filter (where place is null) over equals as readings,
				count(place) over (equals order by part, place) as n
			from (
				select tableoid, ctid, %[1]s from %[2]s t where %[3]s union all select null, null, %[1]s from %[4]s t
			) both_sides (part, place, %[5]s) window equals as (partition by %[5]s)
		) counted where n <= readings and part = %[2]s.tableoid and place = %[2]s.ctid)`,
		values, o.table, o.inWindow(), o.fresh(), positions(len(o.shared())))
}
