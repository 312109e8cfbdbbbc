package warehouse

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"coal.dev/coal/internal/expr"
)

// A version holds from validFrom up to, but not at, validTo, which is NULL while it is current.
var (
	validFrom = column{Name: "valid_from", Type: string(expr.Instant)}
	validTo   = column{Name: "valid_to", Type: string(expr.Instant)}
	period    = []column{validFrom, validTo}
)

// versioning keeps every version of each key. In its SQL, t is a row of the table and s a staged one.
type versioning struct{ *load }

func (v versioning) outcome() string {
	return fmt.Sprintf(`select %[1]s, t.valid_from, t.valid_to from %[2]s t where t.valid_to is not null
		union all select %[1]s, t.valid_from, null from %[2]s t where t.valid_to is null and %[3]s
		union all select %[1]s, t.valid_from, %[4]s from %[2]s t where t.valid_to is null and not %[3]s
		union all %[5]s`,
		of("t", v.result()), v.held(), v.stillStaged(), timestamp(v.instant), v.opened(v.held()))
}

// apply counts the versions that it opens.
func (v versioning) apply(ctx context.Context) (int64, error) {
	if v.instant.After(v.run.At) {
		v.logf("table %q has versions from %s or later, so this run's are dated %s",
			v.Table, v.run.At.UTC().Format(time.RFC3339Nano), v.instant.UTC().Format(time.RFC3339Nano))
	}
	err := v.exec(ctx, fmt.Sprintf("update %s t set valid_to = %s where t.valid_to is null and not %s",
		v.table, timestamp(v.instant), v.stillStaged()))
	if err != nil {
		return 0, err
	}
	return v.insert(ctx, v.opened(v.table))
}

func (v versioning) stillStaged() string {
	return fmt.Sprintf("exists (select from %s s where %s and not %s)", v.fresh(), v.sameKey(), v.differs())
}

// opened is a query for the versions that some rows lack.
func (v versioning) opened(rows string) string {
	return fmt.Sprintf(`select s.*, %s, null::timestamptz from %s s
		where not exists (select from %s t where t.valid_to is null and %s and not %s)`,
		timestamp(v.instant), v.fresh(), rows, v.sameKey(), v.differs())
}

// findInstant dates a run after every version, whatever its clock says: it read its sources after they did.
func (l *load) findInstant(ctx context.Context) error {
	l.instant = l.run.At
	if l.Mode != History || !l.keeps {
		return nil
	}
	if l.found.Mode != History {
		unended, err := first(ctx, l.postgres, pgx.RowTo[bool],
			"select true from "+l.held()+" t where valid_to > $1 limit 1", l.run.At)
		if err != nil {
			return err
		}
		if unended {
			return needsRefresh("the table has versions that end in the future, where coal needs a NULL valid_to")
		}
	}
	var err error
	l.instant, err = first(ctx, l.postgres, pgx.RowTo[time.Time],
		"select greatest($1, max(greatest(valid_from, valid_to)) + '1 microsecond') from "+l.held()+" t", l.run.At)
	return err
}

// filling is a new column's value in the rows that the table holds, or empty for NULL. When a table becomes a
// History, its rows have held since its last load.
func (l *load) filling(c column) string {
	if l.Mode != History || c != validFrom || !l.keeps {
		return ""
	}
	if loaded := l.found.LoadedAt; loaded != nil && loaded.Before(l.run.At) {
		return timestamp(*loaded)
	}
	return timestamp(l.run.At.Add(-time.Microsecond))
}

func timestamp(at time.Time) string {
	return literal(at.UTC().Format(time.RFC3339Nano)) + "::timestamptz"
}
