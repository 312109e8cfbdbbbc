package sql

import (
	"regexp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
)

// A user-defined function is a macro, so its body sees its arguments and no column. The body is the one text in a
// script that is a user's code; only the design's author can write it.

const functionPrefix = "coal_function_"

var functionCall = regexp.MustCompile(`\b` + functionPrefix + `(\w+)\(`)

// definition is a function, with the types of the arguments of one call.
type definition struct {
	*expr.Function
	types []string
}

func (r *renderer) invoke(f *expr.Function, args []*expr.Expr) value {
	values := r.values(args)
	r.checkCall(f, values)
	defined := definition{Function: f}
	for i, v := range values {
		// A macro repeats its arguments, and a lambda in its body would capture a column with its variable's name.
		values[i].simple = false
		defined.types = append(defined.types, r.argumentType(v.typ))
	}
	if !slices.ContainsFunc(r.undefined, func(other definition) bool { return other.Name == f.Name }) {
		r.undefined = append(r.undefined, defined)
	}
	body := once(values, func(names ...string) string {
		typed := make([]string, len(names))
		for i, name := range names {
			typed[i] = cast(name, defined.types[i])
		}
		text := call(functionPrefix+f.Name, typed...)
		if f.CalledOnNull || len(names) == 0 {
			return text
		}
		return "CASE WHEN " + strings.Join(names, " IS NOT NULL AND ") + " IS NOT NULL THEN " + text + " END"
	})
	return r.result(body, f.Result)
}

func (r *renderer) checkCall(f *expr.Function, args []value) {
	switch {
	case f.Body == "":
		r.refuse("function %s, which has no body.sql", f.Name)
	case marker.MatchString(f.Body + "\n"):
		r.refuse(`function %s, whose body has a line that starts with "-- coal:"`, f.Name)
	case !isEnclosed(f.Body):
		r.refuse("function %s, whose body.sql is not one expression: it has a semicolon, or a parenthesis, quote or "+
			"comment without its pair", f.Name)
	case slices.ContainsFunc(args, func(v value) bool { return isQuotient(v.typ) }):
		r.refuse("a quotient or an average as a numeric argument of function %s; round it first", f.Name)
	}
}

// isEnclosed reports whether a body stays between the parentheses that it is put in. One that did not could change
// the session, or swallow the statements after it, and so the tables of requirements that never call it.
func isEnclosed(body string) bool {
	scanned, err := pg.Scan(body) // DuckDB has PostgreSQL's quotes and comments.
	depth := 0
	for _, token := range scanned.GetTokens() {
		switch token.GetToken() {
		case pg.Token_ASCII_40:
			depth++
		case pg.Token_ASCII_41:
			depth--
		case pg.Token_ASCII_59:
			return false
		}
		if depth < 0 {
			return false
		}
	}
	return err == nil && depth == 0 && !strings.Contains(body, "\x00")
}

func (r *renderer) argumentType(typ expr.Type) string {
	if typ.Kind == expr.Instant {
		return "TIMESTAMPTZ"
	}
	return r.typeName(typ)
}

// result casts a value of any of DuckDB's types.
func (r *renderer) result(body string, typ expr.Type) value {
	text := value{sql: cast(body, "VARCHAR"), typ: expr.Of(expr.Text)}
	switch {
	case typ.Declared: // By its digits, a double that prints as 1.005 rounds up.
		return value{sql: cast(text.sql, r.typeName(typ)), typ: typ}
	case typ.IsText() || typ.Kind == expr.Numeric:
		return r.convert(text, typ)
	default:
		return value{sql: cast(body, r.typeName(typ)), typ: typ}
	}
}

// definitions returns the statements that define the functions that a step has called. Each also makes a view,
// which has DuckDB check the body against the arguments' types.
func (r *renderer) definitions(step string) []Statement {
	statements := each(r.undefined, func(d definition) Statement {
		name := functionPrefix + d.Name
		parameters := each(d.Parameters, func(p expr.Parameter) string { return quote(p.Name) })
		nulls := each(d.types, func(typeName string) string { return cast("NULL", typeName) })
		text := "CREATE OR REPLACE TEMP MACRO " + call(name, parameters...) + " AS (\n" + d.Body + "\n);\n" +
			"CREATE OR REPLACE TEMP VIEW " + name + " AS SELECT true AS called WHERE " + call(name, nulls...) + " IS NULL;"
		return Statement{Role: Define, Step: step, Text: text}
	})
	r.undefined = nil
	return statements
}

// Explain adds to the cause of a statement's failure the user-defined functions that may be to blame.
func (s Statement) Explain(cause string) string {
	names := each(functionCall.FindAllStringSubmatch(s.Text, -1), func(found []string) string { return found[1] })
	switch {
	case len(names) == 0:
		return cause
	case s.Role == Define:
		return "function " + names[0] + " does not compile: " + cause
	default:
		slices.Sort(names)
		return cause + " (in a step that calls function " + strings.Join(slices.Compact(names), " and function ") + ")"
	}
}
