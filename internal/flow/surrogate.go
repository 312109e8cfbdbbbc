package flow

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
)

// SurrogateKey adds the number that a lookup has for each row's origin and natural key, or NULL for a NULL key.
//
// It has a side effect: it mints a number for each key that the lookup lacks. So no rule shows it other rows than
// those that it was written for, except that a watermark may keep old ones from it.
type SurrogateKey struct {
	properties
	Input Operation
	// Lookup names a table of the warehouse. Origin keeps the keys of several systems apart in it.
	Lookup, Origin string
	// Key is the natural key, as text.
	Key *expr.Expr
}

// NewSurrogateKey returns a SurrogateKey.
func NewSurrogateKey(input Operation, lookup, origin string, key *expr.Expr) *SurrogateKey {
	key = ScopeOf(input).bind(expr.Call(expr.Cast, expr.Of(expr.Text), key))
	s := &SurrogateKey{Input: input, Lookup: lookup, Origin: origin, Key: key}
	s.properties = identify(KindSurrogateKey, []Operation{input}, lookup, origin, key.Key())
	s.schema, s.keys = maps.Clone(input.Schema()), input.Keys()
	s.schema[s.Generated()] = Column{Type: expr.Of(expr.BigInt), Nullable: key.Nullable(), Hint: lookup}
	return s
}

// Generated returns the column of the surrogate key, a bigint. The input is no part of its definition: in one run, a
// natural key has the same number everywhere.
func (s *SurrogateKey) Generated() expr.ColumnID {
	return generated(string(KindSurrogateKey), s.Lookup, s.Origin, s.Key.Key())
}

// Reads implements Operation.
func (s *SurrogateKey) Reads(wanted ColumnSet) []ColumnSet {
	if !wanted[s.Generated()] {
		return []ColumnSet{wanted.With()}
	}
	return []ColumnSet{wanted.With(expr.Columns(s.Key)...).within(s.Input)}
}

// Over implements Operation.
func (s *SurrogateKey) Over(inputs []Rewrite) Rewrite {
	over := NewSurrogateKey(inputs[0].Op, s.Lookup, s.Origin, inputs[0].Expr(s.Key))
	return inputs[0].Under(over).with(renames{s.Generated(): over.Generated()})
}

func (s *SurrogateKey) narrow(wanted ColumnSet) Operation {
	if !wanted[s.Generated()] {
		return s.Input
	}
	return s
}

// Lookups names the lookups of the surrogate keys that feed some targets, sorted.
func Lookups(targets ...*Target) []string {
	var names []string
	Walk(targets, func(op Operation) {
		if key, isKey := op.(*SurrogateKey); isKey {
			names = append(names, key.Lookup)
		}
	})
	slices.Sort(names)
	return slices.Compact(names)
}
