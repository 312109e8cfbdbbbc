package match

import (
	"slices"

	"coal.dev/coal/internal/flow"
)

// windows sorts once for two windows of one input that sort alike. More calls change no column's ID.
func windows(added, referent *flow.Window) []Match {
	calls := slices.Concat(added.Calls, referent.Calls)
	if added.Input.ID() != referent.Input.ID() || !added.SortsLike(referent) || anyVolatile(added.ExprsFor(calls)) {
		return nil
	}
	shared := flow.NewWindow(added.Input, added.Partition, added.Order, calls)
	return []Match{{Shared: shared, New: flow.Keep(shared), Referent: flow.Keep(shared)}}
}
