package translate

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

func (c aggregateCall) stringAgg() *expr.Expr {
	values := c.fit(append([]operand{typed(c.arg)}, c.extra...), signature{expr.Text, expr.Text})
	if values == nil {
		return nil
	}
	separator, order := values[1], c.order
	if separator.IsNullConstant() {
		separator = expr.String("")
	}
	if c.distinct { // PostgreSQL sorts the values to find the distinct ones.
		if len(order) > 1 || len(order) == 1 && !expr.Same(order[0].Value, c.arg) {
			panic(refusef("with DISTINCT, an aggregate function is ordered only by its argument"))
		}
		order = []flow.Ordering{{Value: values[0], Descending: len(order) == 1 && order[0].Descending}}
	}
	return c.add(flow.Measure{
		Summary: flow.StringAgg, Arg: values[0], Distinct: c.distinct, Type: expr.Of(expr.Text),
		Parameter: constantArg(separator, "the separator of string_agg"), Order: order,
	})
}

func (c aggregateCall) percentile(summary flow.Summary) *expr.Expr {
	fractions := c.fit(c.extra, signature{expr.Double})
	if fractions == nil || summary == flow.PercentileCont && !c.arg.Type().IsNumber() {
		return nil
	}
	fraction := constantArg(fractions[0], "the fraction of a percentile")
	if !c.between(typed(fraction), typed(expr.Int(0)), typed(expr.Int(1))).IsTrue() {
		panic(refusef("the fraction of a percentile must be between 0 and 1"))
	}
	if summary == flow.PercentileCont {
		c.arg = c.as(expr.Double, c.arg)
	}
	return c.add(flow.Measure{
		Summary: summary, Arg: c.arg, Type: c.arg.Type(), Parameter: fraction,
		Order: []flow.Ordering{{Value: c.arg, Descending: c.order[0].Descending}},
	})
}
