package physical

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// stream is a step, with the logical column that each of its fields holds.
type stream struct {
	step   *Step
	fields fields
}

type fields map[expr.ColumnID]Field

func (f fields) clone() fields { return maps.Clone(f) }

func (f fields) of(id expr.ColumnID) Field {
	field, found := f[id]
	if !found {
		panic(flow.MissingColumn(id))
	}
	return field
}

// ref returns an expression over columns that reads one.
func (f fields) ref(id expr.ColumnID) *expr.Expr {
	return expr.Ref(id, f.of(id).Type, f.of(id).Nullable)
}

func (f fields) names(ids []expr.ColumnID) []string {
	var names []string
	for _, id := range ids {
		names = append(names, f.of(id).Name)
	}
	return names
}

// among returns those of the columns that have a field.
func (f fields) among(columns flow.ColumnSet) flow.ColumnSet {
	columns = columns.With()
	maps.DeleteFunc(columns, func(id expr.ColumnID, _ bool) bool { return f[id].Name == "" })
	return columns
}

// bind turns an expression over columns into one over fields.
func (f fields) bind(e *expr.Expr) *expr.Expr {
	return e.Rewrite(func(part *expr.Expr) *expr.Expr {
		if part.Op() != expr.Column {
			return nil
		}
		return f.of(part.Column()).ref()
	})
}

// condition binds the conjunction of predicates, with those last that can fail.
func (f fields) condition(predicates []*expr.Expr) *expr.Expr {
	safe := slices.DeleteFunc(slices.Clone(predicates), (*expr.Expr).Fallible)
	return f.bind(expr.AllOf(append(safe, expr.Without(predicates, safe)...)...))
}

func (f Field) ref() *expr.Expr { return expr.Ref(expr.ColumnID(f.Name), f.Type, f.Nullable) }

func hasName(list []Field, name string) bool {
	return slices.ContainsFunc(list, func(field Field) bool { return field.Name == name })
}

// fieldNames hands out names that are unique in a plan, and still say what a field holds.
type fieldNames map[string]int

const maxHint = 36

var notInName = regexp.MustCompile(`^[^a-z]+|[^a-z0-9_]+`)

func (n fieldNames) field(column flow.Column) Field {
	stem := notInName.ReplaceAllString(strings.ToLower(column.Hint), "")
	stem = stem[:min(len(stem), maxHint)]
	if stem == "" {
		stem = "value"
	}
	name := stem
	for n[name] > 0 {
		n[stem]++
		name = stem + "_" + strconv.Itoa(n[stem])
	}
	n[name] = 1
	return Field{Name: name, Type: column.Type, Nullable: column.Nullable}
}

// newField names a field after a column that is no operation's.
func (b *builder) newField(id expr.ColumnID, typ expr.Type, nullable bool) Field {
	return b.names.field(flow.Column{Type: typ, Nullable: nullable, Hint: string(id)})
}

// hintFor names a computed field after the first field that it reads.
func hintFor(bound *expr.Expr) string {
	if read := expr.Columns(bound); len(read) > 0 {
		return "from_" + string(read[0])
	}
	return "constant"
}
