package flows

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// generated has constant rows and series. It reads no source.
func generated() *Suite {
	s := newSuite()
	one := flow.NewFunction(flow.NewValues([][]*expr.Expr{{}}), expr.Int(1))
	s.expect("one", "select 1", one, flow.ColumnOf(expr.Int(1)))

	types := []expr.Type{
		expr.Of(expr.BigInt), expr.Decimal(6, 2), expr.Of(expr.Double), expr.Of(expr.Text), expr.Of(expr.Boolean),
		expr.Of(expr.Date), expr.Of(expr.Timestamp),
	}
	rows := make([][]*expr.Expr, 5)
	for i, typ := range types {
		rows[0] = append(rows[0], expr.Null(typ))
		for j, texts := range [][]string{
			{"3", "1.50", "0.1", "", "true", "1969-12-31", "2024-02-29 01:02:03.000004"},
			{"3", "1.50", "0.1", "", "true", "1969-12-31", "2024-02-29 01:02:03.000004"},
			{"0", "-9999.99", "1e300", " ${a}\r\n'\"\\<😀 ", "false", "0001-01-01", "1900-01-01 00:00:00"},
			{"-9223372036854775808", "0.00", "-2", "null", "true", "9999-12-31", "1970-01-01 00:00:00"},
		} {
			rows[j+1] = append(rows[j+1], constant(typ, texts[i]))
		}
	}
	const query = `select * from (values (null, null, null, null, null, null, null),
		(3, 1.50, 0.1::float8, '', true, date '1969-12-31', timestamp '2024-02-29 01:02:03.000004'),
		(3, 1.50, 0.1, '', true, '1969-12-31', '2024-02-29 01:02:03.000004'),
		(0, -9999.99, 1e300, E' ${a}\r\n''"\\<😀 ', false, '0001-01-01', '1900-01-01'),
		(-9223372036854775808, 0.00, -2, 'null', true, '9999-12-31', '1970-01-01')) v (n, m, f, s, b, d, t)`
	values := flow.NewValues(rows)
	s.expect("constants", query, values, values.Columns...)
	copies := flow.NewSeries(values, values.Schema().Ref(values.Columns[0]))
	s.expect("copies", "select s, generate_series(1, n) - 1 from ("+query+") v",
		copies, values.Columns[3], copies.Position)

	s.counted("no_columns", "select 3", flow.NewValues([][]*expr.Expr{{}, {}, {}}))
	long := flow.NewSeries(one, constant(expr.Of(expr.BigInt), "30000"))
	s.expect("long", "select generate_series(0, 29999)", long, long.Position)
	s.counted("unnumbered", "select 7", flow.NewSeries(one, constant(expr.Of(expr.BigInt), "7")))

	many := make([][]*expr.Expr, 9000)
	for i := range many {
		many[i] = []*expr.Expr{expr.Int(int64(i)), expr.String("some text")}
	}
	listed := flow.NewValues(many)
	s.expect("many", "select generate_series(0, 8999), 'some text'", listed, listed.Columns...)
	return s
}

// counted expects a query to give the number of an operation's rows.
func (s *Suite) counted(name, query string, op flow.Operation) {
	count := flow.Measure{Summary: flow.Count, Type: expr.Of(expr.BigInt)}
	aggregate := flow.NewAggregate(op, nil, []flow.Measure{count})
	s.expect(name, query, aggregate, aggregate.ColumnOf(count))
}
