package kettle

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/physical"
)

// isOrdered reports whether any later step compares a field's values by their order. Only the database knows
// whether the field is an enum, whose order is not that of its text.
func isOrdered(plan *physical.Plan, step *physical.Step, field string) bool {
	type origin struct {
		step  *physical.Step
		field string
	}
	copies := map[origin]bool{{step, field}: true}
	for _, reader := range plan.Steps {
		isCopy := func(name string) bool {
			return slices.ContainsFunc(reader.Inputs, func(input *physical.Step) bool { return copies[origin{input, name}] })
		}
		if slices.ContainsFunc(orderedFields(reader.Action), isCopy) {
			return true
		}
		for i, out := range reader.Fields {
			if slices.ContainsFunc(copiedFrom(reader, i), isCopy) {
				copies[origin{reader, out.Name}] = true
			}
		}
	}
	return false
}

// copiedFrom names the input fields whose values one of a step's fields may hold unchanged.
func copiedFrom(step *physical.Step, field int) []string {
	name := step.Fields[field].Name
	switch action := step.Action.(type) {
	case *physical.Select:
		return []string{action.From[field]}
	case *physical.Compute:
		for _, assignment := range action.Assignments {
			if assignment.Field.Name == name {
				return passedOn(assignment.Expr)
			}
		}
	}
	return []string{name}
}

func passedOn(e *expr.Expr) []string {
	switch e.Op() {
	case expr.Column:
		return []string{string(e.Column())}
	case expr.Case, expr.Coalesce:
		return slices.Concat(mapped(e.Args(), passedOn)...)
	default:
		return nil
	}
}

func orderedFields(action physical.Action) (fields []string) {
	switch action := action.(type) {
	case *physical.Filter:
		return orderedIn(action.Predicate)
	case *physical.Join:
		return orderedIn(action.Residual)
	case *physical.Limit:
		return mapped(action.Order, func(key flow.SortKey) string { return string(key.Column) })
	case *physical.Compute:
		for _, assignment := range action.Assignments {
			fields = append(fields, orderedIn(assignment.Expr)...)
		}
	case *physical.Aggregate:
		for _, measure := range action.Measures {
			if measure.Summary == flow.Min || measure.Summary == flow.Max {
				fields = append(fields, measure.Arg)
			}
		}
	}
	return fields
}

func orderedIn(e *expr.Expr) []string {
	if e == nil {
		return nil
	}
	fields := slices.Concat(mapped(e.Args(), orderedIn)...)
	switch e.Op() {
	case expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual, expr.Greatest, expr.Least:
		return append(fields, slices.Concat(mapped(e.Args(), passedOn)...)...)
	default:
		return fields
	}
}
