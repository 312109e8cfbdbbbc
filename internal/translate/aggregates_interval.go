package translate

import "coal.dev/coal/internal/expr"

// intervalSummary applies an aggregate function to an interval. It is given what applies one to a number.
func (t *translation) intervalSummary(
	name string, distinct bool, i *interval, of func(name string, number *expr.Expr) *expr.Expr,
) operand {
	repeatable("an aggregate of intervals", i.parts()...)
	length := t.lengths(operand{interval: i})[0].value
	total := func(part *expr.Expr) *expr.Expr {
		if isZero(part) && !isZero(length) {
			return part
		}
		return of("sum", t.unlessNullInterval(part, i))
	}
	switch {
	case name == "count":
		return typed(of(name, length))
	case i.elapsed != nil && (name == "min" || name == "max"):
		return operand{interval: t.elapsedInterval(of(name, i.elapsed))}
	case distinct || name != "sum" && name != "avg":
		panic(refusef("this %s of an interval is not supported; take it of extract(epoch from ...)", name))
	}
	sum := t.newInterval(total(i.months), total(i.days), total(i.microseconds))
	if name == "avg" {
		sum = t.scaled(sum, expr.Divide, typed(of("count", length)))
	}
	return operand{interval: sum}
}
