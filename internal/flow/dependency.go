package flow

import (
	"slices"

	"coal.dev/coal/internal/expr"
)

// Dependency is a functional dependency: rows that agree on From agree on To, NULL being a value like any other.
type Dependency struct {
	From, To []expr.ColumnID
}

// Dependencies are those that hold in an operation's result, if the sources' declared keys hold. They may pass
// through columns that the operation has dropped.
type Dependencies []Dependency

// Closure returns the given columns, and all that they determine.
func (d Dependencies) Closure(given ...expr.ColumnID) ColumnSet {
	known, used := ColumnSet{}.Add(given...), make([]bool, len(d))
	for grown := true; grown; {
		grown = false
		for i, dependency := range d {
			if !used[i] && Key(dependency.From).Within(known.Has) {
				used[i], grown = true, true
				known.Add(dependency.To...)
			}
		}
	}
	return known
}

// DependenciesOf derives an operation's dependencies. Those of its inputs are asked of the caller, who may well
// remember them.
func DependenciesOf(op Operation, of func(Operation) Dependencies) Dependencies {
	var found Dependencies
	switch op := op.(type) {
	case *Filter:
		return append(slices.Clip(of(op.Input)), equalitiesIn(op.Predicates)...)
	case *Function:
		return append(slices.Clip(of(op.Input)), definitionsIn(op.Exprs)...)
	case *SurrogateKey:
		if found = slices.Clip(of(op.Input)); !op.Key.Volatile() {
			found = append(found, Dependency{expr.Columns(op.Key), Key{op.Generated()}})
		}
		return found
	case *Projection, *Limit, *Splitter:
		return of(op.Inputs()[0])
	case *Join:
		return op.dependencies(of)
	case *Aggregate:
		found = op.amongGroups(append(slices.Clip(of(op.Input)), definitionsIn(op.Groups)...))
	case *Window, *Series:
		found = slices.Clip(of(op.Inputs()[0]))
	}
	for _, key := range op.Keys() {
		found = append(found, Dependency{key, op.Schema().IDs()})
	}
	return found
}

func equalitiesIn(predicates []*expr.Expr) Dependencies {
	var found Dependencies
	for _, predicate := range predicates {
		if a, b, ok := EquatedColumns(predicate); ok {
			found = append(found, Dependency{Key{a}, Key{b}}, Dependency{Key{b}, Key{a}})
		} else if args := predicate.Args(); predicate.Op() == expr.Equal && args[0].Op() == expr.Column && args[1].IsValue() {
			found = append(found, Dependency{nil, Key{args[0].Column()}})
		}
	}
	return found
}

func definitionsIn(exprs []*expr.Expr) Dependencies {
	var found Dependencies
	for _, e := range exprs {
		if e.Op() != expr.Column && !e.Volatile() {
			found = append(found, Dependency{expr.Columns(e), Key{ColumnOf(e)}})
		}
	}
	return found
}

// amongGroups keeps what each single group determines of the others. A dropped column's ID may come back above the
// aggregate, so none is mentioned.
func (a *Aggregate) amongGroups(below Dependencies) Dependencies {
	var found Dependencies
	for _, group := range a.Groups {
		determined := below.Closure(ColumnOf(group)).within(a)
		if len(determined) > 1 {
			found = append(found, Dependency{Key{ColumnOf(group)}, determined.Sorted()})
		}
	}
	return found
}

func (j *Join) dependencies(of func(Operation) Dependencies) Dependencies {
	found := equalitiesIn(j.Conditions)
	for _, side := range j.Sides {
		present := func(id expr.ColumnID) bool {
			column, has := side.Input.Column(id)
			return has && !column.Nullable
		}
		for _, dependency := range of(side.Input) {
			// A padded row agrees with a real one on what is NULL in both.
			if !side.Optional || slices.ContainsFunc(dependency.From, present) {
				found = append(found, Dependency{side.Role.columns(dependency.From), side.Role.columns(dependency.To)})
			}
		}
		if side.Optional && expr.AllMovable(side.On) && j.ToOne(side, func(Role) bool { return true }) {
			preserved := slices.DeleteFunc(expr.Columns(side.On...), side.Role.Owns)
			found = append(found, Dependency{preserved, side.Role.columns(side.Input.Schema().IDs())})
		}
	}
	return found
}
