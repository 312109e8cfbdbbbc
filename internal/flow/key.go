package flow

import (
	"slices"

	"coal.dev/coal/internal/expr"
)

// Key is a set of columns on which no two rows agree. The empty key means at most one row.
type Key []expr.ColumnID

// Within reports whether each of the key's columns is among those given.
func (k Key) Within(has func(expr.ColumnID) bool) bool {
	return !slices.ContainsFunc(k, func(id expr.ColumnID) bool { return !has(id) })
}

func keysWithin(keys []Key, has func(expr.ColumnID) bool) []Key {
	return slices.DeleteFunc(slices.Clone(keys), func(key Key) bool { return !key.Within(has) })
}

// Unique reports whether no two rows of an operation agree on the given columns.
func Unique(op Operation, given func(expr.ColumnID) bool) bool {
	return slices.ContainsFunc(op.Keys(), func(key Key) bool { return key.Within(given) })
}

// ToOne reports whether, under some predicates, a row of the known sides matches at most one row of this side.
func (s Side) ToOne(predicates []*expr.Expr, known func(Role) bool) bool {
	var bound []expr.ColumnID
	for _, predicate := range predicates {
		if a, b, ok := EquatedColumns(predicate); ok {
			if s.Role.Owns(b) {
				a, b = b, a
			}
			if s.Role.Owns(a) && !s.Role.Owns(b) && known(RoleOf(b)) {
				bound = append(bound, Inner(a))
			}
		}
	}
	return Unique(s.Input, func(id expr.ColumnID) bool { return slices.Contains(bound, id) })
}

// ToOne reports whether a row of the known sides matches at most one row of the given side.
func (j *Join) ToOne(side Side, known func(Role) bool) bool {
	if side.Optional {
		return side.ToOne(side.On, known)
	}
	return side.ToOne(j.Conditions, known)
}

// Keys implements Operation. A row of the join is one row of each side, so their keys together are a key; the
// sides that the others determine are left out of it.
func (j *Join) Keys() []Key {
	j.deriveKeys.Do(func() {
		for _, start := range j.Sides {
			if !start.Optional {
				j.keys = append(j.keys, j.keysFrom(start)...)
			}
		}
		slices.SortStableFunc(j.keys, func(a, b Key) int { return len(a) - len(b) })
		j.keys = j.keys[:min(len(j.keys), maxKeys)]
	})
	return j.keys
}

// maxKeys bounds the keys that a join keeps, which would multiply with each join above it.
const maxKeys = 8

func (j *Join) keysFrom(start Side) []Key {
	known, rest := map[Role]bool{start.Role: true}, Key{}
	for len(known) < len(j.Sides) {
		next := slices.IndexFunc(j.Sides, func(side Side) bool {
			return !known[side.Role] && j.determined(side, known)
		})
		if next < 0 {
			next = slices.IndexFunc(j.Sides, func(side Side) bool { return !known[side.Role] && !side.Optional })
			if next < 0 || len(j.Sides[next].Input.Keys()) == 0 {
				return nil
			}
			rest = append(rest, j.Sides[next].Role.columns(j.Sides[next].Input.Keys()[0])...)
		}
		known[j.Sides[next].Role] = true
	}
	var keys []Key
	for _, key := range start.Input.Keys() {
		keys = append(keys, append(start.Role.columns(key), rest...))
	}
	return keys
}

// determined reports whether the rows of the known sides decide the row of another.
func (j *Join) determined(side Side, known map[Role]bool) bool {
	decided := func(id expr.ColumnID) bool { return known[RoleOf(id)] || side.Role.Owns(id) }
	return j.ToOne(side, func(role Role) bool { return known[role] }) &&
		!slices.ContainsFunc(side.On, func(e *expr.Expr) bool { return !e.ReadsOnly(decided) || e.Volatile() })
}

func (r Role) columns(ids []expr.ColumnID) []expr.ColumnID {
	own := make([]expr.ColumnID, len(ids))
	for i, id := range ids {
		own[i] = r.Column(id)
	}
	return own
}

// TrustedSources names the sources whose declared keys the Trusted sides of a join rely on.
func TrustedSources(op Operation) (sources []string) {
	if join, isJoin := op.(*Join); isJoin {
		for _, side := range join.Sides {
			if side.Trusted {
				sources = append(sources, side.Input.Sources()...)
			}
		}
	}
	return sources
}
