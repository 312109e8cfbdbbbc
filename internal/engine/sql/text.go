package sql

import (
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/pattern"
)

// textFunctions are those that DuckDB has as PostgreSQL does.
var textFunctions = map[expr.Op]string{
	expr.Lower: "lower", expr.Left: "left", expr.Right: "right", expr.TrimLeft: "ltrim", expr.TrimRight: "rtrim",
	expr.Replace: "replace", expr.StartsWith: "starts_with", expr.MD5: "md5", expr.Translate: "translate",
	expr.CodePoint: "ascii",
}

var textMacros = map[expr.Op]string{
	expr.Upper: "coal_upper", expr.PadLeft: "coal_lpad", expr.PadRight: "coal_rpad", expr.SplitPart: "coal_split_part",
	expr.Repeat: "coal_repeat", expr.Character: "coal_chr",
}

var regexFunctions = map[expr.Op]string{
	expr.Matches: "regexp_matches", expr.Capture: "regexp_extract",
	expr.ReplaceFirst: "regexp_replace", expr.ReplaceAll: "regexp_replace",
}

func regex(portable string) value { return word(pattern.ForRE2(portable)) }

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
	case expr.OctetLength:
		return cast(call("strlen", args[0].sql), r.typeName(e.Type()))
	case expr.Reverse:
		return macro("coal_reverse", args...)
	case expr.Initcap:
		return macro("coal_initcap", args[0], regex("["+pattern.Alphanumeric+"]+|[^"+pattern.Alphanumeric+"]"))
	case expr.Matches, expr.Capture, expr.ReplaceFirst, expr.ReplaceAll:
		args[1] = regex(e.Args()[1].Value())
		if e.Op() == expr.ReplaceAll {
			args = append(args, word("g"))
		}
		return call(regexFunctions[e.Op()], sqlOf(args)...)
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
