package physical

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Ordering returns the steps that compare the values of a step's field by their order. That matters for an enum,
// which is read as text but does not sort as its text does.
func (p *Plan) Ordering(origin *Step, field string) []*Step {
	var ordering []*Step
	outputs := map[*Step]carriers{origin: {field: true}}
	for _, step := range p.Steps {
		inputs := carriers{}
		for _, input := range step.Inputs {
			for _, field := range input.Fields {
				inputs[field.Name] = inputs[field.Name] || outputs[input][field.Name]
			}
		}
		if step != origin {
			outputs[step] = inputs.after(step)
		}
		if inputs.orderedBy(step.Action) {
			ordering = append(ordering, step)
		}
	}
	return ordering
}

// carriers has the fields that hold the origin's values unchanged.
type carriers map[string]bool

// after returns the carriers among what a step can give.
func (c carriers) after(step *Step) carriers {
	given := maps.Clone(c)
	switch action := step.Action.(type) {
	case *Select:
		for i, field := range step.Fields {
			given[field.Name] = c[action.From[i]]
		}
	case *Compute:
		for _, assignment := range action.Assignments {
			given[assignment.Field.Name] = c.reach(assignment.Expr)
		}
	case *Window:
		for _, call := range action.Calls {
			given[call.Field.Name] = c[call.Arg] && (call.Summary == flow.NthValue || call.Summary == flow.LastValue)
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

func (c carriers) orderedBy(action Action) bool {
	switch action := action.(type) {
	case *Filter:
		return c.orderedIn(action.Predicate)
	case *Join:
		return action.Residual != nil && c.orderedIn(action.Residual)
	case *Compute:
		return slices.ContainsFunc(action.Assignments, func(a Assignment) bool { return c.orderedIn(a.Expr) })
	case *Aggregate:
		return slices.ContainsFunc(action.Measures, func(m Measure) bool {
			return c.compared(m.Summary, m.Arg) || c.sorted(m.Order)
		})
	case *Window:
		return c.sorted(action.Order) ||
			slices.ContainsFunc(action.Calls, func(call Call) bool { return c.compared(call.Summary, call.Arg) })
	case *Limit:
		return c.sorted(action.Order)
	default:
		return false
	}
}

func (c carriers) compared(summary flow.Summary, arg string) bool {
	return c[arg] && (summary == flow.Min || summary == flow.Max)
}

func (c carriers) sorted(order []flow.SortKey) bool {
	return slices.ContainsFunc(order, func(key flow.SortKey) bool { return c[string(key.Column)] })
}

var orderingOps = []expr.Op{expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual, expr.Greatest, expr.Least}

func (c carriers) orderedIn(e *expr.Expr) bool {
	return slices.Contains(orderingOps, e.Op()) && slices.ContainsFunc(e.Args(), c.reach) ||
		slices.ContainsFunc(e.Args(), c.orderedIn)
}
