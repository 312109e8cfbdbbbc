package sql

import (
	"strings"

	"coal.dev/coal/internal/expr"
)

// textFunctions are those that DuckDB has as PostgreSQL does.
var textFunctions = map[expr.Op]string{
	expr.Lower: "lower", expr.Left: "left", expr.Right: "right", expr.TrimLeft: "ltrim", expr.TrimRight: "rtrim",
	expr.Replace: "replace", expr.StartsWith: "starts_with", expr.MD5: "md5",
}

var textMacros = map[expr.Op]string{
	expr.Upper: "coal_upper", expr.PadLeft: "coal_lpad", expr.PadRight: "coal_rpad", expr.SplitPart: "coal_split_part",
}

func (r *renderer) text(e *expr.Expr) string {
	args := r.values(e.Args())
	if name, found := textFunctions[e.Op()]; found {
		return call(name, sqlOf(args)...)
	}
	if name, found := textMacros[e.Op()]; found {
		return macro(name, args...)
	}
	switch e.Op() {
	case expr.Concat:
		return infix("||", args...)
	case expr.Length, expr.Position:
		return cast(call(string(e.Op()), sqlOf(args)...), r.typeName(e.Type()))
	case expr.Substring:
		if len(args) == 2 {
			return macro("coal_substring_from", args...)
		}
		return macro("coal_substring", args...)
	case expr.Like:
		if pattern := e.Args()[1]; pattern.IsValue() && !strings.Contains(pattern.Value(), `\`) {
			return infix("LIKE", args...)
		}
		return "(" + args[0].sql + " LIKE " + args[1].sql + ` ESCAPE '\')`
	default:
		return r.refuse("the function %s", e.Op())
	}
}
