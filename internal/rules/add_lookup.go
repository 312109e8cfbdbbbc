package rules

import "coal.dev/coal/internal/flow"

var (
	// A foreign key says how to join, never that a match exists.
	lookupIsOptional = demand("a side that is added to a join drops no row")
	lookupIsUnique   = demand("a side that is added to a join repeats no row")
	lookupIsChecked  = demand("the key of a side that is added to a join is checked in the run")
)

// addsLookup reports whether a side of a general join leaves the rows of the others as they are.
func addsLookup(general *flow.Join, side flow.Side) bool {
	return lookupIsOptional.holds(side.Optional) && lookupIsChecked.holds(side.Trusted) &&
		lookupIsUnique.holds(general.ToOne(side, func(flow.Role) bool { return true }))
}
