package conformance_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/shop"
)

// awkwardZone changes its clocks on the days that the table's instants are about.
const awkwardZone = "Europe/Madrid"

func awkwardDesign(engine v1alpha1.Engine) *v1alpha1.EtlDesign {
	source := v1alpha1.Source{Name: "awkward", Connection: "origin"}
	for _, column := range []string{
		"id integer", "small smallint", "whole integer", "big bigint", "money numeric(10,2)",
		"free numeric", "float double precision",
		"single real", "word text", "short varchar(5)", "code char(4)", "flag boolean",
		"day date", "moment timestamp", "instant timestamptz",
	} {
		name, typ, _ := strings.Cut(column, " ")
		source.Columns = append(source.Columns, v1alpha1.Column{Name: name, Type: typ})
	}
	design := shop.Design(engine)
	design.Spec.Sources, design.Spec.TimeZone = []v1alpha1.Source{source}, awkwardZone
	return design
}

type expressions struct {
	Values []string          `json:"values"`
	Fails  map[string]string `json:"fails"`
}

func newAwkward(t *testing.T) (database, expressions) {
	t.Helper()
	rows, err := os.ReadFile("testdata/awkward.sql")
	must(t, err)
	db := newDatabase(t)
	db.exec(t, shop.CreateTables(awkwardDesign("").Spec.Sources)+string(rows)+"set timezone = '"+awkwardZone+"'")
	content, err := os.ReadFile("testdata/expressions.yaml")
	must(t, err)
	var listed expressions
	must(t, yaml.UnmarshalStrict(content, &listed))
	return db, listed
}

func selecting(number int, expression string) testCase {
	return testCase{Name: fmt.Sprintf("e%d", number), SQL: "select id, " + expression + " as value from awkward"}
}

func TestExpressionsOnAwkwardValues(t *testing.T) {
	db, listed := newAwkward(t)
	cases := []testCase{{Name: "every-type", SQL: "select * from awkward"}}
	for i, expression := range listed.Values {
		cases = append(cases, selecting(i, expression))
	}
	for _, column := range awkwardDesign("").Spec.Sources[0].Columns {
		cases = append(cases, testCase{
			Name: "keyed-by-" + column.Name,
			SQL: fmt.Sprintf(
				"select a.%[1]s, count(b.id) from awkward a left join awkward b on b.%[1]s = a.%[1]s group by 1", column.Name),
		})
	}
	cases = append(cases, testCase{Name: "measures", SQL: `
		select sum(small) a, sum(big) b, sum(free) c, sum(float) d, avg(whole) e, avg(big) f,
		avg(single) g, min(word) h, max(word) i, max(short) j, min(day) k, max(instant) l, min(single) m,
		count(distinct code) n from awkward`})
	cases = append(cases, testCase{Name: "intervals", SQL: `
		select flag, extract(epoch from avg(instant - moment)) a, extract(day from sum(instant - moment)) b,
		max(instant - moment) > '1 year' c, extract(hour from min(instant - day) filter (where id > 1)) d,
		count(distinct instant - moment) e, min(moment) + avg(age(moment, day)) f,
		extract(epoch from sum(id * interval '1 day' + small * interval '1 second')) g,
		extract(epoch from sum(max(instant - moment)) over (order by flag)) h from awkward group by flag`})
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		db.check(t, awkwardDesign(engine), cases)
		db.check(t, db.fromCSV(t, awkwardDesign(engine)), cases[:1])
	})
}

func TestExpressionsFailWherePostgresFails(t *testing.T) {
	db, listed := newAwkward(t)
	var cases []testCase
	for i, expression := range slices.Sorted(maps.Keys(listed.Fails)) {
		failing := selecting(i, expression)
		failing.Fails = []string{listed.Fails[expression]}
		if _, err := db.Exec(t.Context(), failing.SQL); err == nil || !strings.Contains(err.Error(), failing.Fails[0]) {
			t.Fatalf("%s: PostgreSQL says %v, want %q", expression, err, failing.Fails[0])
		}
		cases = append(cases, failing)
	}
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) { db.check(t, awkwardDesign(engine), cases) })
}
