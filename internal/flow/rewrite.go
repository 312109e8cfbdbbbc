package flow

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
)

// Rewrite stands for another operation: it gives the same rows, and has each of that one's columns, or at least
// each that anything mentions.
type Rewrite struct {
	Op Operation
	// rename is nil if no column's ID has changed. It works on request, since few of a join's columns are ever read.
	rename func(expr.ColumnID) expr.ColumnID
}

// Keep returns the rewrite that changes no column's ID.
func Keep(op Operation) Rewrite { return Rewrite{Op: op} }

// Changes reports whether the rewrite is any different from the operation that it stands for.
func (r Rewrite) Changes(original Operation) bool {
	if r.Op.ID() != original.ID() {
		return true
	}
	if r.rename != nil {
		for id := range original.Schema() {
			if r.rename(id) != id {
				return true
			}
		}
	}
	return false
}

// Column returns the ID in Op of a column of the operation that it stands for.
func (r Rewrite) Column(id expr.ColumnID) expr.ColumnID {
	if r.rename == nil {
		return id
	}
	return r.rename(id)
}

// Under returns the rewrite with another operation, which has the columns of Op under the same IDs.
func (r Rewrite) Under(op Operation) Rewrite { return Rewrite{Op: op, rename: r.rename} }

// Filtered applies predicates, over the columns of what the rewrite stands for, after it.
func (r Rewrite) Filtered(predicates []*expr.Expr) Rewrite {
	return r.Under(NewFilter(r.Op, r.Exprs(predicates)...))
}

type renames map[expr.ColumnID]expr.ColumnID

func (r renames) add(before, after expr.ColumnID) { r[before] = after }

// with names further columns. Even one that keeps its ID must not reach r, which knows only its own.
func (r Rewrite) with(more renames) Rewrite {
	if r.rename == nil {
		maps.DeleteFunc(more, func(before, after expr.ColumnID) bool { return before == after })
	}
	if len(more) == 0 {
		return r
	}
	rest := r.rename
	return Rewrite{Op: r.Op, rename: func(id expr.ColumnID) expr.ColumnID {
		if to, found := more[id]; found {
			return to
		}
		return Rewrite{rename: rest}.Column(id)
	}}
}

// except makes sure that columns which Op lacks are not taken for others.
func (r Rewrite) except(dropped func(expr.ColumnID) bool) Rewrite {
	return Rewrite{Op: r.Op, rename: func(id expr.ColumnID) expr.ColumnID {
		if dropped(id) {
			return "(dropped)/" + id
		}
		return r.Column(id)
	}}
}

// Inverse returns the rewrite by which original stands for Op, which must have no column of its own.
func (r Rewrite) Inverse(original Operation) Rewrite {
	back := renames{}
	if r.rename != nil {
		for _, id := range original.Schema().IDs() {
			back.add(r.rename(id), id)
		}
	}
	return Keep(original).with(back)
}

// Columns applies Column to a list.
func (r Rewrite) Columns(ids []expr.ColumnID) []expr.ColumnID {
	renamed := make([]expr.ColumnID, len(ids))
	for i, id := range ids {
		renamed[i] = r.Column(id)
	}
	return renamed
}

// Expr carries an expression over to Op.
func (r Rewrite) Expr(e *expr.Expr) *expr.Expr {
	if r.rename == nil {
		return e
	}
	return e.Rename(r.Column)
}

// Exprs applies Expr to a list.
func (r Rewrite) Exprs(exprs []*expr.Expr) []*expr.Expr {
	if r.rename == nil {
		return slices.Clone(exprs)
	}
	return RenameAll(exprs, r.rename)
}

// RenameAll returns the expressions reading other columns.
func RenameAll(exprs []*expr.Expr, rename func(expr.ColumnID) expr.ColumnID) []*expr.Expr {
	renamed := make([]*expr.Expr, len(exprs))
	for i, e := range exprs {
		renamed[i] = e.Rename(rename)
	}
	return renamed
}

// NewRewrite returns the rewrite by which op stands for original.
func NewRewrite(original, op Operation, rename func(expr.ColumnID) expr.ColumnID) Rewrite {
	return Rewrite{Op: op, rename: func(id expr.ColumnID) expr.ColumnID {
		if _, found := original.Column(id); found {
			return rename(id)
		}
		return id
	}}
}

// Then composes this rewrite with a rewrite of its result.
func (r Rewrite) Then(next Rewrite) Rewrite {
	switch {
	case r.rename == nil:
		return next
	case next.rename == nil:
		return r.Under(next.Op)
	}
	first, second, known := r.rename, next.rename, renames{}
	// Remembering keeps a long chain of rewrites, each with its inputs' chains, from being followed again and again.
	return Rewrite{Op: next.Op, rename: func(id expr.ColumnID) expr.ColumnID {
		to, found := known[id]
		if !found {
			to = second(first(id))
			known[id] = to
		}
		return to
	}}
}

// Transform rebuilds operations from the sources up. It asks replace first, and looks below only where that
// declines. The function that it returns remembers its answers, so shared operations stay shared.
func Transform(replace func(op Operation, transform func(Operation) Rewrite) (Rewrite, bool)) func(Operation) Rewrite {
	done := map[ID]Rewrite{}
	var transform func(Operation) Rewrite
	transform = func(op Operation) Rewrite {
		result, found := done[op.ID()]
		if found {
			return result
		}
		if result, found = replace(op, transform); !found {
			result = Rebuild(op, transform)
		}
		done[op.ID()] = result
		return result
	}
	return transform
}

// Rebuild returns the operation over the rewrites of its inputs.
func Rebuild(op Operation, rewrite func(Operation) Rewrite) Rewrite {
	inputs := make([]Rewrite, len(op.Inputs()))
	changed := false
	for i, input := range op.Inputs() {
		inputs[i] = rewrite(input)
		changed = changed || inputs[i].Changes(input)
	}
	if !changed {
		return Keep(op)
	}
	return op.Over(inputs)
}

// Substitute continues this rewrite by putting another in the place of a part of its result, or of all of it.
func (r Rewrite) Substitute(part Operation, by Rewrite) Rewrite {
	if r.Op.ID() == part.ID() {
		return r.Then(by)
	}
	return r.Then(Transform(func(op Operation, _ func(Operation) Rewrite) (Rewrite, bool) {
		if op.ID() == part.ID() {
			return by, true
		}
		return Keep(op), op.Depth() <= part.Depth() || Arbitrary(op)
	})(r.Op))
}
