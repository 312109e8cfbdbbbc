package kettle_test

import (
	"net/url"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/physical"
)

func TestReadsImportTheSnapshot(t *testing.T) {
	b := onKettle(t)
	b.table("t", "select 1 as i").PrimaryKey = []string{"i"}
	holder := b.connect()
	_, err := holder.Exec(t.Context(), "begin isolation level repeatable read")
	b.Expect(err).NotTo(HaveOccurred())
	b.Expect(holder.QueryRow(t.Context(), "select pg_export_snapshot()").Scan(&b.endpoint.Snapshot)).To(Succeed())
	b.sql("insert into t values (2), (null)")

	b.reports["then"] = "select i from t"
	b.load(b.staged())
	b.expectTable("then", "select 1")
}

func TestDeclarationsThatFit(t *testing.T) {
	b := onKettle(t)
	b.sql(`create type size as enum ('small', 'large'); create domain shirt as size; create domain price as numeric(8,2);
		create table t (size shirt, price price, whole numeric, wide bigint, code text, unread json);
		insert into t values ('small', 1.5, 2.00, 3, 'ab ', '{}'), ('large', null, null, null, null, null)`)
	b.source("t", "size: text", "price: numeric(8,2)", "whole: integer",
		"wide: numeric(4,1)", "code: char(2)", "unread: date")
	b.reports["all"] = "select size, price, whole, wide, code from t where size <> 'medium'"
	b.load(b.staged())
	b.expectTable("all", "values ('small', 1.50, 2, 3.0, 'ab'), ('large', null, null, null, null)")

	b.expectReadFailure("select max(size) as top from t",
		`column "size" of t is an enum, which is read as text and may not be ordered`)
}

func TestDeclarationsThatDoNotFit(t *testing.T) {
	b := onKettle(t)
	b.sql(`create table t as select 2.5 as i, 1.005 as n, 'abcd' as s, now() as d, null::integer as known;
		create table keyed as select * from (values (1, 'x'), (1, 'y')) v (id, name);
		create unique index on keyed (id, name); create unique index on keyed (id) where name = 'x'`)
	b.source("t", "i: integer", "n: numeric(5,2)", "s: varchar(3)", "d: date", "known: integer!", "gone: text")
	b.source("keyed", "id: integer!", "name: text").PrimaryKey = []string{"id"}
	for query, message := range map[string]string{
		"select i from t":     `column "i" of t is declared integer, but holds "2.5"`,
		"select n from t":     `column "n" of t is declared numeric(5,2), but holds "1.005"`,
		"select s from t":     `column "s" of t is declared character varying(3), but holds "abcd"`,
		"select d from t":     `column "d" of t is declared date, but is timestamp with time zone`,
		"select known from t": `column "known" of t is declared notNull, but holds NULL`,
		"select gone from t":  `table t has no column "gone"`,

		"select id, name, count(*) as n from keyed group by id": "the primary key of keyed is repeated: (id)=(1)",
	} {
		b.expectReadFailure(query, message)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const odd = `${coal.now} %%a%% $[41] '";?{d} é\`
	b := onKettle(t)
	const quoted = `"${coal.now} %%a%% $[41] '"";?{d} é\"`
	b.sql("create table %s as select 'x' as %[1]s", quoted)
	b.source("t", odd+": text!").Table = odd
	b.reports[`${a} %%a%% $[41] '";? é\`] = "select " + quoted + " from t where " +
		quoted + " <> '${coal.now}</condition>\x01'"

	const password = "é${coal.now}$[41]%%a%% \\"
	b.sql(`create role %s login superuser password '%s'`, quoted, password)
	b.sql(`do $$ begin execute format('copy (values (''host all postgres all trust''),
		(''host all all all scram-sha-256''), (''local all all trust'')) to %%L',
		current_setting('hba_file')); end $$; select pg_reload_conf()`)
	uri, err := url.Parse(b.endpoint.URI)
	b.Expect(err).NotTo(HaveOccurred())
	uri.User = url.UserPassword(odd, password)
	b.endpoint.URI = uri.String()
	b.load(b.staged())
	b.expectTable(`${a} %%a%% $[41] '";? é\`, "select 'x'")

	uri.User = url.UserPassword(odd, "wrong")
	b.endpoint.URI = uri.String()
	_, message := b.failure("select " + quoted + " from t")
	b.Expect(message).To(HavePrefix("password authentication failed"))
}

func TestURIOptionsReachTheServer(t *testing.T) {
	b := onKettle(t)
	b.sql("create view t as select current_setting('application_name') || ' ' || current_setting('lock_timeout') as said")
	b.source("t", "said: text")
	b.reports["heard"] = "select said from t"
	plain, _ := url.Parse(b.endpoint.URI)
	plain.RawQuery = "sslmode=disable&application_name=night%20run&lock_timeout=7s"
	b.endpoint.URI = plain.String()
	b.load(b.staged())
	b.expectTable("heard", "select 'night run 7s'")

	plain.RawQuery = "sslmode=require"
	b.endpoint.URI = plain.String()
	b.expectReadFailure("select said from t", "The server does not support SSL.")
}

func TestWarehouseErrorFailsTheLoad(t *testing.T) {
	b := onKettle(t)
	b.table("t", "select generate_series(1, 10) as i")
	b.reports["result"] = "select i from t"
	a := b.staged()
	b.sql("alter table marts.result add constraint small check (c1 < 10)")
	result := b.execute(a)
	b.Expect(result.Rows).To(BeEmpty())
	b.Expect(result.Failures).To(HaveLen(1))
	b.Expect(result.Failures[0].Message).To(Equal(`new row for relation "result" violates check constraint "small"`))
	last := a.Work.Plan.Steps[len(a.Work.Plan.Steps)-1]
	b.Expect(last.Action).To(BeAssignableToTypeOf(&physical.Load{}))
	b.Expect(result.Failures[0].Step).To(Equal(last.Name))
}
