// Package rules has the equivalence rules, one a file. Each makes a transition: it returns a flow.Rewrite that
// gives the same rows as the operation that it was given, or reports that its condition does not hold.
//
// What a rule asks of schemata is the swap test of package taxonomy. Its other conditions are about the rows.
//
// No transition lets an expression that can fail see a row that it did not see before, or repeats a volatile one.
package rules

// condition is one thing that must hold for a rule to keep the rows.
type condition string

// The tests waive each of the conditions in turn, and demand that wrong rows follow. Nothing else sets waived.
var (
	conditions []condition
	waived     condition
)

func demand(what string) condition {
	conditions = append(conditions, condition(what))
	return condition(what)
}

func (c condition) holds(met bool) bool { return met || c == waived }
