package pgtest_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"coal.dev/coal/test/pgtest"
)

func TestServesNewDatabasesUntilStopped(t *testing.T) {
	ctx := t.Context()
	server, err := pgtest.Start(ctx)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	uri, err := server.NewDatabase(ctx)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := pgx.Connect(ctx, uri)
	if err != nil {
		t.Fatal(err)
	}
	var got string
	err = conn.QueryRow(ctx, `select concat_ws(' ', datcollate, pg_encoding_to_char(encoding), current_setting('timezone'))
		from pg_database where datname = current_database()`).Scan(&got)
	if want := "C.UTF-8 UTF8 UTC"; err != nil || got != want {
		t.Errorf("settings = %q, %v; want %q", got, err, want)
	}

	server.Stop()
	if err := conn.Ping(ctx); err == nil {
		t.Error("the server still answers after Stop")
	}
}

func TestMissingProgramsAreAnError(t *testing.T) {
	t.Setenv("COAL_POSTGRES_BIN", "/no/such/folder")
	if _, err := pgtest.Start(t.Context()); err == nil || !strings.Contains(err.Error(), "/no/such/folder") {
		t.Errorf("Start = %v, want an error that names the folder", err)
	}
}
