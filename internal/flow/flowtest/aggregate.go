package flowtest

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// group is the rows that agree on some expressions.
type group struct {
	shared Row
	rows   []Row
}

func (in *Interpreter) groupBy(rows []Row, exprs []*expr.Expr) []group {
	var groups []group
	var columns []expr.ColumnID
	for _, e := range exprs {
		columns = append(columns, flow.ColumnOf(e))
	}
	places := map[string]int{}
	for _, row := range rows {
		values := in.evalAll(exprs, row)
		place, found := places[identity(values)]
		if !found {
			place, groups = len(groups), append(groups, group{shared: rowOf(columns, values)})
			places[identity(values)] = place
		}
		groups[place].rows = append(groups[place].rows, row)
	}
	return groups
}

func (in *Interpreter) aggregate(aggregate *flow.Aggregate) []Row {
	groups := in.groupBy(in.rows(aggregate.Input), aggregate.Groups)
	if len(aggregate.Groups) == 0 && len(groups) == 0 {
		groups = []group{{shared: Row{}}}
	}
	return mapRows(groups, func(g group) Row {
		for _, measure := range aggregate.Measures {
			g.shared[aggregate.ColumnOf(measure)] = in.measure(measure, g.rows)
		}
		return g.shared
	})
}

func (in *Interpreter) measure(measure flow.Measure, rows []Row) Value {
	var values []Value
	sorted, seen := in.sort(rows, measure.Order), map[string]bool{}
	for i, p := range sorted {
		if measure.Summary == flow.StringAgg {
			in.noteTies(sorted, i)
		}
		if value := in.argument(measure.Arg, p.row); value != nil && (!measure.Distinct || !seen[value.String()]) {
			values, seen[value.String()] = append(values, value), true
		}
	}
	return summarize(measure, values)
}

// argument gives count(*) something to count.
func (in *Interpreter) argument(arg *expr.Expr, row Row) Value {
	if arg == nil {
		return Bool(true)
	}
	return in.eval(arg, row)
}

// summarize takes values other than NULL, in the measure's order.
func summarize(measure flow.Measure, values []Value) Value {
	switch {
	case measure.Summary == flow.Count, measure.Summary == flow.SumOfCounts && len(values) == 0:
		return Int(int64(len(values)))
	case len(values) == 0:
		return nil
	}
	switch measure.Summary {
	case flow.Sum, flow.SumOfCounts:
		return sum(values, measure.Type)
	case flow.Min:
		return extreme(values, slices.MinFunc)
	case flow.Max:
		return extreme(values, slices.MaxFunc)
	case flow.StringAgg:
		texts := make([]string, len(values))
		for i, value := range values {
			texts[i] = string(value.(Text))
		}
		return Text(strings.Join(texts, measure.Parameter.Value()))
	case flow.PercentileDisc:
		place := math.Ceil(float64(ValueOf(measure.Parameter).(Float)) * float64(len(values)))
		return values[max(int(place), 1)-1]
	case flow.PercentileCont:
		place, fraction := math.Modf(float64(ValueOf(measure.Parameter).(Float)) * float64(len(values)-1))
		below := values[int(place)].(Float)
		if fraction == 0 {
			return below
		}
		return below + Float(fraction)*(values[int(place)+1].(Float)-below)
	default:
		panic(unsupported(string(measure.Summary)))
	}
}

func sum(values []Value, typ expr.Type) Value {
	if typ.IsFloat() {
		var total Float
		for _, value := range values {
			total += value.(Float)
		}
		return total
	}
	total := new(big.Rat)
	for _, value := range values {
		total.Add(total, value.(Number).Rat)
	}
	return fit(total, typ)
}
