package warehouse

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

const (
	versionTable = reservedPrefix + "version"
	ownersTable  = reservedPrefix + "owners"
)

// install creates the schema and the record of owners, if they are missing.
func (p *postgres) install(ctx context.Context) error {
	// CREATE ... IF NOT EXISTS needs the right to create, even when there is nothing to do.
	var hasSchema, hasRecord bool
	err := p.conn.QueryRow(ctx, `select exists (select from pg_namespace where nspname = $1),
		exists (select from pg_tables where schemaname = $1 and tablename = $2)`,
		p.schema, versionTable).Scan(&hasSchema, &hasRecord)
	if err != nil {
		return explain(err)
	}
	if !hasSchema {
		if err := p.exec(ctx, "create schema "+quote(p.schema)); err != nil {
			return err
		}
	}
	if !hasRecord {
		return p.createRecord(ctx)
	}
	var version int
	if err := p.conn.QueryRow(ctx, "select version from "+p.qualify(versionTable)).Scan(&version); err != nil {
		return fmt.Errorf("read %s: %w", versionTable, explain(err))
	}
	return checkVersion(versionTable, version)
}

// createRecord identifies a table by both its name and its regclass. So a table that someone else creates under
// the same name has no owner, and yet ownership survives pg_dump, which writes a regclass as a name.
func (p *postgres) createRecord(ctx context.Context) error {
	return p.exec(ctx, fmt.Sprintf(`
		create table %[1]s (version integer primary key);
		insert into %[1]s values (%[2]d);
		create table %[3]s (
			name text primary key, relation regclass not null, owner text not null, requirement text not null)`,
		p.qualify(versionTable), formatVersion, p.qualify(ownersTable)))
}

// relation is what has a target's name in the schema.
type relation struct {
	// Owner is empty if it has none.
	Owner string
	// Plain is false for a view, an index and the like, and for a table whose DELETE would reach others.
	Plain bool
}

func (p *postgres) findRelation(ctx context.Context, name string) (*relation, error) {
	found, err := query(ctx, p, pgx.RowToAddrOfStructByPos[relation], `
		select coalesce(o.owner, ''),
			c.relkind = 'p' or c.relkind = 'r' and not exists (select from pg_inherits where inhparent = c.oid)
		from pg_class c left join `+p.qualify(ownersTable)+` o on o.relation = c.oid and o.name = c.relname
		where c.oid = to_regclass($1)`, p.qualify(name))
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// claim checks that the design may write a target, and reports whether its table exists.
func (p *postgres) claim(ctx context.Context, target Target) (exists bool, err error) {
	if len(target.Table) > maxNameBytes {
		return false, fmt.Errorf("the name of table %q is longer than %d bytes", target.Table, maxNameBytes)
	}
	if strings.HasPrefix(target.Table, reservedPrefix) {
		return false, fmt.Errorf("table %q: names that start with %s are coal's own", target.Table, reservedPrefix)
	}
	found, err := p.findRelation(ctx, target.Table)
	if found == nil {
		return false, err
	}
	if !found.Plain {
		return true, fmt.Errorf("%q exists, and is not a table or is one that others inherit from", target.Table)
	}
	return true, checkOwner(target, found.Owner, p.owner)
}

func (p *postgres) recordOwner(ctx context.Context, holding Holding) error {
	return p.exec(ctx, `insert into `+p.qualify(ownersTable)+` values ($1, $2::text::regclass, $3, $4)
		on conflict (name) do update
		set relation = excluded.relation, owner = excluded.owner, requirement = excluded.requirement`,
		holding.Table, p.qualify(holding.Table), p.owner, holding.Requirement)
}

func (p *postgres) Owned(ctx context.Context) ([]Holding, error) {
	return query(ctx, p, pgx.RowToStructByPos[Holding], `select name, requirement from `+p.qualify(ownersTable)+`
		where owner = $1 and relation = to_regclass(format('%I.%I', $2::text, name)) order by name collate "C"`,
		p.owner, p.schema)
}

func (p *postgres) Drop(ctx context.Context, table string) error {
	return p.exclusively(ctx, func() error {
		found, err := p.findRelation(ctx, table)
		if err != nil {
			return err
		}
		if found == nil || found.Owner != p.owner {
			return notOwnedError(table, p.owner)
		}
		if err := p.exec(ctx, "drop table "+p.qualify(table)); err != nil {
			return err
		}
		return p.exec(ctx, "delete from "+p.qualify(ownersTable)+" where name = $1", table)
	})
}
