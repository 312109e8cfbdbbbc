package translate

import (
	"regexp"
	"strings"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
)

// No value is an array. These are the places where one that is written out stands for its items.

// quantified translates an operator with ANY or ALL of an array.
func (b binder) quantified(node *pg.A_Expr, name string) *expr.Expr {
	value, items := once(b.operand(node.GetLexpr()), "ANY or ALL"), b.elements(node.GetRexpr())
	all := node.GetKind() == pg.A_Expr_Kind_AEXPR_OP_ALL
	if name == map[bool]string{false: "=", true: "<>"}[all] {
		return negateIf(all, b.oneOf(value, items))
	}
	tests := make([]*expr.Expr, len(items))
	for i, item := range items {
		if tests[i] = b.infix(name, value, item); tests[i].Type().Kind != expr.Boolean {
			panic(refusef("the operator %s of ANY or ALL must give a boolean", name))
		}
	}
	return expr.Test(map[bool]expr.Op{false: expr.Or, true: expr.And}[all], tests...)
}

// elements reads ARRAY[...] or '{...}', with any cast.
func (b binder) elements(node *pg.Node) []operand {
	var items []operand
	cast := node.GetTypeCast()
	if len(cast.GetTypeName().GetArrayBounds()) > 0 {
		node = cast.GetArg()
	}
	switch {
	case node.GetAArrayExpr() != nil:
		items = b.operands(node.GetAArrayExpr().GetElements())
	case node.GetAConst().GetSval() != nil:
		items = arrayLiteral(node.GetAConst().GetSval().GetSval())
	default:
		panic(unsupported("ANY or ALL of an array that is not written out"))
	}
	switch {
	case cast != nil:
		to := typeOf(&pg.TypeName{Names: cast.GetTypeName().GetNames(), Typmods: cast.GetTypeName().GetTypmods()})
		for i, item := range items {
			items[i] = typed(b.castWithPrecision(item, to, cast.GetTypeName()))
		}
	case node.GetAArrayExpr() != nil:
		for i, value := range b.unify("ARRAY", items) {
			items[i] = typed(value)
		}
	}
	return items
}

var arrayItem = regexp.MustCompile(`^\s*(?:"([^"\\]*)"|([^\s\v"\\{},](?:[^"\\{},]*[^\s\v"\\{},])?))\s*(,|\}\s*$)`)

func arrayLiteral(text string) []operand {
	rest, opened := strings.CutPrefix(strings.TrimLeft(text, " "), "{")
	if opened && strings.Trim(rest, " ") == "}" {
		return nil
	}
	var items []operand
	for {
		item := arrayItem.FindStringSubmatch(rest)
		if item == nil || !opened {
			panic(refusef("the array %q is not supported; write ARRAY[...]", text))
		}
		value := expr.String(item[1] + item[2])
		if strings.EqualFold(item[2], "null") {
			value = expr.Null(value.Type())
		}
		items, rest = append(items, operand{value: value, untyped: true}), rest[len(item[0]):]
		if item[3] != "," {
			return items
		}
	}
}

// subscript translates one element of regexp_match or string_to_array.
func (b binder) subscript(node *pg.A_Indirection) *expr.Expr {
	call, index := node.GetArg().GetFuncCall(), node.GetIndirection()[0].GetAIndices()
	build := map[string]func(place int) function{"regexp_match": matchedGroup, "string_to_array": splitElement}
	name, place := builtinName(call.GetFuncname()), int(index.GetUidx().GetAConst().GetIval().GetIval())
	if build[name] == nil || !isPlainCall(call) || len(node.GetIndirection()) > 1 || index.GetIsSlice() || place < 1 {
		panic(unsupported("a subscript, but for a number above 0 on regexp_match or string_to_array,"))
	}
	args := b.operands(call.GetArgs())
	result := build[name](place)(b.translation, args)
	if result == nil {
		panic(noSuchFunction(name, args))
	}
	return result
}

func matchedGroup(place int) function {
	return withPattern(0, func(t *translation, s search) *expr.Expr {
		if place > max(s.pattern.Groups(), 1) {
			return expr.Null(expr.Of(expr.Text))
		}
		return t.captured(s, min(place, s.pattern.Groups()))
	})
}

func splitElement(place int) function {
	return func(t *translation, args []operand) *expr.Expr {
		values := t.fit(args, signature{expr.Text, expr.Text})
		if values == nil {
			return nil
		}
		text, delimiter := values[0], constantArg(values[1], "the delimiter of string_to_array")
		repeatable("string_to_array", text)
		removed := t.minus(lengthOf(text), lengthOf(textCall(expr.Replace, text, delimiter, expr.String(""))))
		needed := int64(place-1) * int64(max(utf8.RuneCountInString(delimiter.Value()), 1))
		exists := expr.AllOf(t.is(text, expr.NotEqual, expr.String("")), t.is(removed, expr.GreaterOrEqual, expr.Int(needed)))
		return t.either(exists, textCall(expr.SplitPart, text, delimiter, expr.Int(int64(place))), expr.Null(text.Type()))
	}
}
