package flowtest

import (
	"strings"
	"unicode/utf8"

	"coal.dev/coal/internal/expr"
)

func textual(op expr.Op, args []Value) Value {
	text := func(i int) string { return string(args[i].(Text)) }
	runes := []rune(text(0))
	place := func(at int64) int64 { return min(max(at, 0), int64(len(runes))) }
	switch op {
	case expr.Like:
		return Bool(like(runes, []rune(text(1))))
	case expr.StartsWith:
		return Bool(strings.HasPrefix(text(0), text(1)))
	case expr.Concat:
		var joined Text
		for _, arg := range args {
			joined += arg.(Text)
		}
		return joined
	case expr.Lower:
		return Text(strings.ToLower(text(0)))
	case expr.Upper:
		return Text(strings.ToUpper(text(0)))
	case expr.Length:
		return Int(int64(utf8.RuneCountInString(text(0))))
	case expr.TrimLeft:
		return Text(strings.TrimLeft(text(0), text(1)))
	case expr.TrimRight:
		return Text(strings.TrimRight(text(0), text(1)))
	case expr.Replace:
		return Text(strings.Join(pieces(text(0), text(1)), text(2)))
	case expr.SplitPart:
		return splitPart(pieces(text(0), text(1)), integer(args[2]))
	case expr.Left:
		count := integer(args[1])
		if count < 0 {
			count += int64(len(runes))
		}
		return Text(runes[:place(count)])
	case expr.Substring:
		start := integer(args[1]) - 1
		if len(args) == 2 {
			return Text(runes[place(start):])
		}
		if integer(args[2]) < 0 {
			panic(failure("negative substring length not allowed"))
		}
		return Text(runes[place(start):place(start+integer(args[2]))])
	default:
		panic(unsupported(string(op)))
	}
}

func pieces(text, delimiter string) []string {
	if delimiter == "" {
		return []string{text}
	}
	return strings.Split(text, delimiter)
}

func splitPart(parts []string, place int64) Text {
	switch count := int64(len(parts)); {
	case place == 0:
		panic(failure("field position must not be zero"))
	case place > count || place < -count:
		return ""
	case place < 0:
		return Text(parts[count+place])
	default:
		return Text(parts[place-1])
	}
}

func like(text, pattern []rune) bool {
	switch {
	case len(pattern) == 0:
		return len(text) == 0
	case pattern[0] == '%':
		return like(text, pattern[1:]) || len(text) > 0 && like(text[1:], pattern)
	case len(text) == 0:
		return false
	case pattern[0] == '_':
		return like(text[1:], pattern[1:])
	case pattern[0] == '\\':
		if pattern = pattern[1:]; len(pattern) == 0 {
			panic(failure("LIKE pattern must not end with escape character"))
		}
	}
	return text[0] == pattern[0] && like(text[1:], pattern[1:])
}
