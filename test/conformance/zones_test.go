package conformance_test

import (
	"fmt"
	"strings"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/shop"
)

func TestTimesAroundOddChangesOfTheClocks(t *testing.T) {
	sql := "select at"
	for i, expression := range []string{
		"at::text", "at::date::timestamptz", "(at at time zone 'UTC')::timestamptz",
		"date_trunc('hour', at)", "date_trunc('day', at)", "date_trunc('week', at)",
		"extract(timezone_hour from at)", "extract(timezone_minute from at)",
		"at + interval '1 day'", "at - interval '1 month 1 day'",
		"at + (extract(minute from at) - 20) / 20 * interval '1 day'",
		"extract(epoch from age(at + interval '25 hours', at))", "extract(epoch from age(at, at + interval '20 minutes'))",
	} {
		sql += fmt.Sprintf(", %s as value%d", expression, i)
	}
	for zone, changes := range map[string]string{
		"America/Sao_Paulo":   "{2017-10-15,2018-02-18}", // At midnight.
		"Australia/Lord_Howe": "{2018-04-01,2018-10-07}", // By half an hour.
		"Pacific/Apia":        "{2011-12-30}",            // By a day.
	} {
		t.Run(strings.ReplaceAll(zone, "/", "-"), func(t *testing.T) {
			db := newDatabase(t)
			db.exec(t, fmt.Sprintf(`create table times as
				select day::timestamp at time zone 'UTC' + n * interval '20 min' as at
				from unnest('%s'::date[]) day, generate_series(-150, 150) n; set timezone = '%s'`, changes, zone))
			onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
				design := shop.Design(engine)
				design.Spec.TimeZone, design.Spec.Sources = zone, []v1alpha1.Source{
					{Name: "times", Connection: "origin", Columns: []v1alpha1.Column{{Name: "at", Type: "timestamptz"}}},
				}
				db.check(t, design, []testCase{{Name: "times", SQL: sql + " from times"}})
			})
		})
	}
}
