package match

import (
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// limits lets a top 10 read a top 100.
func limits(added, referent *flow.Limit) []Match {
	if added.Input.ID() != referent.Input.ID() {
		return nil
	}
	if read, valid := rules.SplitLimit(added, referent); valid {
		return []Match{{Shared: referent, New: read, Referent: flow.Keep(referent)}}
	}
	if read, valid := rules.SplitLimit(referent, added); valid {
		return []Match{{Shared: added, New: flow.Keep(added), Referent: read}}
	}
	return nil
}
