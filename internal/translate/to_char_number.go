package translate

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"coal.dev/coal/internal/expr"
)

var numberFormat = regexp.MustCompile(
	`^(?i:(FM)?)([$€£¥]?)([90]+(?:[,Gg][90]+)*)(?:[.Dd](0+9*|9+))?((?:[ %€£¥]|"[^"\\]*")*)$`)

// numberPattern is a format of to_char for numbers.
type numberPattern struct {
	// compact is FM: no padding, and no zeros at the end that the format does not ask for.
	compact bool
	// whole and fraction have 9 for a digit, 0 for one that is printed even if it is zero, and commas.
	prefix, whole, fraction, suffix string
}

func numberToChar(t *translation, args []operand) *expr.Expr {
	if len(args) != 2 || !args[0].typ().IsNumber() || !args[1].typ().IsText() {
		return nil
	}
	written := constantArg(args[1].value, "the format of to_char").Value()
	found := numberFormat.FindStringSubmatch(written)
	if found == nil || len(found[3])+len(found[4]) > 36 {
		panic(refusef("the to_char format %q is not supported; write it like FM999,990.00", written))
	}
	value := once(args[0], "to_char").value
	if value.Type().IsFloat() && !isShortWhole(value, len(found[4])) {
		panic(refusef("to_char of a float is not supported; cast it to numeric"))
	}
	return t.printNumber(cmp.Or(asWhole(value), value), numberPattern{
		compact: found[1] != "", prefix: found[2], whole: strings.ReplaceAll(strings.ToUpper(found[3]), "G", ","),
		fraction: found[4], suffix: strings.ReplaceAll(found[5], `"`, ""),
	})
}

// isShortWhole reports whether a float is a whole number, as from date_part, that PostgreSQL prints with all of some
// places. It prints no more than 15 digits of a float.
func isShortWhole(float *expr.Expr, places int) bool {
	whole := asWhole(float)
	if whole == nil {
		return false
	}
	digits, bounded := whole.Type().AsNumeric().WholeDigits()
	return bounded && digits+places <= 15
}

func (t *translation) printNumber(value *expr.Expr, p numberPattern) *expr.Expr {
	value = t.function("round", []operand{typed(value), typed(expr.Int(int64(len(p.fraction))))})
	empty, digits := expr.String(""), toText(t.signed(expr.Abs, value))
	part := func(n int64) *expr.Expr { return textCall(expr.SplitPart, digits, expr.String("."), expr.Int(n)) }
	tooLarge := t.is(lengthOf(part(1)), expr.Greater, expr.Int(int64(len(strings.ReplaceAll(p.whole, ",", "")))))
	hashes := strings.NewReplacer("9", "#", "0", "#").Replace

	whole, fraction := p.printWhole(part(1)), empty
	if p.fraction != "" {
		kept := strings.Count(p.fraction, "0")
		fraction = part(2)
		if p.compact {
			optional := textCall(expr.Substring, fraction, expr.Int(int64(kept+1)))
			fraction = textCall(expr.Concat,
				textCall(expr.Left, fraction, expr.Int(int64(kept))), textCall(expr.TrimRight, optional, expr.String("0")))
		}
		if p.compact && kept == 0 && !strings.Contains(p.whole, "0") { // Zero is not left as a bare point.
			whole = t.either(t.is(value, expr.Equal, expr.Int(0)), expr.String("0"), whole)
		}
		fraction = textCall(expr.Concat, expr.String("."), t.either(tooLarge, expr.String(hashes(p.fraction)), fraction))
	}
	sign := t.either(t.is(value, expr.Less, expr.Int(0)), expr.String("-"), empty)
	signed := textCall(expr.Concat, sign, t.either(tooLarge, expr.String(hashes(p.whole)), whole))
	if !p.compact {
		signed = textCall(expr.PadLeft, signed, expr.Int(int64(len(p.whole)+1)), expr.String(" "))
	}
	return textCall(expr.Concat, expr.String(p.prefix), signed, fraction, expr.String(p.suffix))
}

// printWhole groups the digits before the point, and drops the zeros before them that the format does not ask for.
func (p numberPattern) printWhole(digits *expr.Expr) *expr.Expr {
	var groups, places []string
	for i, group := range strings.Split(p.whole, ",") {
		groups, places = append(groups, fmt.Sprintf("([0-9]{%d})", len(group))), append(places, fmt.Sprintf(`\%d`, i+1))
	}
	if len(groups) > 9 {
		panic(unsupported("a to_char format with more than 8 separators"))
	}
	text := textCall(expr.PadLeft, digits, expr.Int(int64(len(p.whole)-len(groups)+1)), expr.String("0"))
	if len(groups) > 1 {
		text = textCall(expr.ReplaceFirst, text,
			expr.String(strings.Join(groups, "")), expr.String(strings.Join(places, ",")))
	}
	optional := strings.Index(p.whole+"0", "0")
	if p.fraction == "" {
		optional = min(optional, len(p.whole)-1)
	}
	return textCall(expr.ReplaceFirst, text, expr.String(fmt.Sprintf(`\A[0\x{2c}]{0,%d}`, optional)), expr.String(""))
}
