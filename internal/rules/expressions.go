package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

func partition(exprs []*expr.Expr, chosen func(*expr.Expr) bool) (yes, no []*expr.Expr) {
	for _, e := range exprs {
		if chosen(e) {
			yes = append(yes, e)
		} else {
			no = append(no, e)
		}
	}
	return yes, no
}

func anyVolatile(exprs []*expr.Expr) bool { return slices.ContainsFunc(exprs, (*expr.Expr).Volatile) }

// belongsTo reports whether an expression over a join reads one side, and that alone.
func belongsTo(role flow.Role, e *expr.Expr) bool {
	return taxonomy.Into(role).Admits(e) && len(expr.Columns(e)) > 0
}

// around returns an operation of one input, with predicates applied before it and after it.
func around(op flow.Operation, below, above []*expr.Expr) flow.Rewrite {
	input := flow.Where(op.Inputs()[0], expr.Conjuncts(below...)...)
	return op.Over([]flow.Rewrite{flow.Keep(input)}).Filtered(above)
}

// definitions has the expression behind each column that a function or a grouping gives.
type definitions map[expr.ColumnID]*expr.Expr

func define(exprs []*expr.Expr) definitions {
	defined := make(definitions, len(exprs))
	for _, e := range exprs {
		defined[flow.ColumnOf(e)] = e
	}
	return defined
}

func (d definitions) has(id expr.ColumnID) bool { return d[id] != nil }

// inline restates an expression by the definitions of its columns, and reports whether it is still of a sensible size.
func (d definitions) inline(e *expr.Expr) (*expr.Expr, bool) {
	return flow.Inline(e, func(id expr.ColumnID) *expr.Expr { return d[id] })
}

// split returns the predicates that may move, restated by the definitions, and the rest.
func (d definitions) split(predicates []*expr.Expr, mayMove func(*expr.Expr) bool) (below, above []*expr.Expr) {
	for _, predicate := range predicates {
		if restated, small := d.inline(predicate); small && mayMove(predicate) {
			below = append(below, restated)
		} else {
			above = append(above, predicate)
		}
	}
	return below, above
}

// overGroups restates expressions over an aggregate's input as expressions over its groups, if all can be.
func overGroups(exprs, groups []*expr.Expr) ([]*expr.Expr, bool) {
	restated, possible := make([]*expr.Expr, len(exprs)), true
	for i, e := range exprs {
		possible = possible && taxonomy.Follows(e, groups)
		restated[i] = e.Rewrite(func(part *expr.Expr) *expr.Expr {
			if part.Op() != expr.Constant && expr.Contains(groups, part) {
				if part.Op() == expr.Column {
					return part
				}
				return expr.Ref(flow.ColumnOf(part), part.Type(), part.Nullable())
			}
			return nil
		})
	}
	return restated, possible
}

// counterpart renames a column of one list to the column at its position in another, and leaves any other as it is.
func counterpart(from, to []expr.ColumnID) func(expr.ColumnID) expr.ColumnID {
	return func(id expr.ColumnID) expr.ColumnID {
		if i := slices.Index(from, id); i >= 0 {
			return to[i]
		}
		return id
	}
}

// renaming maps some columns, and leaves the others to a rewrite.
func renaming(original flow.Operation, rest flow.Rewrite, from, to []expr.ColumnID) flow.Rewrite {
	return flow.NewRewrite(original, rest.Op, func(id expr.ColumnID) expr.ColumnID {
		if i := slices.Index(from, id); i >= 0 {
			return to[i]
		}
		return rest.Column(id)
	})
}

func columnsOf(exprs []*expr.Expr) []expr.ColumnID {
	ids := make([]expr.ColumnID, len(exprs))
	for i, e := range exprs {
		ids[i] = flow.ColumnOf(e)
	}
	return ids
}

// maxCorresponding bounds the columns that are tried against each other in every order.
const maxCorresponding = 4

// correspond returns the order of some columns in which they fit, or the order given if none does.
func correspond(columns []expr.ColumnID, fit func([]expr.ColumnID) bool) ([]expr.ColumnID, bool) {
	tried := slices.Clone(columns)
	var arrange func(from int) bool
	arrange = func(from int) bool {
		if from == len(tried) {
			return fit(tried)
		}
		for i := from; i < len(tried); i++ {
			if tried[from], tried[i] = tried[i], tried[from]; arrange(from + 1) {
				return true
			}
			tried[from], tried[i] = tried[i], tried[from]
		}
		return false
	}
	return tried, len(columns) <= maxCorresponding && arrange(0)
}

// sameTypes reports whether the columns of two operations have the same types, position by position.
func sameTypes(a flow.Operation, aColumns []expr.ColumnID, b flow.Operation, bColumns []expr.ColumnID) bool {
	return slices.EqualFunc(aColumns, bColumns, func(x, y expr.ColumnID) bool {
		return flow.ScopeOf(a).Ref(x).Type() == flow.ScopeOf(b).Ref(y).Type()
	})
}
