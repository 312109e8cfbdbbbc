package flows

import (
	"fmt"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// manyRows is far more than an engine buffers between two steps, or holds of a partition.
const manyRows = 40000

func (s *Suite) long() relation {
	s.table("long", fmt.Sprintf(`select i, i %% 100, nullif(i * 7919 %% 1000, 5) / 100.0,
		nullif(repeat('é', i %% 3), 'éé') from generate_series(1, %d) i`, manyRows),
		"id integer", "k integer", "n numeric(6,2)", "s text")
	return s.relation("select * from long")
}

// longWindows has frames of most of a large partition, which take minutes if each is summarized afresh.
func longWindows() *Suite {
	s := newSuite()
	r := s.long()
	around := func(unit flow.FrameUnit, offset int64) flow.Frame {
		return flow.Frame{Unit: unit, Start: -offset, End: offset}
	}
	rest := flow.Frame{Unit: flow.Rows, Start: 0, End: flow.Unbounded}
	s.window("moving", r, nil, []string{"id desc"},
		call{summary: flow.Sum, arg: "n", frame: around(flow.Rows, 9000)},
		call{summary: flow.Sum, arg: "k", frame: around(flow.Range, 1024)},
		call{summary: flow.Count, arg: "s", frame: rest},
		call{summary: flow.Max, arg: "n", frame: flow.Frame{Unit: flow.Rows, Start: -flow.Unbounded}},
		call{summary: flow.NthValue, arg: "s", nth: 1, frame: flow.Frame{Unit: flow.Rows, Start: -30000, End: -30000}})
	s.window("peers", r, nil, []string{"k"}, call{summary: flow.Rank},
		call{summary: flow.Sum, arg: "n", frame: around(flow.Groups, 30)})

	// PostgreSQL itself is quadratic on these.
	window, columns := s.over(r, nil, []string{"id"},
		call{summary: flow.Min, arg: "id", frame: around(flow.Rows, 15000)}, call{summary: flow.Max, arg: "id", frame: rest})
	s.expect("extremes", fmt.Sprintf("select greatest(id - 15000, 1), %d, id from long", manyRows),
		window, append(columns, r.columns["id"].Column())...)

	s.aggregate("one_group", r, nil, r.percentile(flow.PercentileDisc, "0.3", "n"), r.stringAgg("s", ",", "id desc"))
	return s
}

// diamonds has streams that fork and meet again, and joins without an equality.
func diamonds() *Suite {
	s := newSuite()
	r := s.long()
	const total, few = "(select sum(n) as total from long) t", "(select id, k from long where id <= 3) few"
	for i, query := range []string{
		"select id, total from long, " + total,
		"select id, total from " + total + " left join long on n * 20000 > total",
		"select id, top from long left join (select max(n) as top from long) t on n >= top - 1",
		"select id, top from long left join (select max(n) as top from long where id < 0) t on true",
		"select long.id, few.id as other from long join " + few + " on long.k < few.k",
		"select few.id, long.id as other from " + few + " left join long on long.id > 20000 * few.id - 10000",
		`select id, top from long
			join (select k, max(n) as top from long join (select avg(id) as mean from long) m on id > mean group by k) g
			on g.k = long.k and n < top cross join ` + total + " where id < total",
	} {
		s.agree(fmt.Sprint("diamond", i), query)
	}

	s.sameTwice("limited", 30000, s.relation("select id, n from long order by k limit 30000"), "id")
	s.sameTwice("drawn", manyRows, s.relation("select id, random() as x from long"), "id", "x")
	for name, order := range map[string][]string{"tied": {"k"}, "unordered": nil} {
		window, columns := s.over(r, nil, order, call{summary: flow.RowNumber},
			call{summary: flow.Count, frame: flow.Frame{Unit: flow.Rows, Start: -flow.Unbounded, End: 0}},
			call{summary: flow.Count, frame: flow.Frame{Unit: flow.Rows, Start: 1, End: flow.Unbounded}})
		numbered := relation{op: window, columns: map[string]*expr.Expr{
			"id": r.columns["id"], "number": window.Schema().Ref(columns[0]),
		}}
		s.sameTwice(name, manyRows, numbered, "id", "number")
		s.expect(name+"_calls", fmt.Sprintf("select id, id, %d - id from long", manyRows), window, columns...)
	}
	return s
}

// sameTwice expects two readers of an arbitrary result to see the same rows: each finds itself by some columns.
func (s *Suite) sameTwice(name string, rows int, r relation, columns ...string) {
	sides := []flow.Side{{Role: "a", Input: r.op}, {Role: "b", Input: r.op}}
	var conditions []*expr.Expr
	for _, column := range r.refs(columns) {
		of := func(side flow.Side) *expr.Expr {
			return expr.Ref(side.Role.Column(column.Column()), column.Type(), column.Nullable())
		}
		conditions = append(conditions, expr.Test(expr.Equal, of(sides[0]), of(sides[1])))
	}
	s.counted(name, fmt.Sprint("select ", rows), flow.NewJoin(sides, conditions).Op)
}
