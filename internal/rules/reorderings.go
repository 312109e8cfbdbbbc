package rules

import (
	"slices"

	"coal.dev/coal/internal/flow"
)

// Worth reports whether an operation of some kind would have anything to be compared with, if it read some input.
type Worth func(kind flow.Kind, input flow.Operation) bool

// Reorderings returns the transitions that put an operation below the one that feeds it, or that one above it, where
// that is worth a try. Filters need none: comparing moves them. wanted gives the columns that a rewrite must have.
func Reorderings(op flow.Operation, worth Worth, wanted func() flow.ColumnSet) []flow.Rewrite {
	r := reorderings{worth: worth}
	switch op := op.(type) {
	case *flow.Function:
		r.ofFunction(op)
	case *flow.Aggregate:
		if join, isJoin := op.Input.(*flow.Join); isJoin {
			for _, side := range join.Sides {
				if worth(flow.KindAggregate, side.Input) {
					r.add(DistributeAggregate(op, join, side.Role))
				}
			}
		}
	case *flow.Join:
		r.ofJoin(op, wanted)
	case *flow.Union:
		if r.worthAny(flow.KindUnion, op.Branches[0].Input) {
			r.add(FactorizeFunctionUnion(op))
			r.add(FactorizeJoin(op))
		}
	}
	return r.found
}

// CanExpose reports whether Reorderings of an operation may put one of some kind on the inputs of one that feeds it.
func CanExpose(op, input flow.Operation, kind flow.Kind) bool {
	return slices.Contains(exposing[kind], [2]flow.Kind{op.Kind(), input.Kind()})
}

var exposing = map[flow.Kind][][2]flow.Kind{
	flow.KindFunction: {
		{flow.KindFunction, flow.KindFilter}, {flow.KindFunction, flow.KindUnion}, {flow.KindFunction, flow.KindJoin},
	},
	flow.KindAggregate: {{flow.KindFunction, flow.KindAggregate}, {flow.KindAggregate, flow.KindJoin}},
	flow.KindJoin: {
		{flow.KindJoin, flow.KindFunction}, {flow.KindJoin, flow.KindAggregate}, {flow.KindJoin, flow.KindUnion},
	},
	flow.KindUnion: {{flow.KindUnion, flow.KindFunction}, {flow.KindUnion, flow.KindJoin}},
}

type reorderings struct {
	worth Worth
	found []flow.Rewrite
}

func (r *reorderings) add(rewrite flow.Rewrite, valid bool) {
	if valid {
		r.found = append(r.found, rewrite)
	}
}

// worthAny asks about each input of the operation that is to be passed.
func (r *reorderings) worthAny(kind flow.Kind, passed flow.Operation) bool {
	return slices.ContainsFunc(passed.Inputs(), func(input flow.Operation) bool { return r.worth(kind, input) })
}

func (r *reorderings) ofFunction(function *flow.Function) {
	switch input := function.Input.(type) {
	case *flow.Filter:
		if r.worthAny(flow.KindFunction, input) {
			r.add(SwapFunctionFilter(function, input))
		}
	case *flow.Aggregate:
		if r.worthAny(flow.KindAggregate, input) {
			r.add(SwapFunctionAggregate(function, input))
		}
	case *flow.Union:
		if r.worthAny(flow.KindFunction, input) {
			r.add(DistributeFunctionUnion(function, input))
		}
	case *flow.Join:
		for _, side := range input.Sides {
			if r.worth(flow.KindFunction, side.Input) {
				r.add(DistributeFunction(function, input, side.Role))
			}
		}
	}
}

func (r *reorderings) ofJoin(join *flow.Join, wanted func() flow.ColumnSet) {
	for _, side := range join.Sides {
		switch side.Input.(type) {
		case *flow.Function:
			if r.worthAny(flow.KindJoin, side.Input) {
				r.add(FactorizeFunction(join, side.Role))
			}
		case *flow.Aggregate:
			if r.worthAny(flow.KindJoin, side.Input) {
				r.add(FactorizeAggregate(join, side.Role, wanted()))
			}
		case *flow.Union:
			if r.worthAny(flow.KindJoin, side.Input) {
				r.add(DistributeJoin(join, side.Role, wanted()))
			}
		}
	}
}
