package archetype

import (
	"slices"

	"coal.dev/coal/internal/flow"
)

// Of decomposes a design's operations.
func Of(graph *flow.Graph) []Pattern[flow.ID] {
	return Decompose(ids(graph.Operations()), func(id flow.ID) Activity[flow.ID] {
		op := graph.Node(id).Op
		activity := Activity[flow.ID]{Inputs: ids(op.Inputs()), Lookup: op.Kind() == flow.KindSurrogateKey}
		if join, isJoin := op.(*flow.Join); isJoin {
			if main, found := mainSide(join); found {
				activity.Inputs[0], activity.Inputs[main] = activity.Inputs[main], activity.Inputs[0]
				activity.Lookup = true
			}
		}
		return activity
	})
}

// mainSide finds the side whose rows a join gives once each, because all the others are left joins to unique keys.
func mainSide(join *flow.Join) (main int, found bool) {
	main = slices.IndexFunc(join.Sides, func(side flow.Side) bool { return !side.Optional })
	for i, side := range join.Sides {
		if i != main && (!side.Optional || !join.ToOne(side, func(flow.Role) bool { return true })) {
			return 0, false
		}
	}
	return main, true
}

func ids(ops []flow.Operation) []flow.ID {
	ids := make([]flow.ID, len(ops))
	for i, op := range ops {
		ids[i] = op.ID()
	}
	return ids
}
