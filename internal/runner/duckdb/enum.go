package duckdb

import (
	"fmt"
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/physical"
)

// carriers has the fields that hold an enum's values as they were read.
type carriers map[string]bool

// forbidOrdering fails the steps that order a column that turned out to be an enum. It is read as text, which
// sorts by the alphabet, where PostgreSQL would sort by the type's own order.
func (e *execution) forbidOrdering(source *physical.Step, read *physical.Read, column int) {
	outputs := map[*physical.Step]carriers{source: {source.Fields[column].Name: true}}
	for _, step := range e.Work.Plan.Steps {
		inputs := carriers{}
		for _, input := range step.Inputs {
			for _, field := range input.Fields {
				inputs[field.Name] = inputs[field.Name] || outputs[input][field.Name]
			}
		}
		if step != source {
			outputs[step] = inputs.after(step)
		}
		if inputs.orderedBy(step.Action) && !e.lost[step] {
			e.fail(step, fmt.Errorf("column %q of source %s is an enum, which is read as text and may not be ordered",
				read.Columns[column].Name, read.Table.Name))
		}
	}
}

// after returns the carriers among what a step can give.
func (c carriers) after(step *physical.Step) carriers {
	given := maps.Clone(c)
	switch action := step.Action.(type) {
	case *physical.Select:
		for i, field := range step.Fields {
			given[field.Name] = c[action.From[i]]
		}
	case *physical.Compute:
		for _, assignment := range action.Assignments {
			given[assignment.Field.Name] = c.reach(assignment.Expr)
		}
	}
	return given
}

// reach reports whether an expression can give a carrier's value unchanged.
func (c carriers) reach(e *expr.Expr) bool {
	if e.Op() == expr.Column {
		return c[string(e.Column())]
	}
	return (e.Op() == expr.Case || e.Op() == expr.Coalesce) && slices.ContainsFunc(e.Args(), c.reach)
}

func (c carriers) orderedBy(action physical.Action) bool {
	switch action := action.(type) {
	case *physical.Filter:
		return c.orderedIn(action.Predicate)
	case *physical.Join:
		return action.Residual != nil && c.orderedIn(action.Residual)
	case *physical.Compute:
		return slices.ContainsFunc(action.Assignments, func(a physical.Assignment) bool { return c.orderedIn(a.Expr) })
	case *physical.Aggregate:
		return slices.ContainsFunc(action.Measures, func(m physical.Measure) bool {
			return c[m.Arg] && (m.Summary == flow.Min || m.Summary == flow.Max)
		})
	case *physical.Limit:
		return slices.ContainsFunc(action.Order, func(key flow.SortKey) bool { return c[string(key.Column)] })
	default:
		return false
	}
}

var orderingOps = []expr.Op{expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual, expr.Greatest, expr.Least}

func (c carriers) orderedIn(e *expr.Expr) bool {
	return slices.Contains(orderingOps, e.Op()) && slices.ContainsFunc(e.Args(), c.reach) ||
		slices.ContainsFunc(e.Args(), c.orderedIn)
}
