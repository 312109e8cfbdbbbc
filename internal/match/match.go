// Package match compares an operation of a new flow with one of the referent, and reorders both so that what
// they have in common is one operation. It also narrows such an operation again, when its consumers have changed.
package match

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
)

// Match is a way to make two operations share work.
type Match struct {
	// Shared is the operation that both then are, or read.
	Shared flow.Operation
	// New and Referent stand for the two operations.
	New, Referent flow.Rewrite
	// Pruned is set if they leave out lookups, and so stand for them only in the design that they were compared in.
	Pruned bool
}

// Outcome is what comparing two operations comes to. The first four are the paper's.
type Outcome int

// The outcomes.
const (
	// Fork is no match: both stay as they are.
	Fork Outcome = iota
	// Full is a match in which the two become one.
	Full
	// ReferentServes is a partial match: the new operation does the rest of its work on the referent's result.
	ReferentServes
	// NewServes is the reverse.
	NewServes
	// Generalized is a partial match in which both read an operation that neither was.
	Generalized
)

// Outcome classifies the match.
func (m Match) Outcome() Outcome {
	if m.Shared == nil {
		return Fork
	}
	switch isNew, isReferent := m.New.Op.ID() == m.Shared.ID(), m.Referent.Op.ID() == m.Shared.ID(); {
	case isNew && isReferent:
		return Full
	case isReferent:
		return ReferentServes
	case isNew:
		return NewServes
	default:
		return Generalized
	}
}

// Sizes is what comparing asks of an estimator, to choose among generalizations that are all valid.
type Sizes interface {
	// Rows estimates the size of an operation's result.
	Rows(op flow.Operation) float64
	// Share estimates the share of an operation's rows on which a predicate holds.
	Share(op flow.Operation, predicate *expr.Expr) float64
}

// Matcher compares operations. It remembers how it has unfolded them, and so is for one goroutine.
type Matcher struct {
	sizes  Sizes
	unfold func(flow.Operation) flow.Rewrite
}

// NewMatcher returns a Matcher.
func NewMatcher(sizes Sizes) *Matcher { return &Matcher{sizes: sizes, unfold: rules.Unfolder()} }

// Compare returns the matches between two operations; none is a Fork. It finds one only where their inputs are the same
// already, but for filters and joins that can be moved out of the way: that is the paper's invariant I2. The design
// says which columns their consumers mention.
func (m *Matcher) Compare(design *flow.Graph, added, referent flow.Operation) []Match {
	switch added := added.(type) {
	case *flow.Filter:
		return ofKind(added, referent, m.filters)
	case *flow.Function:
		return ofKind(added, referent, functions)
	case *flow.Window:
		return ofKind(added, referent, m.windows)
	case *flow.Limit:
		return ofKind(added, referent, limits)
	case *flow.Union:
		return ofKind(added, referent, m.unions)
	case *flow.Join:
		if join, isJoin := referent.(*flow.Join); isJoin {
			return m.joins(design, added, join)
		}
		return swapped(ofKind(added, referent, m.joinUnder(design)))
	case *flow.Aggregate:
		if join, isJoin := referent.(*flow.Join); isJoin {
			return m.joinUnder(design)(join, added)
		}
		return ofKind(added, referent, m.aggregates)
	default:
		return nil // The others match only when they are equal, and then they are one already.
	}
}

func ofKind[Added, Referent flow.Operation](
	added Added, referent flow.Operation, compare func(Added, Referent) []Match,
) []Match {
	if same, ok := referent.(Referent); ok {
		return compare(added, same)
	}
	return nil
}

func swapped(matches []Match) []Match {
	for i, match := range matches {
		matches[i].New, matches[i].Referent = match.Referent, match.New
	}
	return matches
}
