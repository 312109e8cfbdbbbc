package warehouse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Publish deletes and inserts, in one transaction. TRUNCATE or a swap by rename would block readers, and show an
// empty table to those with an older snapshot.
func (p *postgres) Publish(ctx context.Context, staged []Staged) (map[string]error, error) {
	failed := map[string]error{}
	err := p.exclusively(ctx, func() error {
		for _, table := range staged {
			err := checkReads(table, failed)
			if err == nil {
				err = p.inSavepoint(ctx, func() error { return p.replace(ctx, table) })
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if p.conn.IsClosed() {
				return fmt.Errorf("the connection was lost: %w", err)
			}
			if err != nil {
				failed[table.Table] = err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, table := range staged {
		if failed[table.Table] == nil {
			p.vacuum(ctx, table.Table)
		}
	}
	return failed, nil
}

func (p *postgres) replace(ctx context.Context, staged Staged) error {
	exists, err := p.claim(ctx, staged.Target)
	if err != nil {
		return err
	}
	table, staging := p.qualify(staged.Table), p.qualify(p.staging[staged.Table])
	wanted, err := p.columnsOf(ctx, staging)
	if err != nil {
		return err
	}
	for i := range wanted {
		wanted[i].Name = staged.Columns[i].Name
	}
	if exists {
		err = p.empty(ctx, table, wanted)
	} else {
		err = p.create(ctx, table, wanted)
	}
	if err != nil {
		return err
	}
	inserted, err := p.conn.Exec(ctx, "insert into "+table+" select * from "+staging)
	if err != nil {
		return explain(err)
	}
	if err := checkRowCount(staged, inserted.RowsAffected()); err != nil {
		return err
	}
	return p.recordOwner(ctx, staged.Holding)
}

func (p *postgres) create(ctx context.Context, table string, columns []column) error {
	definitions := make([]string, len(columns))
	for i, column := range columns {
		definitions[i] = column.definition()
	}
	return p.exec(ctx, "create table "+table+" ("+strings.Join(definitions, ", ")+")")
}

// empty leaves an existing table with the wanted columns and no rows.
func (p *postgres) empty(ctx context.Context, table string, wanted []column) error {
	// This lock lets readers in, and keeps new foreign keys and columns out.
	if err := p.exec(ctx, "lock table "+table+" in row exclusive mode"); err != nil {
		return err
	}
	if err := p.checkUnreferenced(ctx, table); err != nil {
		return err
	}
	existing, err := p.columnsOf(ctx, table)
	if err != nil {
		return err
	}
	if slices.Equal(existing, wanted) {
		return p.exec(ctx, "delete from "+table)
	}
	if err := p.migrate(ctx, table, existing, wanted); err != nil {
		return fmt.Errorf("change the columns: %w", err)
	}
	return nil
}

// checkUnreferenced keeps a DELETE from cascading into someone else's table.
func (p *postgres) checkUnreferenced(ctx context.Context, table string) error {
	keys, err := query(ctx, p, pgx.RowTo[string], `select format('%I of %s', conname, conrelid::regclass)
		from pg_constraint
		where contype = 'f' and conrelid <> confrelid
			and (confrelid = $1::text::regclass or confrelid in (select relid from pg_partition_tree($1::text::regclass)))
		order by 1`, table)
	if err != nil || len(keys) == 0 {
		return err
	}
	return fmt.Errorf("the foreign key %s references the table, so its rows cannot be replaced", strings.Join(keys, ", "))
}

// vacuum frees the old rows. It does not truncate the file, which would lock readers out.
func (p *postgres) vacuum(ctx context.Context, table string) {
	err := p.exec(ctx, "vacuum (analyze, skip_locked, truncate false) "+p.qualify(table))
	if err != nil && ctx.Err() == nil {
		_, _ = fmt.Fprintf(p.log, "cannot vacuum table %q: %v\n", table, err)
	}
}
