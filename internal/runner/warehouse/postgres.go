package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// reservedPrefix starts the names of coal's own tables.
	reservedPrefix = "_coal_"
	// maxNameBytes is where PostgreSQL silently cuts a name.
	maxNameBytes = 63
	// dropBatch keeps the locks that one DROP takes far below the server's limit.
	dropBatch = 50

	lockNotAvailable = "55P03"
)

// postgres is a schema. Its one connection holds the design's lock and publishes, so to lose one is to lose both.
type postgres struct {
	conn   *pgx.Conn
	schema string
	owner  string
	log    io.Writer
	// staging has the staging table of each target.
	staging map[string]string
}

// OpenPostgres waits for the design's other runs, then makes a schema ready. The caller closes the connection,
// after the warehouse.
func OpenPostgres(ctx context.Context, conn *pgx.Conn, schema, owner string, log io.Writer) (Warehouse, error) {
	if len(schema) > maxNameBytes {
		return nil, fmt.Errorf("the name of schema %q is longer than %d bytes", schema, maxNameBytes)
	}
	p := &postgres{conn: conn, schema: schema, owner: owner, log: log, staging: map[string]string{}}
	// With row_security off, a policy that would hide old rows from DELETE is an error.
	err := p.exec(ctx, `set row_security = off;
		select set_config('lock_timeout', '10s', false) where current_setting('lock_timeout') = '0'`)
	if err != nil {
		return nil, err
	}
	if err := p.awaitLock(ctx, "pg_try_advisory_lock", p.runLock(), otherRun(owner)); err != nil {
		return nil, err
	}
	if err := p.exclusively(ctx, func() error { return p.install(ctx) }); err != nil {
		return nil, fmt.Errorf("prepare schema %q: %w", schema, err)
	}
	if err := p.dropStaging(ctx); err != nil {
		_, _ = fmt.Fprintf(log, "cannot yet drop the staging tables of an earlier run: %v\n", err)
	}
	return p, nil
}

func (p *postgres) Stage(ctx context.Context, target Target) (string, error) {
	if _, err := p.claim(ctx, target); err != nil {
		return "", err
	}
	if earlier, ok := p.staging[target.Table]; ok {
		_ = p.exec(ctx, "drop table "+p.qualify(earlier)) // Close tries again, and reports.
		delete(p.staging, target.Table)
	}
	columns := make([]string, len(target.Columns))
	for i, column := range target.Columns {
		columns[i] = fmt.Sprintf("c%d %s", i+1, column.Type)
	}
	name := p.stagingPrefix() + stagingName()
	if err := p.exec(ctx, "create unlogged table "+p.qualify(name)+" ("+strings.Join(columns, ", ")+")"); err != nil {
		return "", fmt.Errorf("create a staging table: %w", err)
	}
	p.staging[target.Table] = name
	return name, nil
}

func (p *postgres) Close(ctx context.Context) error {
	if p.conn.IsClosed() {
		return errors.New("the connection was lost: the next run drops the staging tables")
	}
	return errors.Join(p.dropStaging(ctx), p.exec(ctx, "select pg_advisory_unlock(hashtextextended($1, 0))", p.runLock()))
}

func (p *postgres) stagingPrefix() string { return reservedPrefix + "stage_" + ownerKey(p.owner) + "_" }

// dropStaging drops all of the design's staging tables, including those that a killed run left.
func (p *postgres) dropStaging(ctx context.Context) error {
	tables, err := query(ctx, p, pgx.RowTo[string], `select oid::regclass::text from pg_class
		where relnamespace = $1::text::regnamespace and relkind = 'r' and starts_with(relname, $2)`,
		quote(p.schema), p.stagingPrefix())
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(tables, dropBatch) {
		if err := p.exec(ctx, "drop table "+strings.Join(batch, ", ")); err != nil {
			return err
		}
	}
	return nil
}

// Releases of coal exclude each other only while the keys of their locks stay the same.
func (p *postgres) schemaLock() string { return "coal " + quote(p.schema) }
func (p *postgres) runLock() string    { return p.schemaLock() + " " + p.owner }

func (p *postgres) awaitLock(ctx context.Context, function, key, holder string) error {
	return awaitLock(ctx, p.log, holder, func() (locked bool, err error) {
		err = p.conn.QueryRow(ctx, "select "+function+"(hashtextextended($1, 0))", key).Scan(&locked)
		return locked, err
	})
}

// exclusively does work in a transaction, while no other design changes the schema.
func (p *postgres) exclusively(ctx context.Context, work func() error) error {
	// A deferred constraint would fail at the commit, and take every table with it.
	const begin = "begin isolation level read committed; set constraints all immediate"
	return p.bracket(ctx, begin, "commit", "rollback", func() error {
		if err := p.awaitLock(ctx, "pg_try_advisory_xact_lock", p.schemaLock(), otherPublisher); err != nil {
			return err
		}
		return work()
	})
}

// inSavepoint does work whose failure leaves the rest of the transaction standing.
func (p *postgres) inSavepoint(ctx context.Context, work func() error) error {
	return p.bracket(ctx, "savepoint one_table", "release one_table", "rollback to one_table; release one_table", work)
}

// bracket never cancels its last statement: an interrupted commit would have no known outcome.
func (p *postgres) bracket(ctx context.Context, begin, keep, undo string, work func() error) error {
	if err := p.exec(ctx, begin); err != nil {
		return err
	}
	if err := work(); err != nil {
		_ = p.exec(context.WithoutCancel(ctx), undo) // It fails only with the connection, which undoes everything.
		return err
	}
	return p.exec(context.WithoutCancel(ctx), keep)
}

func (p *postgres) exec(ctx context.Context, sql string, arguments ...any) error {
	_, err := p.conn.Exec(ctx, sql, arguments...)
	return explain(err)
}

func query[Row any](
	ctx context.Context, p *postgres, scan pgx.RowToFunc[Row], sql string, arguments ...any,
) ([]Row, error) {
	rows, err := p.conn.Query(ctx, sql, arguments...)
	if err != nil {
		return nil, explain(err)
	}
	found, err := pgx.CollectRows(rows, scan)
	return found, explain(err)
}

// explain adds the server's detail to its error: that is where it names the view, or shows the value.
func explain(err error) error {
	server, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok:
		return err
	case server.Code == lockNotAvailable:
		return errors.New("another session holds a lock on the table: " + server.Message)
	case server.Detail != "":
		return errors.New(server.Message + ": " + strings.ReplaceAll(server.Detail, "\n", "; "))
	}
	return errors.New(server.Message)
}

func quote(name string) string { return pgx.Identifier{name}.Sanitize() }

func (p *postgres) qualify(table string) string { return pgx.Identifier{p.schema, table}.Sanitize() }
