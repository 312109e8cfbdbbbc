package format

import (
	"errors"
	"fmt"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Restore rebuilds a stored flow over the tables that it was planned for. It fails unless every target comes out
// with the hash that it was stored with.
func Restore(stored []Operation, tables map[string]*flow.Table) (graph *flow.Graph, err error) {
	// The constructors trust their callers, and panic at a missing input, column or argument.
	defer func() {
		if cause := recover(); cause != nil {
			graph, err = nil, fmt.Errorf("the stored flow is damaged: %v", cause)
		}
	}()
	graph = flow.NewGraph()
	built := map[string]flow.Operation{}
	for _, entry := range stored {
		r := restorer{Operation: entry}
		for _, label := range entry.Inputs {
			r.inputs = append(r.inputs, built[label])
		}
		op := r.build(tables)
		if r.err != nil {
			return nil, fmt.Errorf("operation %s: %w", entry.ID, r.err)
		}
		if target, isTarget := op.(*flow.Target); isTarget {
			if target.ID() != entry.Hash {
				return nil, fmt.Errorf("the flow of %s is not the one that was stored", target.Requirement)
			}
			graph.Add(target)
		}
		built[entry.ID] = op
	}
	return graph, nil
}

type restorer struct {
	Operation
	inputs []flow.Operation
	err    error
}

func (r *restorer) build(tables map[string]*flow.Table) flow.Operation {
	switch r.Kind {
	case flow.KindSource:
		return flow.NewSource(tables[r.Source])
	case flow.KindFilter:
		return flow.NewFilter(r.inputs[0], r.exprs(r.Exprs, r.inputs[0].Schema().Ref)...)
	case flow.KindFunction:
		return flow.NewFunction(r.inputs[0], r.exprs(r.Exprs, r.inputs[0].Schema().Ref)...)
	case flow.KindProjection:
		return flow.NewProjection(r.inputs[0], r.Kept...)
	case flow.KindJoin:
		return r.join()
	case flow.KindUnion:
		union, _ := flow.NewUnion(r.branches())
		return union
	case flow.KindSurrogateKey:
		return flow.NewSurrogateKey(r.inputs[0], r.Lookup, r.Origin, r.expr(r.Exprs[0], r.inputs[0].Schema().Ref))
	case flow.KindSplitter:
		return flow.NewSplitter(r.inputs[0], r.Requirement, r.Replica)
	case flow.KindVoter:
		return flow.NewVoter(r.Table, r.branches())
	case flow.KindAggregate:
		return r.aggregate()
	case flow.KindLimit:
		return flow.NewLimit(r.inputs[0], r.Order, r.Offset, r.Count)
	case flow.KindWindow:
		return r.window()
	case flow.KindValues:
		rows := make([][]*expr.Expr, len(r.Rows))
		for i, row := range r.Rows {
			rows[i] = r.exprs(row, flow.Schema{}.Ref)
		}
		return flow.NewValues(rows)
	case flow.KindSeries:
		return flow.NewSeries(r.inputs[0], r.expr(r.Exprs[0], r.inputs[0].Schema().Ref))
	case flow.KindResult:
		return flow.NewResult(r.inputs[0], r.Load.Requirement, r.Load.Table, r.Load.Outputs)
	case flow.KindTarget:
		return flow.NewTarget(r.inputs[0], *r.Load)
	default:
		r.err = fmt.Errorf("unknown kind %q", r.Kind)
		return nil
	}
}

func (r *restorer) branches() []flow.Branch {
	branches := make([]flow.Branch, len(r.inputs))
	for i, input := range r.inputs {
		branches[i] = flow.Branch{Input: input, Columns: r.Branches[i]}
	}
	return branches
}

func (r *restorer) join() flow.Operation {
	inputs := map[flow.Role]flow.Operation{}
	for i, side := range r.Sides {
		inputs[side.Role] = r.inputs[i]
	}
	ref := func(id expr.ColumnID) *expr.Expr {
		return inputs[flow.RoleOf(id)].Schema().Ref(flow.Inner(id)).Rename(flow.RoleOf(id).Column)
	}
	sides := make([]flow.Side, len(r.Sides))
	for i, side := range r.Sides {
		sides[i] = flow.Side{
			Role: side.Role, Input: r.inputs[i], Optional: side.Optional, On: r.exprs(side.On, ref),
			Trusted: side.Trusted, Unread: side.Unread,
		}
	}
	return flow.NewJoin(sides, r.exprs(r.Exprs, ref)).Op
}

func (r *restorer) aggregate() flow.Operation {
	ref, measures := r.inputs[0].Schema().Ref, make([]flow.Measure, len(r.Measures))
	for i, measure := range r.Measures {
		measures[i] = flow.Measure{
			Summary: measure.Summary, Arg: r.optional(measure.Arg, ref), Distinct: measure.Distinct, Type: measure.Type,
			Parameter: r.optional(measure.Parameter, ref), Order: r.order(measure.Ordering, ref),
		}
	}
	return flow.NewAggregate(r.inputs[0], r.exprs(r.Exprs, ref), measures)
}

func (r *restorer) window() flow.Operation {
	ref, calls := r.inputs[0].Schema().Ref, make([]flow.Call, len(r.Calls))
	for i, call := range r.Calls {
		calls[i] = flow.Call{
			Summary: call.Summary, Arg: r.optional(call.Arg, ref), Nth: call.Nth, Frame: call.Frame, Type: call.Type,
		}
	}
	return flow.NewWindow(r.inputs[0], r.exprs(r.Exprs, ref), r.order(r.Ordering, ref), calls)
}

func (r *restorer) order(stored []Ordering, ref func(expr.ColumnID) *expr.Expr) []flow.Ordering {
	order := make([]flow.Ordering, len(stored))
	for i, by := range stored {
		order[i] = flow.Ordering{Value: r.expr(by.Value, ref), Descending: by.Descending, NullsFirst: by.NullsFirst}
	}
	return order
}

func (r *restorer) optional(stored *expr.Stored, ref func(expr.ColumnID) *expr.Expr) *expr.Expr {
	if stored == nil {
		return nil
	}
	return r.expr(*stored, ref)
}

func (r *restorer) exprs(stored []expr.Stored, ref func(expr.ColumnID) *expr.Expr) []*expr.Expr {
	exprs := make([]*expr.Expr, len(stored))
	for i, entry := range stored {
		exprs[i] = r.expr(entry, ref)
	}
	return exprs
}

func (r *restorer) expr(stored expr.Stored, ref func(expr.ColumnID) *expr.Expr) *expr.Expr {
	e, err := stored.Restore(ref)
	if err != nil {
		r.err = errors.Join(r.err, err)
		return expr.Bool(false)
	}
	return e
}
