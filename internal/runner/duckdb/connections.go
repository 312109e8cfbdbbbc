package duckdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const connectTimeout = 15 * time.Second

// textSettings make PostgreSQL write values in full and in ISO 8601, whatever its users' defaults are.
const textSettings = `SET client_encoding = 'UTF8'; SET DateStyle = 'ISO, YMD'; SET TimeZone = 'UTC';
	SET extra_float_digits = 3`

// connections has an attempt's open connections to PostgreSQL, by URI.
type connections map[string]*pgconn.PgConn

// to returns a connection that is in no transaction.
func (c connections) to(ctx context.Context, uri string) (*pgconn.PgConn, error) {
	if conn := c[uri]; conn != nil {
		if conn.Ping(ctx) == nil && conn.TxStatus() == 'I' {
			return conn, nil
		}
		_ = conn.Close(ctx) // It is of no more use either way.
		delete(c, uri)
	}
	conn, err := connect(ctx, uri)
	if err != nil {
		return nil, fmt.Errorf("connecting to PostgreSQL: %w", err)
	}
	c[uri] = conn
	return conn, conn.Exec(ctx, textSettings).Close()
}

func connect(ctx context.Context, uri string) (*pgconn.PgConn, error) {
	config, err := pgconn.ParseConfig(uri)
	if err != nil {
		return nil, errors.New("the URI is not valid") // The parser's error may quote the password.
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "coal")
	conn, err := pgconn.ConnectConfig(ctx, config)
	if failure, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return nil, failure.Unwrap() // The wrapper repeats parts of the URI.
	}
	return conn, err
}

func (c connections) close(ctx context.Context) {
	for _, conn := range c {
		_ = conn.Close(ctx) // All that matters is committed.
	}
}

// postgresLiteral quotes text whatever standard_conforming_strings says.
func postgresLiteral(text string) string {
	return "E'" + strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(text) + "'"
}
