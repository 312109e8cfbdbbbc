package translate

import (
	"regexp"
	"strconv"

	"coal.dev/coal/internal/expr"
)

var formatItem = regexp.MustCompile(`^(?:([^%]+)|%(%)|%(?:([1-9]\d{0,2})\$)?(-?)([1-9]\d{0,3})?s)`)

// format takes %s, with a position and a width, and %%.
func format(t *translation, args []operand) *expr.Expr {
	if len(args) == 0 || !args[0].typ().IsText() {
		return nil
	}
	parts, place := []*expr.Expr{expr.String("")}, 0
	for rest := constantArg(t.text(args[0]), "the first argument of format").Value(); rest != ""; {
		item := formatItem.FindStringSubmatch(rest)
		if item == nil {
			panic(refusef("the format at %q is not supported; there is %%s, with a position and a width", rest))
		}
		rest = rest[len(item[0]):]
		if literal := item[1] + item[2]; literal != "" {
			parts = append(parts, expr.String(literal))
			continue
		}
		place++
		if stated, err := strconv.Atoi(item[3]); err == nil {
			place = stated
		}
		if place >= len(args) {
			panic(refusef("too few arguments for format()"))
		}
		part := concat(t, []operand{once(args[place], "format")})
		if width, err := strconv.Atoi(item[5]); err == nil {
			part = widened(map[string]expr.Op{"": expr.PadLeft, "-": expr.PadRight}[item[4]], part, width, " ")
		}
		parts = append(parts, part)
	}
	return joinTexts(parts)
}
