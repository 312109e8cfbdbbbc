package translate

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// carrier restates an expression over a later operation. Nil changes nothing.
type carrier func(*expr.Expr) *expr.Expr

func (c carrier) one(e *expr.Expr) *expr.Expr {
	if c == nil {
		return e
	}
	return c(e)
}

func (c carrier) all(exprs []*expr.Expr) []*expr.Expr {
	carried := make([]*expr.Expr, len(exprs))
	for i, e := range exprs {
		carried[i] = c.one(e)
	}
	return carried
}

func (c carrier) then(next carrier) carrier {
	if c == nil {
		return next
	}
	return func(e *expr.Expr) *expr.Expr { return next.one(c(e)) }
}

func renaming(rename func(expr.ColumnID) expr.ColumnID) carrier {
	return func(e *expr.Expr) *expr.Expr { return e.Rename(rename) }
}

// replacing puts values in the place of columns.
func replacing(values map[expr.ColumnID]*expr.Expr) carrier {
	return func(e *expr.Expr) *expr.Expr {
		return e.Rewrite(func(part *expr.Expr) *expr.Expr {
			if part.Op() != expr.Column {
				return nil
			}
			return values[part.Column()]
		})
	}
}

// through gives an operation's columns the IDs that they have as one side of a join.
func through(role flow.Role) func(expr.ColumnID) expr.ColumnID {
	return func(id expr.ColumnID) expr.ColumnID {
		if isPlaceholder(id) {
			return id
		}
		return role.Column(id)
	}
}

// outOf undoes through.
func outOf(role flow.Role) func(expr.ColumnID) expr.ColumnID {
	return func(id expr.ColumnID) expr.ColumnID {
		if role.Owns(id) {
			return flow.Inner(id)
		}
		return id
	}
}

// standIn is a column for a value whose operation is not built yet.
func standIn(typ expr.Type, definition ...string) *expr.Expr {
	return expr.Ref(expr.ColumnID("?"+expr.Hash(definition...)), typ, true)
}

// settled makes the present operation the one that expressions are bound to.
func (r relation) settled() relation {
	r.carry = nil
	return r
}

// following takes a step, and also returns what carries expressions across that step alone.
func (r relation) following(step func(relation) relation) (relation, carrier) {
	result := step(r.settled())
	change := result.carry
	result.carry = r.carry.then(change)
	return result, change
}
