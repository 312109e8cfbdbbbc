package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

func needsRefresh(format string, arguments ...any) error {
	return fmt.Errorf(format+"; to discard the table's rows and load it from the start, "+
		"give target.fullRefresh a new value", arguments...)
}

func (l *load) hasRow(ctx context.Context, condition string) (bool, error) {
	return first(ctx, l.postgres, pgx.RowTo[bool], "select true from "+l.table+" where "+condition+" limit 1")
}

// checkMode keeps a forgotten line in a manifest from costing rows that no run could make again.
func (l *load) checkMode(ctx context.Context) error {
	if l.found == nil || l.refreshes || !l.found.Mode.Accumulates() {
		return nil
	}
	if l.Mode.Accumulates() && (l.found.Mode != History || l.Mode == History) {
		return nil
	}
	filled, err := l.hasRow(ctx, "true")
	if filled {
		return needsRefresh("the mode %s would lose what the mode %s has gathered", cmp.Or(l.Mode, Replace), l.found.Mode)
	}
	return err
}

// checkColumns judges by the values, so a change is refused only if it would lose one.
func (l *load) checkColumns(ctx context.Context) error {
	for _, old := range l.existing {
		if !l.keeps || slices.Contains(l.wanted, old) {
			continue
		}
		filled, err := l.hasRow(ctx, old.quoted()+" is not null")
		switch at := indexOf(l.wanted, old.Name); {
		case err != nil:
		case !filled:
			l.vacant = append(l.vacant, old.Name)
		case at < 0:
			err = needsRefresh("the table's column %q has values, and the result has no such column", old.Name)
		default:
			err = l.checkConversion(ctx, old, l.wanted[at].Type)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *load) checkConversion(ctx context.Context, old column, typ string) error {
	const change = "column %q cannot change from %s to %s"
	// Such a conversion would take the session's time zone, which need not be the design's.
	if strings.HasSuffix(old.Type, " with time zone") != strings.HasSuffix(typ, " with time zone") {
		return needsRefresh(change, old.Name, old.Type, typ)
	}
	var lost string
	err := l.conn.QueryRow(ctx, fmt.Sprintf(
		"select %[1]s::text from %[2]s where %[1]s::%[3]s <> %[1]s or %[1]s::%[3]s::%[4]s <> %[1]s limit 1",
		old.quoted(), l.table, typ, old.Type), pgx.QueryExecModeDescribeExec).Scan(&lost)
	switch {
	case err == nil:
		return needsRefresh(change+", which would alter the value %q", old.Name, old.Type, typ, lost)
	case errors.Is(err, pgx.ErrNoRows):
		return nil
	case isMisfit(err):
		return needsRefresh(change, old.Name, old.Type, typ)
	}
	return explain(err)
}

// isMisfit reports whether the server could not convert or compare a value.
func isMisfit(err error) bool {
	const dataException, noOperator, noCast = "22", "42883", "42846"
	server, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (strings.HasPrefix(server.Code, dataException) || server.Code == noOperator || server.Code == noCast)
}

// checkHeldKeys looks at rows that were not loaded under the target's mode and keys.
func (l *load) checkHeldKeys(ctx context.Context) error {
	if !l.keeps || l.found.Mode == l.Mode && slices.Equal(l.found.Keys, l.Keys) {
		return nil
	}
	rows := l.held() + " t"
	if l.Mode == History {
		rows += " where valid_to is null"
	}
	fault, err := l.faultInKeys(ctx, rows)
	if fault != "" {
		return needsRefresh("among the rows that the table holds, %s", fault)
	}
	return err
}

// reshape gives a table the wanted columns, and keeps its rows. New columns go at the end: to move one would
// rewrite the table, and break the views that read it.
func (l *load) reshape(ctx context.Context) error {
	var changes []string
	for _, c := range l.wanted {
		switch {
		case slices.Contains(l.existing, c):
		case slices.Contains(l.vacant, c.Name):
			changes = append(changes, "alter "+c.quoted()+" type "+c.Type+" using null")
		case indexOf(l.existing, c.Name) >= 0:
			changes = append(changes, "alter "+c.quoted()+" type "+c.Type+" using "+c.quoted()+"::"+c.Type)
		case l.filling(c) != "":
			changes = append(changes, "add "+c.definition()+" default "+l.filling(c), "alter "+c.quoted()+" drop default")
		default:
			changes = append(changes, "add "+c.definition())
		}
	}
	for _, old := range l.existing {
		if indexOf(l.wanted, old.Name) < 0 {
			changes = append(changes, "drop "+old.quoted())
		}
	}
	for _, change := range changes {
		if err := l.exec(ctx, "alter table "+l.table+" "+change); err != nil {
			return fmt.Errorf("change the columns: %w", err)
		}
	}
	return nil
}

// inOrderOf sorts the wanted columns as reshape would leave them.
func inOrderOf(existing, wanted []column) []column {
	place := func(c column) int { return indexOf(slices.Concat(existing, wanted), c.Name) }
	return slices.SortedFunc(slices.Values(wanted), func(a, b column) int { return place(a) - place(b) })
}
