package translate

import (
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
)

func textFunctions() map[string]function {
	const text, integer = expr.Text, expr.Integer
	space := expr.String(" ")
	length := direct(expr.Length, integer, signature{text})
	position := direct(expr.Position, integer, signature{text, text})
	substring := firstOf(
		direct(expr.Substring, text, signature{text, integer}),
		direct(expr.Substring, text, signature{text, integer, integer}))
	trimLeft := direct(expr.TrimLeft, text, signature{text, text}, space)
	return map[string]function{
		"reverse":      direct(expr.Reverse, text, signature{text}),
		"repeat":       direct(expr.Repeat, text, signature{text, integer}),
		"translate":    direct(expr.Translate, text, signature{text, text, text}),
		"initcap":      direct(expr.Initcap, text, signature{text}),
		"ascii":        direct(expr.CodePoint, integer, signature{text}),
		"chr":          direct(expr.Character, text, signature{integer}),
		"octet_length": octetLength,
		"overlay":      overlay,
		"format":       format,
		"lower":        direct(expr.Lower, text, signature{text}),
		"upper":        direct(expr.Upper, text, signature{text}),
		"length":       length, "char_length": length, "character_length": length,
		"strpos": position, "position": position,
		"substring": firstOf(withoutFlags(withPattern(0, firstGroup)), notText(substring)), "substr": substring,
		"left":  direct(expr.Left, text, signature{text, integer}),
		"right": direct(expr.Right, text, signature{text, integer}),
		"ltrim": trimLeft,
		"rtrim": direct(expr.TrimRight, text, signature{text, text}, space),
		"btrim": func(t *translation, args []operand) *expr.Expr {
			trimmed := trimLeft(t, args)
			if trimmed == nil || trimmed.IsNullConstant() {
				return trimmed
			}
			return textCall(expr.TrimRight, trimmed, once(typed(trimmed.Args()[1]), "trim").value)
		},
		"lpad":        direct(expr.PadLeft, text, signature{text, integer, text}, space),
		"rpad":        direct(expr.PadRight, text, signature{text, integer, text}, space),
		"replace":     direct(expr.Replace, text, signature{text, text, text}),
		"split_part":  direct(expr.SplitPart, text, signature{text, text, integer}),
		"starts_with": direct(expr.StartsWith, expr.Boolean, signature{text, text}),
		"md5":         direct(expr.MD5, text, signature{text}),
		"concat":      concat,
		"concat_ws":   concatWithSeparator,
		"like_escape": likeEscape,
	}
}

func textCall(op expr.Op, args ...*expr.Expr) *expr.Expr {
	return expr.Call(op, expr.Of(expr.Text), args...)
}

func (t *translation) text(value operand) *expr.Expr { return t.cast(value, expr.Of(expr.Text)) }

func lengthOf(text *expr.Expr) *expr.Expr { return expr.Call(expr.Length, expr.Of(expr.Integer), text) }

// widened pads a text to a width, and never cuts it.
func widened(pad expr.Op, text *expr.Expr, width int, fill string) *expr.Expr {
	size := expr.Call(expr.Greatest, expr.Of(expr.Integer), lengthOf(text), expr.Int(int64(width)))
	return textCall(pad, text, size, expr.String(fill))
}

func octetLength(t *translation, args []operand) *expr.Expr {
	if len(args) != 1 || !args[0].typ().IsText() {
		return nil
	}
	return expr.Call(expr.OctetLength, expr.Of(expr.Integer), t.padded(args[0]))
}

func overlay(t *translation, args []operand) *expr.Expr {
	if len(args) == 3 && args[1].typ().IsText() {
		args = append(slices.Clip(args), typed(lengthOf(t.text(args[1]))))
	}
	values := t.fit(args, signature{expr.Text, expr.Text, expr.Integer, expr.Integer})
	if values == nil {
		return nil
	}
	repeatable("overlay", values...)
	before := textCall(expr.Substring, values[0], expr.Int(1), t.minus(values[2], expr.Int(1)))
	after := textCall(expr.Substring, values[0], t.plus(values[2], values[3]))
	return t.unlessNull(textCall(expr.Concat, before, values[1], after), values...)
}

// notText refuses text as the second argument, quoted digits too: PostgreSQL reads it as a pattern.
func notText(call function) function {
	return func(t *translation, args []operand) *expr.Expr {
		if len(args) > 1 && args[1].typ().IsText() {
			return nil
		}
		return call(t, args)
	}
}

// padded returns text as LIKE and concat see it, which for a char(n) is with its trailing spaces.
func (t *translation) padded(value operand) *expr.Expr {
	typ := value.typ()
	if typ.Kind != expr.Char {
		return t.text(value)
	}
	if typ.Length == 0 {
		panic(refusef("the padding of a character value of no fixed length is unknown; cast it to text"))
	}
	return textCall(expr.PadRight, t.text(value), expr.Int(int64(typ.Length)), expr.String(" "))
}

// printed returns a value as PostgreSQL prints it, which is not always as it casts it.
func (t *translation) printed(value operand) *expr.Expr {
	if value.typ().Kind == expr.Boolean {
		return textCall(expr.Left, t.text(value), expr.Int(1))
	}
	return t.padded(value)
}

func concat(t *translation, args []operand) *expr.Expr { return t.concatAfter(nil, args) }

// concatAfter joins the arguments that are not NULL, each after the prefix if there is one.
func (t *translation) concatAfter(prefix *expr.Expr, args []operand) *expr.Expr {
	var parts []*expr.Expr
	for _, arg := range args {
		part := t.printed(arg)
		if prefix != nil {
			part = textCall(expr.Concat, prefix, part)
		}
		parts = append(parts, textCall(expr.Coalesce, part, expr.String("")))
	}
	return joinTexts(parts)
}

func joinTexts(parts []*expr.Expr) *expr.Expr {
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	default:
		return textCall(expr.Concat, parts...)
	}
}

func concatWithSeparator(t *translation, args []operand) *expr.Expr {
	if len(args) < 2 || !args[0].typ().IsText() {
		return nil
	}
	separator := t.text(once(args[0], "concat_ws"))
	start := t.plus(lengthOf(separator), expr.Int(1))
	return textCall(expr.Substring, t.concatAfter(separator, args[1:]), start)
}

func (t *translation) like(value, pattern operand, ignoreCase bool) *expr.Expr {
	if !value.typ().IsText() || !pattern.typ().IsText() {
		panic(noSuchOperator("LIKE", value, pattern))
	}
	args := []*expr.Expr{t.padded(value), t.text(pattern)}
	if args[1].IsValue() && expr.Test(expr.Like, expr.String(""), args[1]).Fallible() {
		panic(refusef("the LIKE pattern %s ends with its escape character", args[1]))
	}
	if ignoreCase {
		args = []*expr.Expr{textCall(expr.Lower, args[0]), textCall(expr.Lower, args[1])}
	}
	return expr.Test(expr.Like, args...)
}

// likeEscape is what the parser makes of LIKE ... ESCAPE. It rewrites the pattern to escape by backslash.
func likeEscape(t *translation, args []operand) *expr.Expr {
	values := t.fit(args, signature{expr.Text, expr.Text})
	if values == nil {
		return nil
	}
	pattern := constantArg(values[0], "a pattern with ESCAPE").Value()
	escape := []rune(constantArg(values[1], "ESCAPE").Value())
	if len(escape) > 1 {
		panic(refusef("ESCAPE takes one character, or none"))
	}
	var rewritten strings.Builder
	escaped := false
	for _, character := range pattern {
		switch {
		case !escaped && len(escape) == 1 && character == escape[0]:
			rewritten.WriteByte('\\')
			escaped = true
			continue
		case !escaped && character == '\\':
			rewritten.WriteByte('\\')
		}
		rewritten.WriteRune(character)
		escaped = false
	}
	return expr.String(rewritten.String())
}
