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

// unseen is a query for the staged rows, less one for each equal that some rows have in the window. Its order makes
// a preview and a publication leave out the same ones.
func (o overlapping) unseen(rows string) string {
	var equal []string
	for _, c := range o.steady(o.wanted) {
		equal = append(equal, position(indexOf(o.wanted, c.Name)))
	}
	return fmt.Sprintf(`select %[1]s from (
			select *, count(*) filter (where not staged) over equals as held,
				count(*) filter (where staged) over (equals order by %[1]s rows unbounded preceding) as n
			from (
				select true, t.* from %[2]s t union all select false, %[3]s from %[4]s t where %[5]s
			) both_sides (staged, %[1]s) window equals as (partition by %[6]s)
		) counted where staged and n > held`,
		positions(len(o.wanted)), o.fresh(), of("t", o.wanted), rows, o.inWindow(), list(equal))
}

// steady returns those of some columns by which a row is recognized.
func (o overlapping) steady(columns []column) []column {
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool {
		return c.Name != o.Overlap.Column && slices.Contains(o.Overlap.Unsteady, c.Name)
	})
}

func (o overlapping) inWindow() string {
	if o.Overlap.After == "" {
		return "true"
	}
	return "t." + quote(o.Overlap.Column) + " > " + literal(o.Overlap.After)
}

// shared returns the steady columns that the table already had.
func (o overlapping) shared() []column { return slices.DeleteFunc(o.steady(o.wanted), o.isNew) }

func (o overlapping) isNew(c column) bool {
	return indexOf(o.existing, c.Name) < 0 || slices.Contains(o.vacant, c.Name)
}

func (o overlapping) gainsColumns() bool {
	return len(o.shared()) > 0 && slices.ContainsFunc(o.wanted, o.isNew)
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
