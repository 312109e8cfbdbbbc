package expr

import (
	"math/big"
	"slices"
	"strings"
)

func canBeNull(op Op, args []*Expr) bool {
	switch op {
	case IsNull:
		return false
	case Invoke:
		return true
	case Coalesce, Greatest, Least:
		return !slices.ContainsFunc(args, func(arg *Expr) bool { return !arg.nullable })
	case Single:
		return args[1].nullable
	case Case:
		for i := 1; i < len(args); i += 2 {
			if args[i].nullable {
				return true
			}
		}
		return args[len(args)-1].nullable
	default:
		return slices.ContainsFunc(args, (*Expr).Nullable)
	}
}

// canFail reports whether the call itself can raise an error. Leaving the calendar's range, or that of a
// double, does not count: no real row does.
func canFail(op Op, typ Type, args []*Expr) bool {
	switch op {
	case Add, Subtract, Multiply, Negate, Abs:
		return typ.IsInteger() && resultBits(op, args) >= typ.Bits()-1
	case Divide, Modulo:
		if !typ.IsInteger() && excludesZero(args[1]) {
			return false
		}
		return !args[1].IsValue() || args[1].sign() <= 0
	case Sqrt, Ln, Ln1p, Log10, Exp, Power, Sin, Cos, Tan, Asin, Acos, Character, MakeDate, Single, Fail, Invoke:
		return true
	case Repeat:
		return magnitudeBits(args[1]) > 10
	case AddInterval: // Two thousand years take no real row out of the calendar.
		return magnitudeBits(args[1]) > 15 || magnitudeBits(args[2]) > 56
	case Substring:
		return len(args) == 3 && (!args[2].IsValue() || args[2].sign() < 0)
	case SplitPart:
		return !args[2].IsValue() || args[2].sign() == 0
	case Like:
		pattern := args[1]
		if pattern.op == Lower { // As in ILIKE. It leaves backslashes as they are.
			pattern = pattern.args[0]
		}
		return !pattern.IsValue() || (len(pattern.value)-len(strings.TrimRight(pattern.value, `\`)))%2 == 1
	case Cast:
		fits := args[0].typ.IsInteger() && typ.IsInteger() && magnitudeBits(args[0]) < typ.Bits()-1
		return !fits && castCanFail(args[0].typ, typ)
	default:
		return false
	}
}

// excludesZero reports whether a number is NULLIF(x, 0), perhaps as a wider type.
func excludesZero(e *Expr) bool {
	if e.op == Cast && e.args[0].typ.IsInteger() {
		return excludesZero(e.args[0])
	}
	if e.op != Case || len(e.args) != 3 || !e.args[1].IsNullConstant() || e.args[0].op != Equal {
		return false
	}
	tested, zero := e.args[0].args[0], e.args[0].args[1]
	return Same(tested, e.args[2]) && zero.IsValue() && strings.Trim(zero.value, "0.") == ""
}

// resultBits bounds integer arithmetic: the size of its result is at most 2 to that power.
func resultBits(op Op, args []*Expr) int {
	switch op {
	case Add, Subtract:
		return max(magnitudeBits(args[0]), magnitudeBits(args[1])) + 1
	case Multiply:
		return magnitudeBits(args[0]) + magnitudeBits(args[1])
	default:
		return magnitudeBits(args[0])
	}
}

func magnitudeBits(e *Expr) int {
	most := e.typ.Bits() - 1
	switch {
	case e.IsValue():
		return big.NewInt(e.Int64()).BitLen()
	case e.op == Cast && e.args[0].typ.IsInteger():
		return min(magnitudeBits(e.args[0]), most)
	case e.op == Add || e.op == Subtract || e.op == Multiply:
		return min(resultBits(e.op, e.args), most)
	case e.op == Cast && e.args[0].op == Extract && e.args[0].args[0].value != "epoch":
		return min(23, most) // The last date is in the year 5874897.
	case e.op == Cast && e.args[0].typ.Kind == Boolean:
		return 0
	case e.op == MicrosecondsBetween:
		return 59 // Over 18,000 years.
	case e.op == Modulo:
		return min(magnitudeBits(e.args[1]), most)
	case e.op == Divide && e.args[1].IsValue():
		return min(max(magnitudeBits(e.args[0])-magnitudeBits(e.args[1])+1, 0), most)
	default:
		return most
	}
}

func castCanFail(from, to Type) bool {
	switch {
	case to.IsText():
		return false
	case from.IsText():
		return true
	case from.IsFloat():
		return to.Kind != Double
	case !from.IsNumber():
		return false
	case from.IsInteger() && to.IsInteger():
		return from.Bits() > to.Bits()
	}
	digits, bounded := from.AsNumeric().WholeDigits()
	if from.Scale > to.Scale || from.Scaling == Unconstrained || from.Scaling == Quotient {
		digits++ // Rounding up can carry.
	}
	switch {
	case to.IsInteger():
		return !bounded || digits >= integerDigits[to.Kind]
	case to.Declared:
		return !bounded || digits > to.Precision-to.Scale
	default:
		return false
	}
}

// NullWhen reports whether the expression is certainly NULL on a row where the given columns are all NULL.
func (e *Expr) NullWhen(null func(ColumnID) bool) bool {
	nullArg := func(arg *Expr) bool { return arg.NullWhen(null) }
	switch {
	case e.op == Column:
		return null(e.Column())
	case e.op == Constant:
		return e.nullable
	case e.op.Strict():
		return slices.ContainsFunc(e.args, nullArg)
	case e.op == Single:
		return nullArg(e.args[1])
	case e.op == IsNull || e.op == Case || e.op == Invoke:
		return false
	default:
		return all(e.args, nullArg)
	}
}

// RejectsNull reports whether the predicate is certainly not true on a row where the given columns are all NULL.
func (e *Expr) RejectsNull(null func(ColumnID) bool) bool {
	rejects := func(arg *Expr) bool { return arg.RejectsNull(null) }
	switch {
	case e.op == And:
		return slices.ContainsFunc(e.args, rejects)
	case e.op == Or:
		return all(e.args, rejects)
	case e.op == Not && e.args[0].op == IsNull:
		return e.args[0].args[0].NullWhen(null)
	default:
		return e.NullWhen(null)
	}
}

func all(exprs []*Expr, holds func(*Expr) bool) bool {
	return !slices.ContainsFunc(exprs, func(e *Expr) bool { return !holds(e) })
}
