package translate

import (
	"slices"
	"time"

	"coal.dev/coal/internal/expr"
)

var scalings = []expr.Scaling{expr.Fixed, expr.Bounded, expr.Unconstrained, expr.Quotient}

func looser(a, b expr.Scaling) expr.Scaling {
	return scalings[max(slices.Index(scalings, a), slices.Index(scalings, b))]
}

// numeric returns an inferred numeric type. A negative number of whole digits means no bound.
func numeric(whole, scale int, scaling expr.Scaling) expr.Type {
	if scaling == expr.Quotient {
		return expr.Type{Kind: expr.Numeric, Scale: expr.QuotientScale, Scaling: scaling}
	}
	typ := expr.Type{Kind: expr.Numeric, Scale: scale, Scaling: scaling}
	if whole >= 0 {
		typ.Precision = max(whole+scale, 1)
	}
	return typ
}

// wholeDigits applies a bound on the result's digits before the point to those of two arguments, if both have one.
func wholeDigits(a, b expr.Type, bound func(a, b int) int) int {
	first, firstBounded := a.WholeDigits()
	second, secondBounded := b.WholeDigits()
	if !firstBounded || !secondBounded {
		return -1
	}
	return bound(first, second)
}

// numericResult returns the type of arithmetic on two numerics.
func numericResult(op expr.Op, a, b expr.Type) expr.Type {
	scaling := looser(a.Scaling, b.Scaling)
	switch op {
	case expr.Divide:
		return numeric(-1, 0, expr.Quotient)
	case expr.Multiply:
		if scaling == expr.Unconstrained && a.Scale+b.Scale > expr.QuotientScale {
			scaling = expr.Quotient // Nominal scales would add up to more than a fixed-point decimal has room for.
		}
		return numeric(wholeDigits(a, b, func(a, b int) int { return a + b }), a.Scale+b.Scale, scaling)
	default:
		return numeric(wholeDigits(a, b, func(a, b int) int { return max(a, b) + 1 }), max(a.Scale, b.Scale), scaling)
	}
}

// numericHolding returns the type that holds any of the numeric values without rounding it.
func numericHolding(values []*expr.Expr) expr.Type {
	values = slices.DeleteFunc(slices.Clone(values), (*expr.Expr).IsNullConstant)
	if len(values) == 0 {
		return numeric(1, 0, expr.Fixed)
	}
	holding := values[0].Type().AsNumeric()
	for _, value := range values[1:] {
		typ := value.Type()
		scaling := looser(holding.Scaling, typ.Scaling)
		if typ.Scale != holding.Scale {
			scaling = looser(scaling, expr.Bounded)
		}
		whole := wholeDigits(holding, typ, func(a, b int) int { return max(a, b) })
		holding = numeric(whole, max(holding.Scale, typ.Scale), scaling)
	}
	return holding
}

// rounded returns the type of a numeric rounded or cut to some digits after the point.
func rounded(typ expr.Type, digits int) expr.Type {
	whole := wholeDigits(typ, typ, func(whole, _ int) int { return max(whole, -digits) + 1 })
	return numeric(whole, max(digits, 0), expr.Fixed)
}

// toNumeric converts an integer, and gives a constant no more digits than it has.
func toNumeric(value *expr.Expr) *expr.Expr {
	if !value.Type().IsInteger() {
		return value
	}
	if value.IsValue() {
		if tight, err := expr.Parse(value.Value(), expr.Of(expr.Numeric), time.UTC); err == nil {
			return tight
		}
	}
	return expr.Call(expr.Cast, value.Type().AsNumeric(), value)
}
