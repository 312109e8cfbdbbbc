package translate_test

import (
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/translate"
)

func TestASideTableHasTheWatermarkOnlyIfItHasTheSameValues(t *testing.T) {
	catalog, _ := smallTables()
	const read, check = "{name: read, source: a}, ", "{name: ok, check: {condition: y > 0, quarantine: q}}, "
	for steps, want := range map[string][]string{
		read + check + "{name: out, select: [x]}":                                            {"q"},
		read + check + "{name: out, aggregate: {groupBy: [x]}}":                              {"q"},
		read + check + "{name: there, select: [x as z]}, {name: back, select: [z as x]}":     {"q"},
		read + check + "{name: more, source: b}, {name: u, inputs: [ok, more], union: {}}":   {"q"},
		read + "{name: fork, route: [{name: r, condition: y > 0, table: r}]}":                {"r"},
		read + check + "{name: out, select: [x + 1 as x]}":                                   nil,
		read + check + "{name: out, select: [y as x]}":                                       nil,
		read + check + "{name: out, aggregate: {measures: [{name: x, expression: max(x)}]}}": nil,
		read + check + "{name: l, load: l}, {name: other, source: b}":                        nil,
		read + "{name: narrow, select: [a.y]}, " + check + "{name: out, select: [y as x]}":   nil,
		read + check + "{name: shift, select: [x + 1 as x]}, {name: l, load: l}, " +
			"{name: again, check: {condition: x > 0, quarantine: q}}": {"l"},
	} {
		var parsed []v1alpha1.Step
		must(t, yaml.UnmarshalStrict([]byte("["+steps+"]"), &parsed))
		loads, err := catalog.Flow(translate.Destination{Requirement: "r", Table: "main"}, parsed, "x")
		must(t, err)
		if !slices.Equal(loads.Watermarked, want) {
			t.Errorf("%s: got %v, want %v", steps, loads.Watermarked, want)
		}
	}
}

func TestLookback(t *testing.T) {
	for _, c := range []struct {
		text string
		kind expr.Kind
		want string
	}{
		{"", expr.Date, "0 months 0 days 0.000000 seconds"},
		{"0", expr.Date, "0 months 0 days 0.000000 seconds"},
		{"2 Hours", expr.Instant, "0 months 0 days 7200.000000 seconds"},
		{"1 year 3 days 0.05 seconds", expr.Timestamp, "12 months 3 days 0.050000 seconds"},
		{"", expr.BigInt, "0"}, {"1e3", expr.Integer, "1000"}, {" 0.50", expr.Numeric, "0.50"},

		{"3", expr.Date, ""}, {"-1 day", expr.Date, ""}, {"1 day ago", expr.Date, ""}, {"1 day -1 hour", expr.Date, ""},
		{"1 day'; --", expr.Date, ""}, {"-1", expr.Integer, ""}, {"2 hours", expr.Integer, ""}, {"NaN", expr.Numeric, ""},
		{"1", expr.Double, ""}, {"", expr.Text, ""},
	} {
		if got, err := translate.Lookback(c.text, expr.Of(c.kind)); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%q for %s: got %q and %v, want %q", c.text, c.kind, got, err, c.want)
		}
	}
}
