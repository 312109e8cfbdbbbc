package translate

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/expr"
)

// read gives the rows of a source, or of a warehouse.TABLE.
func (a *activity) read(name string) stream {
	if table, found := a.warehouseTable(name); found {
		rows := a.published(table)
		rows.columns = passed(table, rows.columns)
		return stream{relation: rows}
	}
	source := a.source(name)
	rows := source.read()
	for _, unreadable := range slices.Sorted(maps.Keys(source.Unreadable)) {
		_, cause := catch(func() bool { source.checkReadable(unreadable); return true })
		rows.columns = append(rows.columns, column{name: unreadable, value: expr.Bool(true), unreadable: cause})
	}
	rows.columns = passed(name, rows.columns)
	return stream{relation: rows}
}

// generateRows is generate_series, except that dates with a step of days or months stay dates.
func (a *activity) generateRows() stream {
	spec := a.Generate
	a.needs("as, from and to", spec.As != "" && spec.From != nil && spec.To != nil)
	ends := []operand{
		within("from", func() operand { return a.bound(spec.From.Text) }),
		within("to", func() operand { return a.bound(spec.To.Text) }),
	}
	dates := ends[0].typ().Kind == expr.Date && ends[1].typ().Kind == expr.Date
	for i, end := range ends {
		if dates {
			ends[i] = typed(a.convertTime(end.value, expr.Timestamp))
		}
	}
	step := a.stride(spec.Step, ends[0].typ())
	s := a.newSeries(append(ends, step))
	if s == nil {
		panic(refusef("generate cannot count from %s to %s by %s", ends[0].typeName(), ends[1].typeName(), step.typeName()))
	}
	rows := a.generate(oneRow(), s)
	value := rows.carry.one(s.value)
	if dates && s.by.microseconds == 0 {
		value = a.convertTime(value, expr.Date)
	}
	checkName("column name", spec.As)
	rows.columns = []column{{name: spec.As, value: value}}
	return stream{relation: rows.materialize(everything)}
}

// writtenTime tells 2024-01-01 from a subtraction. Its groups are the clock and the offset.
var writtenTime = regexp.MustCompile(`^\s*'?(\d{4}-\d+-\d+(?:([ T]\d[\d:.]*) ?(Z|UTC|[+-][\d:]+)?)?.*?)'?\s*$`)

// bound reads one end of a series.
func (a *activity) bound(text string) operand {
	parts := writtenTime.FindStringSubmatch(text)
	switch {
	case parts == nil || strings.Contains(parts[1], "'"):
		return typed(a.scope(relation{}).binder().value(parseExpression(text)))
	case parts[3] != "":
		return typed(a.parse(parts[1], expr.Of(expr.Instant)))
	case parts[2] != "":
		return typed(a.parse(parts[1], expr.Of(expr.Timestamp)))
	default:
		return typed(a.parse(parts[1], expr.Of(expr.Date)))
	}
}

// stride reads the step of a series. Between times a bare number counts days.
func (a *activity) stride(step *v1alpha1.Scalar, of expr.Type) operand {
	text := cmp.Or(step, &v1alpha1.Scalar{Text: "1"}).Text
	if !of.IsTemporal() {
		return within("step", func() operand { return a.scope(relation{}).binder().operand(parseExpression(text)) })
	}
	if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		text += " days"
	}
	return operand{interval: a.intervalOf(typed(expr.String(text)), nil)}
}
