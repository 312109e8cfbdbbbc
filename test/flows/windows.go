package flows

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// call is a window's call on a column, by its name.
type call struct {
	summary flow.Summary
	arg     string
	nth     int64
	frame   flow.Frame
}

func (c call) sql() string {
	switch {
	case c.frame == flow.Frame{}:
		return string(c.summary) + "() over w"
	case c.arg == "":
		c.arg = "*"
	case c.summary == flow.NthValue:
		c.arg += fmt.Sprint(", ", c.nth)
	case c.arg == "b" && c.summary == flow.Min:
		c.summary = "bool_and"
	case c.arg == "b" && c.summary == flow.Max:
		c.summary = "bool_or"
	}
	return fmt.Sprintf("%s(%s) over (w %s)", c.summary, c.arg, frameSQL(c.frame))
}

func frameSQL(frame flow.Frame) string {
	start, end := bound(frame.Start), bound(frame.End)
	switch {
	case frame.Start == 0 && frame.End < 0:
		start = "0 preceding"
	case frame.Start > 0 && frame.End == 0:
		end = "0 following"
	case frame.Unit == flow.Groups && !strings.ContainsAny(start+end, "0123456789"):
		frame.Unit = flow.Range // Groups need an order.
	}
	return fmt.Sprintf("%s between %s and %s", frame.Unit, start, end)
}

func bound(offset int64) string {
	side := " following"
	if offset < 0 {
		offset, side = -offset, " preceding"
	}
	switch offset {
	case 0:
		return "current row"
	case flow.Unbounded:
		return "unbounded" + side
	default:
		return fmt.Sprint(offset, side)
	}
}

func (s *Suite) resultType(r relation, c call) expr.Type {
	switch {
	case c.arg == "" || c.summary == flow.Count:
		return expr.Of(expr.BigInt)
	case c.summary == flow.Sum:
		return s.relation("select sum(" + c.arg + ") as total" + r.from()).columns["total"].Type()
	default:
		return r.columns[c.arg].Type()
	}
}

// over returns a window, and the column of each call.
func (s *Suite) over(r relation, partition, order []string, calls ...call) (*flow.Window, []expr.ColumnID) {
	var made []flow.Call
	for _, c := range calls {
		made = append(made, flow.Call{
			Summary: c.summary, Arg: r.columns[c.arg], Nth: c.nth, Frame: c.frame, Type: s.resultType(r, c),
		})
	}
	window := flow.NewWindow(r.op, r.refs(partition), r.order(order...), made)
	var columns []expr.ColumnID
	for _, c := range made {
		columns = append(columns, window.ColumnOf(c))
	}
	return window, columns
}

func (s *Suite) window(name string, r relation, partition, order []string, calls ...call) {
	items := []string{"id"}
	for _, c := range calls {
		items = append(items, c.sql())
	}
	query := clause("select", items) + r.from() +
		" window w as (" + clause("partition by", partition) + clause("order by", order) + ")"
	window, columns := s.over(r, partition, order, calls...)
	s.expect(name, query, window, slices.Insert(columns, 0, r.columns["id"].Column())...)
}

// randomWindows has windows of random partitions, orders, calls and frames.
func randomWindows(seed uint64, windows int) *Suite {
	const rows, callsEach = 150, 24
	s, random := newSuite(), dice{rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // Tests must repeat.
	r := s.awkward(rows)
	for i := range windows {
		partition, order := random.partition(), random.order(i)
		calls := []call{{summary: flow.Rank}, {summary: flow.DenseRank}}
		if slices.Contains(order, "id") {
			calls = append(calls, call{summary: flow.RowNumber})
		}
		for range callsEach {
			calls = append(calls, random.call(order))
		}
		s.window(fmt.Sprint("window", i), r, partition, order, calls...)
	}
	return s
}

type dice struct{ *rand.Rand }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

var (
	integers  = []string{"id", "p", "k", "big"}
	numbers   = slices.Concat(integers, []string{"n", "u", "f", "r", "q"})
	arguments = slices.Concat(numbers, []string{"s", "b", "d"})
	sortable  = append(slices.Clone(arguments), "z")
)

func (d dice) partition() []string {
	return oneOf(d, nil, []string{"p"}, []string{oneOf(d, sortable...)}, []string{"b", "z"})
}

// order takes turns among the kinds of order, since each allows other calls.
func (d dice) order(turn int) []string {
	key := func(names ...string) string {
		return oneOf(d, names...) + oneOf(d, " asc", " desc") + oneOf(d, " nulls first", " nulls last")
	}
	orders := [][]string{
		{key("k")}, {key(sortable...), "id"}, {key("big", "p")}, {key(sortable...), key(sortable...)}, {"id"},
		{key("s", "z"), key(sortable...), "id"}, nil,
	}
	return orders[turn%len(orders)]
}

// call returns one whose result does not depend on the order of ties.
func (d dice) call(order []string) call {
	c := call{summary: oneOf(d, flow.Count, flow.Sum, flow.Min, flow.Max), arg: oneOf(d, arguments...)}
	c.frame = d.frame(order)
	var known []string // The columns on which ties agree.
	if slices.Contains(order, "id") {
		known = arguments
	} else if len(order) > 0 && !strings.HasPrefix(order[0], "z") {
		known = strings.Fields(order[0])[:1]
	}
	switch {
	case len(known) > 0 && d.IntN(3) == 0:
		c.summary, c.arg = oneOf(d, flow.NthValue, flow.LastValue), oneOf(d, known...)
		if c.summary == flow.NthValue {
			c.nth = oneOf[int64](d, 1, 1, 2, 9, 1<<31-1)
		}
	case c.summary == flow.Sum:
		c.arg = oneOf(d, numbers...)
	case c.summary == flow.Count && d.IntN(2) == 0:
		c.arg = ""
	}
	return c
}

func (d dice) frame(order []string) flow.Frame {
	if len(order) == 0 {
		return flow.Frame{Unit: flow.Groups, Start: oneOf(d, -flow.Unbounded, 0), End: oneOf(d, flow.Unbounded, 0)}
	}
	units := []flow.FrameUnit{flow.Groups}
	if slices.Contains(order, "id") {
		units = append(units, flow.Rows, flow.Rows)
	}
	if len(order) == 1 && slices.Contains(integers, strings.Fields(order[0])[0]) {
		units = append(units, flow.Range, flow.Range)
	}
	frame := flow.Frame{Unit: oneOf(d, units...)}
	huge := int64(1) << 62 // PostgreSQL's own count of rows overflows beyond this.
	if frame.Unit == flow.Range {
		huge = flow.Unbounded - 1
	}
	offset := func() int64 { return oneOf[int64](d, -1, 1) * oneOf(d, 0, 1, 1, 2, 3, 7, 40, huge) }
	frame.Start, frame.End = oneOf(d, -flow.Unbounded, offset(), offset()), oneOf(d, flow.Unbounded, offset(), offset())
	if frame.Start > frame.End && (frame.Start > 0 && frame.End < 0 || d.IntN(2) == 0) {
		frame.Start, frame.End = frame.End, frame.Start
	}
	return frame
}
