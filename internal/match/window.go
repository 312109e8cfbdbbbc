package match

import (
	"slices"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// windows sorts once for two windows that sort alike. Filters in which their inputs differ move above it.
func (m *Matcher) windows(added, referent *flow.Window) []Match {
	calls := slices.Concat(added.Calls, referent.Calls)
	if !added.SortsLike(referent) || anyVolatile(added.ExprsFor(calls)) {
		return nil
	}
	inputs, aligned := m.align(added.Input, referent.Input)
	if !aligned {
		return nil
	}
	shared := flow.NewWindow(inputs.Shared, added.Partition, added.Order, calls)
	first, firstValid := readWindow(shared, added.Over([]flow.Rewrite{inputs.New}))
	second, secondValid := readWindow(shared, referent.Over([]flow.Rewrite{inputs.Referent}))
	if !firstValid || !secondValid {
		return nil
	}
	return []Match{{Shared: shared, New: first, Referent: second}}
}

// readWindow continues the rewrite of a window, which reads the shared one's input or a filter of it.
func readWindow(shared *flow.Window, rewrite flow.Rewrite) (flow.Rewrite, bool) {
	window := rewrite.Op.(*flow.Window)
	if window.Input.ID() == shared.Input.ID() {
		return rewrite.Under(shared), true // More calls change no column's ID.
	}
	swapped, valid := rules.SwapWindowFilter(window, window.Input.(*flow.Filter))
	if !valid {
		return flow.Rewrite{}, false
	}
	return rewrite.Then(swapped.Substitute(swapped.Op.Inputs()[0], flow.Keep(shared))), true
}
