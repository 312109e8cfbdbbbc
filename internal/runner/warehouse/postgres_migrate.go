package warehouse

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
)

// column is a column of a table, with its type as the server prints it.
type column struct{ Name, Type string }

func (c column) quoted() string     { return quote(c.Name) }
func (c column) definition() string { return c.quoted() + " " + c.Type }

func indexOf(columns []column, name string) int {
	return slices.IndexFunc(columns, func(c column) bool { return c.Name == name })
}

func (p *postgres) columnsOf(ctx context.Context, table string) ([]column, error) {
	return query(ctx, p, pgx.RowToStructByPos[column], `select attname::text, format_type(atttypid, atttypmod)
		from pg_attribute where attrelid = $1::text::regclass and attnum > 0 and not attisdropped order by attnum`, table)
}

// migrate empties a table and alters it in place, so that what depends on it survives. The server refuses, and
// names the view, if one reads a column that must go, move or change its type.
func (p *postgres) migrate(ctx context.Context, table string, existing, wanted []column) error {
	change := compareColumns(existing, wanted)
	restore, err := p.dependentsOfMoved(ctx, table, change)
	if err != nil {
		return err
	}
	// After a DELETE, an older snapshot would see the old rows with NULL in the new columns.
	statements := []string{"truncate " + table}
	alter := "alter table " + table
	for _, name := range slices.Concat(change.removed, change.moved) {
		statements = append(statements, alter+" drop column "+quote(name))
	}
	for _, column := range change.retyped {
		statements = append(statements, alter+" alter column "+quote(column.Name)+" type "+column.Type+" using null")
	}
	for _, column := range change.appended {
		statements = append(statements, alter+" add column "+column.definition())
	}
	for _, statement := range append(statements, restore...) {
		if err := p.exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// columnChange turns one list of columns into another. PostgreSQL adds columns only at the end, so a column that
// must follow a new one is moved: dropped, and appended again.
type columnChange struct {
	removed, moved    []string
	retyped, appended []column
}

func compareColumns(existing, wanted []column) columnChange {
	change := columnChange{appended: wanted}
	for _, old := range existing {
		switch indexOf(change.appended, old.Name) {
		case -1:
			change.removed = append(change.removed, old.Name)
		case 0:
			if change.appended[0].Type != old.Type {
				change.retyped = append(change.retyped, change.appended[0])
			}
			change.appended = change.appended[1:]
		default:
			change.moved = append(change.moved, old.Name)
		}
	}
	return change
}

// dependentsOfMoved returns statements that restore what dropping the moved columns takes with it. An index or a
// constraint that also needs a removed column is gone for good.
func (p *postgres) dependentsOfMoved(ctx context.Context, table string, change columnChange) ([]string, error) {
	return query(ctx, p, pgx.RowTo[string], `
		with attribute as (
			select *, attrelid::regclass as relation, attname = any ($2) as moved, attname = any ($3) as removed
			from pg_attribute where attrelid = $1::text::regclass
		), dependent as (
			select classid, objid
			from pg_depend join attribute on (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, attrelid, attnum)
			group by classid, objid having bool_or(moved) and bool_or(removed) is not true
		)
		select replace(pg_get_indexdef(indexrelid), ' ON ONLY ', ' ON ')
		from dependent join pg_index on (classid, objid) = ('pg_class'::regclass, indexrelid)
		union all
		select format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
		from dependent join pg_constraint on (classid, objid) = ('pg_constraint'::regclass, oid) where contype <> 'n'
		union all
		select format('alter table %s alter column %I set not null', relation, attname)
		from attribute where moved and attnotnull
		union all
		select format('comment on column %s.%I is %L', relation, attname, col_description(attrelid, attnum))
		from attribute where moved
		union all
		select format('grant %s (%I) on %s to %s %s', privilege_type, attname, relation,
			case grantee when 0 then 'public' else grantee::regrole::text end,
			case when is_grantable then 'with grant option' end)
		from attribute, aclexplode(attacl) where moved`,
		table, change.moved, change.removed)
}
