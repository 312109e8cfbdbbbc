package star

import (
	"cmp"
	"fmt"

	"coal.dev/coal/api/v1alpha1"
)

const dateKey = "date_key"

// calendar is the date dimension. Its years are declared: to find them, a run would have to read every fact.
type calendar struct {
	name  string
	years v1alpha1.StarCalendar
	// used is set if a fact table refers to it.
	used bool
}

func newCalendar(s *schema) calendar {
	subject := "date"
	for s.catalog.Sources[subject].Table != nil {
		subject += "s"
	}
	years := cmp.Or(s.options.Calendar, &v1alpha1.StarCalendar{FirstYear: 1970, LastYear: 2069})
	return calendar{name: s.tableName("dim", subject), years: *years}
}

// dayNumber is SQL for a day as the integer YYYYMMDD.
func dayNumber(day string) string {
	return fmt.Sprintf("(extract(year from %s) * 10000 + extract(month from %[1]s) * 100 + "+
		"extract(day from %[1]s))::integer", day)
}

// key is SQL for the key of the day of a date or a timestamp.
func (c calendar) key(moment string) string {
	return fmt.Sprintf("case when %s >= date '%04d-01-01' and %[1]s < date '%04[3]d-01-01' then %s else %s end",
		moment, c.years.FirstYear, c.years.LastYear+1, dayNumber(moment), unknownKey)
}

func (c calendar) table() Table {
	members := []output{{place{name: dateKey}, dayNumber("day")}}
	unknown := []output{{place{name: dateKey}, unknownKey}}
	for _, column := range []struct{ name, sql, typ string }{
		{"date", "day", "date"},
		{"year", "extract(year from day)", "integer"},
		{"quarter", "extract(quarter from day)", "integer"},
		{"month", "extract(month from day)", "integer"},
		{"month_name", "to_char(day::timestamp, 'FMMonth')", "text"},
		{"day", "extract(day from day)", "integer"},
		{"iso_year", "extract(isoyear from day)", "integer"},
		{"iso_week", "extract(week from day)", "integer"},
		{"weekday", "extract(isodow from day)", "integer"},
		{"weekday_name", "to_char(day::timestamp, 'FMDay')", "text"},
	} {
		members = append(members, output{place{name: column.name}, column.sql + "::" + column.typ})
		unknown = append(unknown, output{place{name: column.name}, "null::" + column.typ})
	}
	days := v1alpha1.Step{Name: "days", Generate: &v1alpha1.Generate{
		As:   "day",
		From: &v1alpha1.Scalar{Text: fmt.Sprintf("%04d-01-01", c.years.FirstYear)},
		To:   &v1alpha1.Scalar{Text: fmt.Sprintf("%04d-12-31", c.years.LastYear)},
	}}
	return Table{
		Target: v1alpha1.Target{Table: c.name}, Flow: append([]v1alpha1.Step{days}, withUnknown(members, unknown)...),
	}
}
