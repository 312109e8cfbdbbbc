package translate

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// No operation runs once for each row of another. A subquery is computed for all outer rows together, and the
// conditions that read the outer row stay pending until it is joined to them. Where that is not enough, it is first
// joined to its domain: the distinct values that it reads of the outer rows.

// parameterMark starts the ID of a parameter: a column of an outer query, as a subquery reads it.
const parameterMark = "^"

func isParameter(id expr.ColumnID) bool { return strings.HasPrefix(string(id), parameterMark) }

// isPlaceholder reports whether a column is a parameter or a stand-in, and so not one of the operation at hand.
func isPlaceholder(id expr.ColumnID) bool {
	return isParameter(id) || strings.HasPrefix(string(id), "?")
}

// depth counts the scopes around a query. It keeps apart the parameters that come from each.
type depth int

func (d depth) prefix() string { return parameterMark + strconv.Itoa(int(d)) + ":" }

func (d depth) owns(id expr.ColumnID) bool { return strings.HasPrefix(string(id), d.prefix()) }

func (d depth) parameter(id expr.ColumnID) expr.ColumnID {
	if isParameter(id) {
		return id
	}
	return expr.ColumnID(d.prefix()) + id
}

// argument undoes parameter.
func (d depth) argument(id expr.ColumnID) expr.ColumnID {
	return expr.ColumnID(strings.TrimPrefix(string(id), d.prefix()))
}

func parametersOf(exprs ...*expr.Expr) []*expr.Expr {
	var parameters []*expr.Expr
	for _, e := range exprs {
		e.Walk(func(part *expr.Expr) {
			if part.Op() == expr.Column && isParameter(part.Column()) {
				parameters = append(parameters, part)
			}
		})
	}
	return expr.Set(parameters...)
}

func readsParameter(e *expr.Expr) bool {
	return !e.ReadsOnly(func(id expr.ColumnID) bool { return !isParameter(id) })
}

func (r relation) parameters() []*expr.Expr {
	return parametersOf(slices.Concat(r.pending, r.values())...)
}

const domainRole flow.Role = "?domain"

// newDomain returns a table with a column for each parameter. It is replaced when the outer rows are known.
func newDomain(parameters []*expr.Expr) *flow.Source {
	table := &flow.Table{Name: parameterMark + expr.Hash(expr.Keys(parameters)...)}
	for _, parameter := range parameters {
		table.Columns = append(table.Columns, flow.TableColumn{Name: string(parameter.Column()), Type: parameter.Type()})
	}
	return flow.NewSource(table)
}

func asDomain(op flow.Operation) (*flow.Table, bool) {
	source, isSource := op.(*flow.Source)
	if !isSource || source.Table.Connection != "" || !strings.HasPrefix(source.Table.Name, parameterMark) {
		return nil, false
	}
	return source.Table, true
}

// comparisonWithOuter reads a condition as "inner op outer", where only the second reads parameters.
func comparisonWithOuter(condition *expr.Expr) (inner, outer *expr.Expr, ok bool) {
	if !condition.Op().IsComparison() || condition.ReadsOnly(isParameter) {
		return nil, nil, false
	}
	inner, outer = condition.Args()[0], condition.Args()[1]
	if readsParameter(inner) {
		inner, outer = outer, inner
	}
	return inner, outer, !readsParameter(inner) && readsParameter(outer) && outer.ReadsOnly(isParameter)
}

func asKey(condition *expr.Expr) (inner, outer *expr.Expr, ok bool) {
	inner, outer, ok = comparisonWithOuter(condition)
	return inner, outer, ok && condition.Op() == expr.Equal
}

// isKeyed reports whether each pending condition is a key, or reads nothing but the outer row. Keys are computed
// before all else, so one that can fail must have no other condition for a guard.
func (r relation) isKeyed() bool {
	return !slices.ContainsFunc(r.pending, func(condition *expr.Expr) bool {
		_, _, isKey := asKey(condition)
		return !condition.ReadsOnly(isParameter) && (!isKey || !condition.Movable() && len(r.pending) > 1)
	})
}

// keys returns the values that tell which outer rows a row is for.
func (r relation) keys() []*expr.Expr {
	var keys []*expr.Expr
	for _, condition := range r.pending {
		if inner, _, ok := asKey(condition); ok {
			keys = append(keys, inner)
		}
	}
	return keys
}

// ready returns the relation in a state in which an operation can compute some expressions. They cannot read
// parameters there, and one that can fail must not see the rows that no outer row asks for.
func (r relation) ready(exprs ...*expr.Expr) (relation, carrier) {
	return r.following(func(r relation) relation {
		r = r.unpadded()
		needed := r.carry.all(exprs)
		if slices.ContainsFunc(needed, readsParameter) || r.hasUnaskedRows() && !expr.AllMovable(needed) {
			return r.withDomain(needed...)
		}
		return r
	})
}

func (r relation) hasUnaskedRows() bool { return len(r.pending) > 0 && !r.restricted }

// keyed is ready for an operation that sees many rows at once, and must keep those of each outer row apart.
func (r relation) keyed(exprs ...*expr.Expr) (relation, carrier) {
	return r.following(func(r relation) relation {
		if r, _ = r.ready(exprs...); !r.isKeyed() {
			return r.withDomain()
		}
		return r.withEqualKeysJoined()
	})
}

// withEqualKeysJoined finds a = b in a = outer and b = outer, which may be all that joins two tables.
func (r relation) withEqualKeysJoined() relation {
	first, conditions := map[string]*expr.Expr{}, r.pending
	r.pending = nil
	for _, condition := range conditions {
		inner, outer, isKey := asKey(condition)
		if isKey && first[outer.Key()] != nil {
			r.op = flow.NewFilter(r.op, expr.Conjuncts(expr.Test(expr.Equal, first[outer.Key()], inner))...)
			continue
		}
		if r.pending = append(r.pending, condition); isKey {
			first[outer.Key()] = inner
		}
	}
	return r
}

// withDomain joins the relation to the values of the parameters that its conditions, and some expressions, read.
func (r relation) withDomain(exprs ...*expr.Expr) relation {
	parameters, conditions := parametersOf(slices.Concat(r.pending, exprs)...), r.pending
	domain := newDomain(parameters)
	r, change := r.following(func(r relation) relation {
		r.pending = nil
		r = r.over(r.op, renaming(func(id expr.ColumnID) expr.ColumnID {
			if column := domain.Table.ColumnID(string(id)); domain.Schema().Has(column) {
				return domainRole.Column(column)
			}
			return id
		}))
		return r.joined(flow.Side{Role: domainRole, Input: domain, On: r.carry.all(conditions)})
	})
	for _, parameter := range parameters {
		rejected := expr.AllOf(conditions...).RejectsNull(func(id expr.ColumnID) bool { return id == parameter.Column() })
		r.pending = append(r.pending, matching(change.one(parameter), parameter, parameter.Nullable() && !rejected)...)
	}
	r.restricted = true
	return r
}

// unpadded gives each outer row the row of a global aggregate that has no input for it.
func (r relation) unpadded() relation {
	if !r.padded || len(r.pending) == 0 {
		r.padded = false
		return r
	}
	const role flow.Role = "?aggregate"
	aggregate, parameters := r.op, parametersOf(r.pending...)
	domain := newDomain(parameters)
	r, change := r.following(func(r relation) relation {
		r = r.over(domain, renaming(func(id expr.ColumnID) expr.ColumnID {
			if column := domain.Table.ColumnID(string(id)); domain.Schema().Has(column) {
				return column
			}
			return through(role)(id)
		}))
		on := r.pending
		r.pending, r.padded = nil, false
		return r.joined(flow.Side{Role: role, Input: aggregate, Optional: true, On: on})
	})
	for _, parameter := range parameters {
		r.pending = append(r.pending, matching(change.one(parameter), parameter, parameter.Nullable())...)
	}
	r.restricted = true
	return r
}

// matching is IS NOT DISTINCT FROM, as equalities that an engine can join on.
func matching(value, parameter *expr.Expr, nullable bool) []*expr.Expr {
	if !nullable {
		return []*expr.Expr{expr.Test(expr.Equal, value, parameter)}
	}
	filler := anyValue(parameter.Type())
	filled := func(e *expr.Expr) *expr.Expr { return expr.Call(expr.Coalesce, e.Type(), e, filler) }
	return []*expr.Expr{
		expr.Test(expr.Equal, isNull(value), isNull(parameter)), expr.Test(expr.Equal, filled(value), filled(parameter)),
	}
}

func isNull(e *expr.Expr) *expr.Expr { return expr.Test(expr.IsNull, e) }

func anyValue(typ expr.Type) *expr.Expr {
	switch {
	case typ.Kind == expr.Boolean:
		return expr.Bool(false)
	case typ.IsTemporal():
		return expr.Time(typ.Kind, time.Unix(0, 0).UTC())
	case typ.IsText():
		return expr.Call(expr.Cast, typ, expr.String(""))
	default:
		return expr.Call(expr.Cast, typ, expr.Int(0))
	}
}
