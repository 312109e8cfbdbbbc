package match

import "coal.dev/coal/internal/flow"

// filters lets the stricter of two filters read the weaker, or both read the predicates that they share.
func filters(added, referent *flow.Filter) []Match {
	match, aligned := align(added, referent)
	if base, _ := meet(added, referent); !aligned || match.Shared.ID() == base.ID() {
		return nil
	}
	return []Match{match}
}
