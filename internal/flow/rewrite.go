package flow

import "coal.dev/coal/internal/expr"

// Rewrite stands for another operation: it gives the same rows, and has each of that one's columns.
type Rewrite struct {
	Op Operation
	// Renamed gives the new ID of each column whose ID has changed.
	Renamed map[expr.ColumnID]expr.ColumnID
}

// Keep returns the rewrite that changes no column's ID.
func Keep(op Operation) Rewrite { return Rewrite{Op: op} }

// Column returns the ID in Op of a column of the operation that it stands for.
func (r Rewrite) Column(id expr.ColumnID) expr.ColumnID {
	if renamed, found := r.Renamed[id]; found {
		return renamed
	}
	return id
}

func (r Rewrite) rename(before, after expr.ColumnID) {
	if before != after {
		r.Renamed[before] = after
	}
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
	if len(r.Renamed) == 0 {
		return e
	}
	return e.Rename(r.Column)
}

// Exprs applies Expr to a list.
func (r Rewrite) Exprs(exprs []*expr.Expr) []*expr.Expr { return RenameAll(exprs, r.Column) }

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
	renamed := map[expr.ColumnID]expr.ColumnID{}
	for id := range original.Schema() {
		if to := rename(id); to != id {
			renamed[id] = to
		}
	}
	return Rewrite{Op: op, Renamed: renamed}
}

// Then composes this rewrite of original with a rewrite of its result.
func (r Rewrite) Then(original Operation, next Rewrite) Rewrite {
	return NewRewrite(original, next.Op, func(id expr.ColumnID) expr.ColumnID { return next.Column(r.Column(id)) })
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
		changed = changed || inputs[i].Op.ID() != input.ID() || len(inputs[i].Renamed) > 0
	}
	if !changed {
		return Keep(op)
	}
	return op.Over(inputs)
}

// Refine continues this rewrite of original by rewriting a part of its result: the result itself, or an input of it.
func (r Rewrite) Refine(original, part Operation, next Rewrite) Rewrite {
	if r.Op.ID() == part.ID() {
		return r.Then(original, next)
	}
	return r.Then(original, Rebuild(r.Op, func(input Operation) Rewrite {
		if input.ID() == part.ID() {
			return next
		}
		return Keep(input)
	}))
}
