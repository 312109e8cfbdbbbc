package translate

import (
	"maps"
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// relation is an operation, and the names that SQL can use for expressions over it. A derived table's
// expressions stay inline until something needs them as columns, so its flow is that of the flat query.
type relation struct {
	op      flow.Operation
	columns []column
	// tables has the alias of each table in FROM.
	tables []tableUse
	// reads counts the sources read, with repeats, and joins the joins above the last union.
	reads, joins int
}

type tableUse struct {
	alias  string
	source *Source // nil for a derived table
}

type column struct {
	table, name string
	value       *expr.Expr
	// merged marks a column that USING has replaced: only its qualified name still finds it.
	merged bool
	// untyped marks a quoted literal or NULL in a select list, which takes its type from a UNION's other branch.
	untyped bool
}

func (r relation) values() []*expr.Expr {
	values := make([]*expr.Expr, len(r.columns))
	for i, column := range r.columns {
		values[i] = column.value
	}
	return values
}

// over returns the relation on another operation, with each column's value changed to suit.
func (r relation) over(op flow.Operation, change func(*expr.Expr) *expr.Expr) relation {
	r.op, r.columns = op, slices.Clone(r.columns)
	for i := range r.columns {
		r.columns[i].value = change(r.columns[i].value)
	}
	return r
}

func everything(*expr.Expr) bool { return true }

// materialize computes the chosen values here, in a Function.
func (r relation) materialize(chosen func(*expr.Expr) bool) relation {
	op := flow.NewFunction(r.op, slices.DeleteFunc(r.values(), func(e *expr.Expr) bool { return !chosen(e) })...)
	return r.over(op, func(e *expr.Expr) *expr.Expr {
		if chosen(e) {
			return op.Schema().Ref(flow.ColumnOf(e))
		}
		return e
	})
}

func (r relation) where(predicates ...*expr.Expr) relation {
	r.op = flow.Where(r.op, expr.Conjuncts(predicates...)...)
	return r
}

func (r relation) table(alias string) (tableUse, bool) {
	i := slices.IndexFunc(r.tables, func(use tableUse) bool { return use.alias == alias })
	if i < 0 {
		return tableUse{}, false
	}
	return r.tables[i], true
}

// visible returns the columns that a qualifier covers: those of that table, or of all if it is empty.
func (r relation) visible(qualifier string) ([]column, []tableUse) {
	if qualifier == "" {
		return slices.DeleteFunc(slices.Clone(r.columns), func(c column) bool { return c.merged }), r.tables
	}
	use, found := r.table(qualifier)
	if !found {
		panic(refusef("table %q is not in FROM%s", qualifier, suggest(qualifier, aliases(r.tables))))
	}
	return slices.DeleteFunc(slices.Clone(r.columns), func(c column) bool { return c.table != qualifier }), []tableUse{use}
}

func aliases(tables []tableUse) []string {
	var list []string
	for _, use := range tables {
		list = append(list, use.alias)
	}
	return list
}

func splitReference(path []string) (qualifier, name string) {
	if len(path) > 2 {
		panic(refusef("column %q has too many parts; write table.column", strings.Join(path, ".")))
	}
	if len(path) == 2 {
		qualifier = path[0]
	}
	return qualifier, path[len(path)-1]
}

// star expands * or table.*.
func (r relation) star(qualifier string) []column {
	columns, tables := r.visible(qualifier)
	for _, use := range tables {
		if use.source != nil {
			for _, name := range slices.Sorted(maps.Keys(use.source.Unreadable)) {
				use.source.checkReadable(name)
			}
		}
	}
	return columns
}

func (r relation) has(name string) bool {
	return slices.ContainsFunc(r.columns, func(c column) bool { return c.name == name })
}

// find returns the one column that a reference names.
func (r relation) find(path []string) column {
	qualifier, name := splitReference(path)
	columns, tables := r.visible(qualifier)
	for _, use := range tables {
		if use.source != nil {
			use.source.checkReadable(name)
		}
	}
	var found []column
	var known, owners []string
	for _, column := range columns {
		known = append(known, column.name)
		if column.name == name {
			found, owners = append(found, column), append(owners, column.table+"."+name)
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	if len(found) > 1 {
		panic(refusef("column %q is ambiguous: it could be %s", name, strings.Join(owners, " or ")))
	}
	place := "the result"
	if len(tables) > 0 {
		place = strings.Join(aliases(tables), ", ")
	}
	panic(refusef("column %q does not exist in %s%s", name, place, suggest(name, known)))
}
