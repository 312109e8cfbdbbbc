package rules

import (
	"slices"

	"coal.dev/coal/internal/flow"
)

var (
	limitsSortAlike = demand("a limit reads only one that sorts alike")
	limitLiesWithin = demand("a limit reads only one that has all its rows")
)

// SplitLimit takes a limit's rows from a longer limit of the same input.
func SplitLimit(short, long *flow.Limit) (flow.Rewrite, bool) {
	skipped := short.Offset - long.Offset
	if !limitsSortAlike.holds(slices.Equal(short.Order, long.Order)) ||
		!limitLiesWithin.holds(skipped >= 0 && skipped <= long.Count-short.Count) {
		return flow.Rewrite{}, false
	}
	return flow.Keep(flow.NewLimit(long, short.Order, skipped, short.Count)), true
}
