package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/jackc/pgx/v5"

	"coal.dev/coal/internal/expr"
)

// markType is how to find a watermark in a column of one type.
type markType struct {
	// finite is a condition on a value, v. After one that is not finite, nothing would ever be newer.
	finite string
	// lookback is the type of back, and start gives the watermark's text from the greatest value, top, and back.
	lookback, start string
}

var markTypes = map[expr.Kind]markType{
	expr.SmallInt:  integerMark(math.MinInt16),
	expr.Integer:   integerMark(math.MinInt32),
	expr.BigInt:    integerMark(math.MinInt64),
	expr.Numeric:   {"v - v = 0", "numeric", "(top - back)::text"},
	expr.Date:      {"isfinite(v)", "interval", "(top - back)::date::text"},
	expr.Timestamp: {"isfinite(v)", "interval", "(top - back)::text"},
	expr.Instant:   {"isfinite(v)", "interval", "((top at time zone 'UTC') - back)::text || '+00'"},
}

func integerMark(least int64) markType {
	return markType{"true", "numeric", fmt.Sprintf("greatest(floor(top - back), %d)::text", least)}
}

func (p *postgres) Watermark(ctx context.Context, run Run, target Target, column, lookback string) (string, error) {
	table, err := p.findTable(ctx, target.Table)
	if table == nil || table.admit(target, p.owner) != nil {
		return "", err
	}
	if standing, err := p.standingOf(ctx, run, target, table); err != nil || !standing.keeps {
		return "", err
	}
	kind, err := first(ctx, p, pgx.RowTo[expr.Kind], `select atttypid::regtype::text from pg_attribute
		where attrelid = $1::text::regclass and attname = $2 and attnum > 0`, p.qualify(target.Table), column)
	// Publish decides whether a column of any other type can become the result's.
	typ, known := markTypes[kind]
	if !known {
		return "", err
	}
	lookback = cmp.Or(lookback, "0")
	negative, err := first(ctx, p, pgx.RowTo[bool], "select $1::text::"+typ.lookback+" < '0'", lookback)
	if negative {
		err = errors.New("it is negative")
	}
	if err != nil {
		return "", fmt.Errorf("the lookback %q: %w", lookback, err)
	}
	return first(ctx, p, pgx.RowTo[string], fmt.Sprintf(`select %s from (
			select max(v) as top, $1::text::%s as back from (select %s as v from %s) t where %s
		) ends where top is not null`,
		typ.start, typ.lookback, quote(column), p.qualify(target.Table), typ.finite), lookback)
}
