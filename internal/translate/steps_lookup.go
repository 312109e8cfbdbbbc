package translate

import (
	"slices"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// matches returns a table as the subquery of its rows that match a row of the first input.
func (a *activity) matches(match v1alpha1.Match, table relation) (query, relation) {
	a.checkMatch(match, a.in.relation, table)
	q := query{translation: a.translation, depth: 1}
	outer := a.in.over(nil, renaming(q.depth.parameter))
	var conditions []*expr.Expr
	for _, name := range match.Using {
		conditions = append(conditions, a.is(table.find([]string{name}).value, expr.Equal, outer.find([]string{name}).value))
	}
	if match.Condition != "" {
		condition := stepScope{a, slices.Concat(outer.columns, table.columns)}.condition(match.Condition)
		if condition.Volatile() {
			panic(unsupported(volatileName(condition) + " in the condition of a " + a.verb.name))
		}
		conditions = append(conditions, whereTrue(condition))
	}
	return q, table.where(conditions...)
}

// attached joins to the input the subqueries that some values read.
func (a *activity) attached(values ...*expr.Expr) (relation, []*expr.Expr) {
	rows := a.withLookups(a.in.relation, values...)
	for _, l := range a.lookupsOf(values...) {
		if len(l.arguments()) > 0 { // Its domain reads the input again.
			rows.reads += a.in.reads
		}
	}
	return rows, rows.carry.all(values)
}

// lookup is a left join if the table is known to have one match at most, and otherwise a join with the count of them.
func (a *activity) lookup() stream {
	spec := a.Lookup
	a.needs("columns", len(spec.Columns) > 0)
	if spec.Source != "" {
		a.inputs = append(a.inputs, a.read(spec.Source))
	}
	table := a.inputs[1]
	taken := distinctNames(a.scope(table.relation).items(spec.Columns))
	if slices.Contains(spec.Columns, "*") { // The rows have the columns of using already.
		taken = slices.DeleteFunc(taken, func(c column) bool { return slices.Contains(spec.Using, c.name) })
	}
	table, values := table.holding(survivesNull, relation{columns: taken}.values()...)
	q, matches := a.matches(spec.Match, table.relation)
	if matches.columns = nil; a.hasOneMatch(matches) {
		values = carrier(q.lookUp(matches).lift).all(values)
	} else {
		values = a.onlyMatch(q, matches, values)
	}
	rows, values := a.attached(values...)
	for i := range taken {
		taken[i].value = values[i]
	}
	return a.in.then(rows).adding(taken...)
}

// hasOneMatch reports whether a subquery is keyed by columns on which its rows are unique. If that is known from the
// sources' declared keys, the run will check them.
func (t *translation) hasOneMatch(matches relation) bool {
	keys := slices.DeleteFunc(matches.keys(), func(key *expr.Expr) bool { return key.Op() != expr.Column })
	switch {
	case len(keys) == 0 || !matches.isKeyed():
		return false
	case isGroupedWithin(matches.op, keys):
		return true
	case !flow.Unique(matches.op, flow.ColumnSet{}.Add(expr.Columns(keys...)...).Has):
		return false
	}
	for _, name := range matches.op.Sources() {
		if source, found := t.catalog.Sources[name]; found && len(source.Table.PrimaryKey) > 0 {
			t.trustedKeys[name] = true
		}
	}
	return true
}

// onlyMatch gives the values of a row's match, and fails where it has several.
func (a *activity) onlyMatch(q query, matches relation, values []*expr.Expr) []*expr.Expr {
	measures := []flow.Measure{countOf(nil)}
	for _, value := range values {
		measures = append(measures, flow.Measure{Summary: flow.Min, Arg: value, Type: value.Type()})
	}
	summary := q.summarize(matches, measures...)
	several, message, only := a.is(summary[0], expr.Greater, expr.Int(1)), a.severalMatch(), summary[1:]
	for i, value := range only {
		only[i] = expr.Call(expr.Case, value.Type(), several, expr.Call(expr.Fail, value.Type(), message), value)
	}
	return only
}

// severalMatch is the message for a row with more than one match. It shows the keys that have a text.
func (a *activity) severalMatch() *expr.Expr {
	parts := []*expr.Expr{expr.String(stepLabel(a.Name) + ": a row has more than one match")}
	for _, key := range a.scope(a.in.relation).named(a.Lookup.Using).columns {
		if shown, err := catch(func() *expr.Expr { return a.text(typed(key.value)) }); err == nil {
			parts = append(parts, expr.String(", "+key.name+" = "), shown)
		}
	}
	return joinTexts(parts)
}
