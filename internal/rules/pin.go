package rules

import (
	"slices"

	"coal.dev/coal/internal/flow"
)

// pinned puts a limit of all rows, which no rule passes, above each operation that is read more than once and whose
// values depend on the order of its rows. Computed apart for each reader, a sum of floats may not equal itself.
func pinned(targets []*flow.Target) []*flow.Target {
	reads := map[flow.ID]int{}
	for _, op := range slices.Backward(flow.Operations(targets...)) {
		times := min(reads[op.ID()], 2)
		if flow.Arbitrary(op) || op.Kind() == flow.KindTarget {
			times = 1
		}
		for _, input := range op.Inputs() {
			reads[input.ID()] += times
		}
	}
	pin := func(op flow.Operation, transform func(flow.Operation) flow.Rewrite) (flow.Rewrite, bool) {
		if reads[op.ID()] < 2 || !seesOrder(op) {
			return flow.Rewrite{}, false
		}
		rebuilt := flow.Rebuild(op, transform)
		return rebuilt.Under(flow.NewLimit(rebuilt.Op, nil, 0, flow.AllRows)), true
	}
	transform, result := flow.Transform(pin), make([]*flow.Target, len(targets))
	for i, target := range targets {
		result[i] = flow.AsTarget(transform(target))
	}
	return result
}

func seesOrder(op flow.Operation) bool {
	switch op := op.(type) {
	case *flow.Aggregate:
		return slices.ContainsFunc(op.Measures, func(measure flow.Measure) bool {
			return measure.Summary == flow.Sum && measure.Type.IsFloat() || measure.Summary == flow.StringAgg
		})
	case *flow.Window:
		return slices.ContainsFunc(op.Calls, func(call flow.Call) bool {
			return call.Summary == flow.Sum && call.Type.IsFloat()
		})
	default:
		return false
	}
}
