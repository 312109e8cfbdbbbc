package sql

import (
	"fmt"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/physical"
)

// query returns a SELECT for a step, which reads its inputs by their names.
func (r *renderer) query(step *physical.Step) string {
	from := "\nFROM " + quote(step.Inputs[0].Name)
	switch action := step.Action.(type) {
	case *physical.Filter:
		return selectFields(step, nil) + from + "\nWHERE " + r.condition(action.Predicate)
	case *physical.Compute:
		return selectFields(step, r.assignments(action)) + from
	case *physical.Select:
		return selectFields(step, renamings(step, action)) + from
	case *physical.Join:
		return selectFields(step, nil) + from + r.join(step, action)
	case *physical.Aggregate:
		return selectFields(step, r.measures(step, action)) + from + groupBy(action)
	case *physical.Union:
		branch := func(input *physical.Step) string { return selectFields(step, nil) + " FROM " + quote(input.Name) }
		return strings.Join(each(step.Inputs, branch), "\nUNION ALL\n")
	case *physical.Limit:
		return selectFields(step, nil) + from + limit(action)
	default:
		return r.refuse("the step %s, a %T", step.Name, action)
	}
}

// selectFields lists a step's fields, given the expressions of those that it makes.
func selectFields(step *physical.Step, made map[string]string) string {
	if len(step.Fields) == 0 {
		if _, aggregates := step.Action.(*physical.Aggregate); aggregates {
			return "SELECT count(*) AS " + quote("_"+step.Name)
		}
		return "SELECT true AS " + quote("_"+step.Name)
	}
	items := each(step.Fields, func(field physical.Field) string {
		if sql, found := made[field.Name]; found && sql != quote(field.Name) {
			return sql + " AS " + quote(field.Name)
		}
		return quote(field.Name)
	})
	return selectList(items)
}

func selectList(items []string) string {
	const lineWidth = 100
	if line := list(items); len(line) <= lineWidth {
		return "SELECT " + line
	}
	return "SELECT\n  " + strings.Join(items, ",\n  ")
}

func (r *renderer) assignments(compute *physical.Compute) map[string]string {
	made := map[string]string{}
	for _, assignment := range compute.Assignments {
		made[assignment.Field.Name] = r.convert(r.value(assignment.Expr), assignment.Field.Type).sql
	}
	return made
}

func renamings(step *physical.Step, action *physical.Select) map[string]string {
	made := map[string]string{}
	for i, field := range step.Fields {
		made[field.Name] = quote(action.From[i])
	}
	return made
}

func (r *renderer) field(step *physical.Step, name string) value {
	field, found := step.Field(name)
	if !found {
		r.refuse("the field %s, which step %s lacks", name, step.Name)
	}
	return value{sql: quote(name), typ: field.Type, simple: true}
}

func (r *renderer) join(step *physical.Step, join *physical.Join) string {
	first, second := step.Inputs[0], step.Inputs[1]
	conditions := each(join.Keys, func(key physical.KeyPair) string {
		pair := r.comparable(r.field(first, key.First), r.field(second, key.Second))
		return pair[0].sql + " = " + pair[1].sql
	})
	switch {
	case join.Residual == nil:
	case join.Residual.Movable():
		conditions = append(conditions, r.condition(join.Residual))
	default:
		// A test that reads both inputs keeps the residual from being tried on the rows of one that have no match.
		matched := strings.Join(conditions, " AND ")
		if matched == "" {
			matched = fmt.Sprintf("hash(%s.rowid, %s.rowid) IS NOT NULL", quote(first.Name), quote(second.Name))
		}
		conditions = append(conditions, onlyIf(matched, r.condition(join.Residual)))
	}
	if len(conditions) == 0 {
		conditions = []string{"true"}
	}
	kind := "\nJOIN "
	if join.Left {
		kind = "\nLEFT JOIN "
	}
	return kind + quote(second.Name) + " ON " + strings.Join(conditions, " AND ")
}

func (r *renderer) measures(step *physical.Step, aggregate *physical.Aggregate) map[string]string {
	made := map[string]string{}
	for _, measure := range aggregate.Measures {
		made[measure.Field.Name] = "count(*)"
		if measure.Arg != "" {
			made[measure.Field.Name] = r.measure(measure, r.field(step.Inputs[0], measure.Arg))
		}
	}
	return made
}

func (r *renderer) measure(measure physical.Measure, arg value) string {
	operand, typ := arg.sql, measure.Field.Type
	if measure.Distinct {
		operand = "DISTINCT " + operand
	}
	switch measure.Summary {
	case flow.Count:
		return call("count", operand)
	case flow.SumOfCounts:
		return cast(call("coalesce", call("sum", operand), "0"), r.typeName(typ))
	case flow.Min, flow.Max:
		return r.convert(value{sql: call(string(measure.Summary), operand), typ: arg.typ}, typ).sql
	case flow.Sum:
		if arg.typ.Kind != expr.Numeric {
			return cast(call("sum", operand), r.typeName(typ))
		}
		total := arg.typ.AsNumeric()
		total.Precision = 0
		return r.convert(value{sql: call("sum", operand), typ: total}, typ).sql
	default:
		return r.refuse("the aggregate %s", measure.Summary)
	}
}

func groupBy(aggregate *physical.Aggregate) string {
	if len(aggregate.Groups) == 0 {
		return ""
	}
	return "\nGROUP BY " + list(each(aggregate.Groups, quote))
}

func limit(action *physical.Limit) string {
	if len(action.Order) == 0 {
		return rowRange(action.Offset, action.Count)
	}
	return "\nORDER BY " + list(each(action.Order, sortKey)) + rowRange(action.Offset, action.Count)
}

func rowRange(offset, count int64) string {
	const most = 1 << 61 // DuckDB refuses 2^62, and no table is this long.
	text := "\nLIMIT ALL"
	if count >= 0 && count < most {
		text = fmt.Sprint("\nLIMIT ", count)
	}
	if offset > 0 {
		text += fmt.Sprint(" OFFSET ", min(offset, most))
	}
	return text
}

func sortKey(key flow.SortKey) string {
	text := quote(string(key.Column))
	if key.Descending {
		text += " DESC"
	} else {
		text += " ASC"
	}
	if key.NullsFirst {
		return text + " NULLS FIRST"
	}
	return text + " NULLS LAST"
}
