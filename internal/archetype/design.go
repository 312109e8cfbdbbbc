package archetype

import (
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

// Of decomposes a design's operations.
func Of(graph *flow.Graph) []Pattern[flow.ID] {
	return Decompose(ids(graph.Operations()), func(id flow.ID) Activity[flow.ID] {
		op := graph.Node(id).Op
		activity := Activity[flow.ID]{Inputs: ids(op.Inputs()), Lookup: op.Kind() == flow.KindSurrogateKey}
		if join, isJoin := op.(*flow.Join); isJoin {
			if main, found := taxonomy.PrimarySide(join); found {
				activity.Inputs[0], activity.Inputs[main] = activity.Inputs[main], activity.Inputs[0]
				activity.Lookup = true
			}
		}
		return activity
	})
}

func ids(ops []flow.Operation) []flow.ID {
	ids := make([]flow.ID, len(ops))
	for i, op := range ops {
		ids[i] = op.ID()
	}
	return ids
}
