package expr

import (
	"math"
	"strconv"
	"time"
)

// bare strips the conversions that keep both a value's place among the cuts and its being NULL.
func bare(term *Expr) *Expr {
	switch {
	case term.op == Cast && castKeepsValue(term.args[0].typ, term.typ):
		return bare(term.args[0])
	case (term.op == ToLocal || term.op == FromLocal) && term.args[0].value == "UTC":
		return bare(term.args[1])
	default:
		return term
	}
}

func castKeepsValue(from, to Type) bool {
	switch {
	case from.IsText():
		return to.IsText() && to.Length == 0 && (to.Kind != Char || from.Kind == Char)
	case from.IsInteger():
		return (to.IsInteger() || to.Kind == Numeric) && !castCanFail(from, to)
	case from.Kind == Numeric:
		return to.Kind == Numeric && !to.Declared
	default:
		return from.Kind == Real && to.Kind == Double || from.Kind == Date && to.Kind == Timestamp
	}
}

func (t Type) isWhole() bool {
	return t.IsInteger() || t.Kind == Numeric && t.Scaling == Fixed && t.Scale == 0
}

// fitted gives one form to the sets that have the same values of a type, as x > 5 and x >= 6 do of integers.
func (s valueSet) fitted(typ Type) valueSet {
	switch {
	case len(s.cuts) == 0:
	case typ.isWhole():
		s, _ = s.moveCuts(wholeAbove)
	case typ.Kind == Date:
		s, _ = s.moveCuts(func(c cut) *Expr { return startAbove("day", c) })
	case typ.Kind == Boolean:
		no, yes := s.has("false"), s.has("true")
		if s.lowest, s.cuts = no, nil; no != yes {
			s.cuts = onlyTrue.cuts
		}
	}
	return s
}

var onlyTrue = valueSet{cuts: []cut{{key: "true"}}}

// innermost restates a term's being in a set as the like of what it is computed from, as far as that is exact:
// extract(year from d) = 1995 becomes a range of d.
func innermost(term *Expr, values valueSet) (*Expr, valueSet) {
	term = bare(term)
	values = values.fitted(term.typ)
	if first := firstArgument(term); first != nil {
		if inner, exact := values.moveCuts(first); exact {
			return innermost(term.args[len(term.args)-1], inner)
		}
	}
	return term, values
}

// exactDigits is how many digits of a whole number a double always keeps.
const exactDigits = 15

// firstArgument is for a function that never falls as its last argument rises. It returns what finds the least
// argument whose result is above a cut.
func firstArgument(term *Expr) func(cut) *Expr {
	switch {
	case term.op == Truncate:
		return func(c cut) *Expr { return startAbove(term.args[0].value, c) }
	case term.op == Cast && term.typ.Kind == Date && term.args[0].typ.Kind == Timestamp:
		return func(c cut) *Expr { return startAbove("day", c) }
	case term.op == Extract && term.args[0].value == "year":
		return func(c cut) *Expr {
			year, err := strconv.ParseInt(wholeAbove(c).value, 10, 16)
			if err != nil {
				return nil
			}
			return calendarConstant(Date, time.Date(int(year), time.January, 1, 0, 0, 0, 0, time.UTC))
		}
	case term.op == Cast && term.typ.Kind == Double && term.args[0].typ.isWhole():
		if digits, bounded := term.args[0].typ.AsNumeric().WholeDigits(); bounded && digits <= exactDigits {
			return wholeAboveFloat
		}
	}
	return nil
}

func wholeAboveFloat(c cut) *Expr {
	switch value := c.at.float(); {
	case math.IsNaN(value) || math.Abs(value) > math.Pow10(exactDigits):
		return nil
	case c.above:
		return Int(int64(math.Floor(value)) + 1)
	default:
		return Int(int64(math.Ceil(value)))
	}
}
