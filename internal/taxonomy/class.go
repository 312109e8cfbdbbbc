// Package taxonomy has the classes of ETL activities and their normal form. A particle is one task, an atom is a
// particle with its schemata, a molecule is a chain of particles, and a compound is a whole design.
package taxonomy

import (
	"slices"

	"coal.dev/coal/internal/flow"
)

// Class says how the rows that an activity gives relate to those that it takes, as `coal plan` prints it.
type Class string

// The classes.
const (
	OneToOne   Class = "1:1"
	OneToMany  Class = "1:M"
	ManyToOne  Class = "N:1"
	NoneToMany Class = "0:M"
	ManyToMany Class = "N:M"
	// PrimaryFlow gives one row for each row of one input, with what it looks up for it.
	PrimaryFlow Class = "primary flow"
	Combinator  Class = "combinator"
	Router      Class = "router"
	Filter      Class = "filter"
)

// ClassOf returns the class of an operation.
func ClassOf(op flow.Operation) Class {
	switch op := op.(type) {
	case *flow.Source, *flow.Function, *flow.Projection, *flow.Result, *flow.Target:
		return OneToOne
	case *flow.Filter:
		return Filter
	case *flow.Aggregate:
		return ManyToOne
	case *flow.Values:
		return NoneToMany
	case *flow.Series:
		if values, isValues := op.Input.(*flow.Values); isValues && len(values.Rows) == 1 {
			return NoneToMany
		}
		return OneToMany
	case *flow.Union, *flow.Voter:
		return Combinator
	case *flow.Splitter:
		return Router
	case *flow.SurrogateKey:
		return PrimaryFlow
	case *flow.Join:
		if _, found := PrimarySide(op); found {
			return PrimaryFlow
		}
		return Combinator
	default: // Windows and limits, whose rows depend on each other.
		return ManyToMany
	}
}

// PrimarySide finds the side whose rows a join gives once each, because all the others are left joins to unique keys.
func PrimarySide(join *flow.Join) (primary int, found bool) {
	primary = slices.IndexFunc(join.Sides, func(side flow.Side) bool { return !side.Optional })
	for i, side := range join.Sides {
		if i != primary && (!side.Optional || !join.ToOne(side, func(flow.Role) bool { return true })) {
			return 0, false
		}
	}
	return primary, true
}
