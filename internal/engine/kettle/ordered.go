package kettle

import (
	"slices"
	"strconv"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/physical"
)

// sortedMeasures are those of an aggregate that see each group in one order. A class computes them before the
// Group By, whose own concatenation drops empty strings and whose percentiles are defined otherwise.
type sortedMeasures struct {
	order    []flow.SortKey
	measures []physical.Measure
	results  []column
}

var orderedMethods = map[flow.Summary]string{
	flow.StringAgg: "stringAgg", flow.PercentileDisc: "percentileDisc", flow.PercentileCont: "percentileCont",
}

// orderedMeasure returns a column that will have the measure on one row of each group.
func (g *grouping) orderedMeasure(m physical.Measure) column {
	order := m.Order
	if m.Distinct || m.Summary != flow.StringAgg {
		order = []flow.SortKey{{Column: expr.ColumnID(m.Arg), Descending: len(order) > 0 && order[0].Descending}}
	}
	i := slices.IndexFunc(g.sorted, func(s *sortedMeasures) bool { return slices.Equal(s.order, order) })
	if i < 0 {
		i, g.sorted = len(g.sorted), append(g.sorted, &sortedMeasures{order: order})
	}
	s, result := g.sorted[i], g.before.temporary("ordered", m.Field.Type)
	s.measures, s.results = append(s.measures, m), append(s.results, result)
	return result
}

func (b *builder) measureInOrder(rows stream, groups []column, s *sortedMeasures) stream {
	kept := rows.columns
	rows = (&derived{builder: b}).sortInOrder(rows, groups, s.order)
	values := mapped(s.measures, func(m physical.Measure) string {
		args := []string{rows.position(rows.field(m.Arg))}
		if m.Summary == flow.StringAgg {
			args = append(args, strconv.FormatBool(m.Distinct))
		}
		return call(orderedMethods[m.Summary], append(args, javaConstant(m.Parameter))...)
	})
	class := partitionClass("ordered", rows, groups, nil, 0).
		method("Object[] groupMeasures() throws java.io.IOException, KettleException", "return "+array("Object", values)+";")
	columns := rows.plus(s.results...)
	return b.narrow(b.add("ordered", class.step(columns), columns, rows), slices.Concat(kept, s.results))
}
