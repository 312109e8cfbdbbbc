package conformance_test

import (
	"fmt"
	"slices"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/shop"
)

func TestEachVerbMeansWhatItsSQLDoes(t *testing.T) {
	db := newShop(t)
	cases := readCases(t, "flows")
	sound := slices.DeleteFunc(slices.Clone(cases), func(c testCase) bool { return c.Fails != nil })
	failing := slices.DeleteFunc(cases, func(c testCase) bool { return c.Fails == nil })
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		db.check(t, shop.Design(engine), sound)
		db.check(t, shop.Design(engine), failing)
	})
}

// Past some size a flow is no longer written out, and must give the same rows.
func TestAFlowThatDoublesWithEachStepKeepsItsRows(t *testing.T) {
	db := newShop(t)
	steps := []v1alpha1.Step{{Name: "s0", Source: "country"}}
	for i := 1; i <= 8; i++ {
		before, doubled := fmt.Sprint("s", i-1), fmt.Sprint("u", i)
		longer := []v1alpha1.NamedExpression{{Name: "name", Expression: "left(name || code || name, 9)"}}
		steps = append(steps,
			v1alpha1.Step{Name: doubled, Inputs: []string{before, before}, Union: &v1alpha1.Union{}},
			v1alpha1.Step{Name: fmt.Sprint("s", i), Derive: longer},
		)
	}
	cases := []testCase{{Name: "doubled", Flow: steps, Rows: `
		with recursive r as (
			select 0 as i, * from country
			union all select i + 1, code, left(name || code || name, 9), continent from r, generate_series(1, 2) where i < 8)
		select code, name, continent from r where i = 8`,
	}}
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) { db.check(t, shop.Design(engine), cases) })
}

func TestHundredsOfColumnsArePivotedAndUnpivoted(t *testing.T) {
	db := newShop(t)
	pivot := &v1alpha1.Pivot{Column: "id", Measure: "sum(cost)"}
	unpivot := &v1alpha1.Unpivot{NameAs: "id", ValueAs: "cost"}
	for id := 257; id > 0; id-- {
		pivot.Values = append(pivot.Values, v1alpha1.Scalar{Text: fmt.Sprint(id)})
		unpivot.Columns = append(unpivot.Columns, fmt.Sprint(id))
	}
	cases := []testCase{{
		Name: "there-and-back", Rows: "select id::text, cost from product",
		Flow: []v1alpha1.Step{
			{Name: "read", Source: "product"}, {Name: "wide", Pivot: pivot}, {Name: "long", Unpivot: unpivot},
		},
	}}
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) { db.check(t, shop.Design(engine), cases) })
}

func TestALookupByABrokenKeyFailsAndRepeatsNoRow(t *testing.T) {
	db := newShop(t)
	db.exec(t, "alter table country drop constraint country_pkey; insert into country values ('ES', 'Spain', 'Europe')")
	lookup := &v1alpha1.Lookup{Source: "country", Columns: []string{"continent"}}
	lookup.Condition = "code = customer.country"
	cases := []testCase{{
		Name: "by-key", Flow: []v1alpha1.Step{{Name: "read", Source: "customer"}, {Name: "where", Lookup: lookup}},
		Fails: []string{"country", "ES"},
	}}
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) { db.check(t, shop.Design(engine), cases) })
}

// Lookups keep these texts for ever: with another, every key would get a new number.
func TestNaturalKeysAreStoredInOneForm(t *testing.T) {
	db := newDatabase(t)
	db.exec(t, `create table k (small smallint, big bigint, cents numeric(8,2), whole numeric(8,0), free numeric,
		word text, short varchar(8), padded char(4), day date, local timestamp, instant timestamptz, flag boolean);
		insert into k values
		(7, 7, 7, 7, 7.000, 'a', 'a', 'a', '2024-03-01', '2024-03-01', '2024-03-01 00:00+00', true),
		(-10, 9000000000, 100.50, 100, -0.0250, 'a|b\', '\N', '', '0987-06-05', '2024-03-01 00:00:00.25',
		 '2024-07-01 12:30+02', false),
		(0, 0, 0, 0, 0.0, 'é ', '', null, null, null, null, null),
		(null, null, null, null, null, null, null, null, null, null, null, null)`)
	source := v1alpha1.Source{Name: "k", Connection: "origin"}
	steps, want := []v1alpha1.Step{{Name: "read", Source: "k"}}, ""
	for _, key := range []struct {
		columns    []string
		typ, texts string
	}{
		{[]string{"small"}, "smallint", `'7', '-10', '0'`},
		{[]string{"big"}, "bigint", `'7', '9000000000', '0'`},
		{[]string{"cents"}, "numeric(8,2)", `'7', '100.5', '0'`},
		{[]string{"whole"}, "numeric(8,0)", `'7', '100', '0'`},
		{[]string{"free"}, "numeric", `'7', '-0.025', '0'`},
		{[]string{"word"}, "text", `'a', 'a\|b\\', 'é '`},
		{[]string{"short"}, "varchar(8)", `'a', '\\N', ''`},
		{[]string{"padded"}, "char(4)", `'a', ''`},
		{[]string{"day"}, "date", `'2024-03-01', '0987-06-05'`},
		{[]string{"local"}, "timestamp", `'2024-03-01', '2024-03-01 00:00:00.25'`},
		{[]string{"instant"}, "timestamptz", `'2024-03-01', '2024-07-01 10:30:00'`},
		{[]string{"flag"}, "boolean", `'true', 'false'`},
		{[]string{"word", "small", "flag"}, "", `'a|7|true', 'a\|b\\|-10|false', 'é |0|\N'`},
	} {
		if key.typ != "" {
			source.Columns = append(source.Columns, v1alpha1.Column{Name: key.columns[0], Type: key.typ})
		}
		name := fmt.Sprint("key", len(steps))
		steps = append(steps, v1alpha1.Step{
			Name: name, SurrogateKey: &v1alpha1.SurrogateKey{Columns: key.columns, As: name, Lookup: "keys", Origin: name},
		})
		want += fmt.Sprintf(" union all select '%s', unnest(array[%s])", name, key.texts)
	}
	want = "select null::text as origin, null::text as natural_key where false" + want
	cases := []testCase{{Name: "keyed", Flow: steps, Holds: []string{
		"select count(*) = 4 and count(key1) = 3 and count(key13) = 3 and count(key12) = 2 from marts.keyed",
	}}}
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		design := shop.Design(engine)
		design.Spec.Sources, design.Spec.TimeZone = []v1alpha1.Source{source}, "Asia/Tokyo"
		db.check(t, design, cases)
		db.exec(t, "create table marts.stored as select origin, natural_key from marts.keys")
		if difference := db.difference(t, "stored", want); difference != "" {
			t.Error(difference)
		}
	})
}
