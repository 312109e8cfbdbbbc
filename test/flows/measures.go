package flows

import (
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// measure is a flow.Measure with its SQL.
type measure struct {
	flow.Measure
	sql string
}

func (r relation) stringAgg(arg, separator string, order ...string) measure {
	name, distinct := strings.CutPrefix(arg, "distinct ")
	return measure{flow.Measure{
		Summary: flow.StringAgg, Arg: r.columns[name], Distinct: distinct, Type: expr.Of(expr.Text),
		Parameter: expr.String(separator), Order: r.order(order...),
	}, fmt.Sprintf("string_agg(%s, $q$%s$q$%s)", arg, separator, clause("order by", order))}
}

func (r relation) percentile(summary flow.Summary, fraction, key string) measure {
	order := r.order(key)
	return measure{flow.Measure{
		Summary: summary, Arg: order[0].Value, Type: order[0].Value.Type(),
		Parameter: constant(expr.Of(expr.Double), fraction), Order: order,
	}, fmt.Sprintf("%s(%s) within group (order by %s)", summary, fraction, key)}
}

func (r relation) count(arg string) measure {
	name, distinct := strings.CutPrefix(arg, "distinct ")
	return measure{flow.Measure{
		Summary: flow.Count, Arg: r.columns[name], Distinct: distinct, Type: expr.Of(expr.BigInt),
	}, "count(" + arg + ")"}
}

func (s *Suite) aggregate(name string, r relation, groups []string, measures ...measure) {
	var made []flow.Measure
	items := slices.Clone(groups)
	for _, m := range measures {
		made, items = append(made, m.Measure), append(items, m.sql)
	}
	aggregate := flow.NewAggregate(r.op, r.refs(groups), made)
	var columns []expr.ColumnID
	for _, group := range r.refs(groups) {
		columns = append(columns, group.Column())
	}
	for _, m := range made {
		columns = append(columns, aggregate.ColumnOf(m))
	}
	s.expect(name, clause("select", items)+r.from()+clause("group by", groups), aggregate, columns...)
}

// orderedMeasures has the measures that depend on an order.
func orderedMeasures() *Suite {
	s := newSuite()
	r := s.awkward(200)
	texts := func(r relation) []measure {
		return []measure{
			r.stringAgg("s", ", ", "id"), r.stringAgg("s", "", "z desc nulls last", "s", "id desc"),
			r.stringAgg("distinct s", "${a}\n'\\", "s desc"), r.stringAgg("distinct s", "|", "s nulls first"),
			r.count("*"), r.count("distinct k"),
		}
	}
	percentiles := func(r relation) []measure {
		measures := []measure{r.count("distinct s")}
		for _, fraction := range []string{"0", "0.07", "0.5", "0.99", "1"} {
			measures = append(measures,
				r.percentile(flow.PercentileDisc, fraction, "k"), r.percentile(flow.PercentileDisc, fraction, "s desc"),
				r.percentile(flow.PercentileCont, fraction, "f"), r.percentile(flow.PercentileCont, fraction, "f desc"))
		}
		return measures
	}
	s.aggregate("texts", r, []string{"p", "b"}, texts(r)...)
	s.aggregate("percentiles", r, []string{"d", "n"}, percentiles(r)...)
	s.aggregate("single_rows", r, []string{"id"}, r.stringAgg("s", "-"), r.percentile(flow.PercentileCont, "0.3", "f"))
	s.aggregate("one_text", r, []string{"s"}, r.stringAgg("s", "-"), r.stringAgg("distinct s", "-"))
	s.aggregate("medians", r, []string{"p"}, r.percentile(flow.PercentileDisc, "0.5", "q"),
		r.percentile(flow.PercentileDisc, "0.5", "u desc"), r.percentile(flow.PercentileDisc, "0.5", "d nulls first"),
		r.percentile(flow.PercentileDisc, "0.5", "b"))

	hundred := s.relation("select id, s, id / 7::float8 as f from awkward where id <= 100")
	s.aggregate("rounded_places", hundred, nil, hundred.stringAgg("s", ",", "id desc"),
		hundred.percentile(flow.PercentileDisc, "0.07", "id"), hundred.percentile(flow.PercentileDisc, "0.29", "id"),
		hundred.percentile(flow.PercentileCont, "0.37", "f"), hundred.percentile(flow.PercentileCont, "0.1", "f desc"))
	none := s.relation("select * from awkward where id < 0")
	for name, groups := range map[string][]string{"no_rows": nil, "no_groups": {"p"}} {
		s.aggregate(name, none, groups, none.stringAgg("s", ",", "id"), none.count("*"),
			none.percentile(flow.PercentileDisc, "0.5", "k"), none.percentile(flow.PercentileCont, "0.5", "f"))
	}
	return s
}
