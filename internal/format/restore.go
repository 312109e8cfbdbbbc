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
		branches := make([]flow.Branch, len(r.inputs))
		for i, input := range r.inputs {
			branches[i] = flow.Branch{Input: input, Columns: r.Branches[i]}
		}
		union, _ := flow.NewUnion(branches)
		return union
	case flow.KindAggregate:
		return r.aggregate()
	case flow.KindLimit:
		return flow.NewLimit(r.inputs[0], r.Order, r.Offset, r.Count)
	case flow.KindTarget:
		return flow.NewTarget(r.inputs[0], *r.Load)
	default:
		r.err = fmt.Errorf("unknown kind %q", r.Kind)
		return nil
	}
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
		sides[i] = flow.Side{Role: side.Role, Input: r.inputs[i], Optional: side.Optional, On: r.exprs(side.On, ref)}
	}
	return flow.NewJoin(sides, r.exprs(r.Exprs, ref)).Op
}

func (r *restorer) aggregate() flow.Operation {
	ref, measures := r.inputs[0].Schema().Ref, make([]flow.Measure, len(r.Measures))
	for i, measure := range r.Measures {
		measures[i] = flow.Measure{Summary: measure.Summary, Distinct: measure.Distinct, Type: measure.Type}
		if measure.Arg != nil {
			measures[i].Arg = r.expr(*measure.Arg, ref)
		}
	}
	return flow.NewAggregate(r.inputs[0], r.exprs(r.Exprs, ref), measures)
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
