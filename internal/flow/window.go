package flow

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
)

// The functions that only a Window has. It also has Count, Sum, Min and Max.
const (
	RowNumber Summary = "row_number"
	Rank      Summary = "rank"
	DenseRank Summary = "dense_rank"
	// NthValue is the argument on the frame's Nth row, NULL included, or NULL if the frame is shorter.
	NthValue Summary = "nth_value"
	// LastValue is the argument on the frame's last row, or NULL if the frame is empty.
	LastValue Summary = "last_value"
)

// FrameUnit is what a frame's offsets count.
type FrameUnit string

// The units. Rows that tie in the window's order are peers.
const (
	Rows FrameUnit = "rows"
	// Groups counts sets of peers. SQL's default frame is Groups from Unbounded before to 0.
	Groups FrameUnit = "groups"
	// Range measures the window's one ordering, an integer, in its direction. From a NULL it reaches the NULLs.
	Range FrameUnit = "range"
)

// Unbounded is the End of a frame that reaches the partition's last row. Its negative is the like Start.
const Unbounded int64 = math.MaxInt64

// Frame is the rows of a partition that a call sees: from Start to End, both included, as offsets from the current
// row. Those before it are negative.
type Frame struct {
	Unit  FrameUnit `json:"unit"`
	Start int64     `json:"start"`
	End   int64     `json:"end"`
}

// WholePartition is the frame that has every row.
var WholePartition = Frame{Unit: Groups, Start: -Unbounded, End: Unbounded}

// Call is one call of a window function.
type Call struct {
	Summary Summary
	Arg     *expr.Expr // nil for count(*), RowNumber, Rank and DenseRank
	Nth     int64      // from 1, for NthValue
	Frame   Frame      // zero for RowNumber, Rank and DenseRank
	// Type is the result's, as for a Measure.
	Type expr.Type
}

// Key identifies the call by its content.
func (c Call) Key() string {
	return fmt.Sprint(Measure{Summary: c.Summary, Arg: c.Arg, Type: c.Type}.Key(), " ", c.Nth, c.Frame)
}

// Map returns the call with its argument, if it has one, changed.
func (c Call) Map(change func(*expr.Expr) *expr.Expr) Call {
	if c.Arg != nil {
		c.Arg = change(c.Arg)
	}
	return c
}

// seesTies reports whether the result can depend on the order among peers.
func (c Call) seesTies() bool {
	return c.Summary == RowNumber || c.Summary == NthValue || c.Summary == LastValue || c.Frame.Unit == Rows
}

// Window adds a column for each of its calls, computed over the rows that agree on Partition, in one order that may
// leave ties.
type Window struct {
	properties
	Input     Operation
	Partition []*expr.Expr
	Order     []Ordering
	Calls     []Call
}

// NewWindow returns a Window. Partition and calls are sets.
func NewWindow(input Operation, partition []*expr.Expr, order []Ordering, calls []Call) *Window {
	from := ScopeOf(input)
	window := &Window{Input: input, Partition: from.bindAll(partition), Order: mapOrder(order, from.bind)}
	for _, call := range calls {
		window.Calls = append(window.Calls, call.Map(from.bind))
	}
	slices.SortFunc(window.Calls, func(a, b Call) int { return strings.Compare(a.Key(), b.Key()) })
	window.Calls = slices.CompactFunc(window.Calls, func(a, b Call) bool { return a.Key() == b.Key() })

	schema, content := maps.Clone(input.Schema()), window.sorting()
	for _, call := range window.Calls {
		column := Column{Type: call.Type, Nullable: call.Arg != nil && call.Summary != Count, Hint: string(call.Summary)}
		schema[window.ColumnOf(call)] = column
		content = append(content, call.Key())
	}
	window.properties = identify(KindWindow, []Operation{input}, content...)
	window.schema, window.keys = schema, input.Keys()
	return window
}

func (w *Window) sorting() []string {
	return slices.Concat(expr.Keys(w.Partition), []string{"order"}, orderKeys(w.Order))
}

// SortsLike reports whether two windows have the same partitions and order.
func (w *Window) SortsLike(other *Window) bool { return slices.Equal(w.sorting(), other.sorting()) }

// ColumnOf returns the column of a call. The input is part of its definition: the same call before and after a
// filter gives two columns.
func (w *Window) ColumnOf(call Call) expr.ColumnID {
	return generated(append(w.sorting(), string(w.Input.ID()), call.Key())...)
}

// Arbitrary reports whether two runs of the window over the same rows could give different results.
func (w *Window) Arbitrary() bool { return slices.ContainsFunc(w.Calls, Call.seesTies) }

// Wanted returns the calls that give wanted columns.
func (w *Window) Wanted(wanted ColumnSet) []Call {
	return slices.DeleteFunc(slices.Clone(w.Calls), func(call Call) bool { return !wanted[w.ColumnOf(call)] })
}

// ExprsFor returns what it takes to make the given calls: the partition, the order and their arguments.
func (w *Window) ExprsFor(calls []Call) []*expr.Expr {
	if len(calls) == 0 {
		return nil
	}
	exprs := slices.Concat(w.Partition, orderValues(w.Order))
	for _, call := range calls {
		if call.Arg != nil {
			exprs = append(exprs, call.Arg)
		}
	}
	return exprs
}

// Reads implements Operation.
func (w *Window) Reads(wanted ColumnSet) []ColumnSet {
	return []ColumnSet{wanted.With(expr.Columns(w.ExprsFor(w.Wanted(wanted))...)...).within(w.Input)}
}

// Over implements Operation.
func (w *Window) Over(inputs []Rewrite) Rewrite {
	calls := make([]Call, len(w.Calls))
	for i, call := range w.Calls {
		calls[i] = call.Map(inputs[0].Expr)
	}
	window := NewWindow(inputs[0].Op, inputs[0].Exprs(w.Partition), mapOrder(w.Order, inputs[0].Expr), calls)
	computed := renames{}
	for i, call := range w.Calls {
		computed.add(w.ColumnOf(call), window.ColumnOf(calls[i]))
	}
	return inputs[0].Under(window).with(computed)
}

func (w *Window) narrow(wanted ColumnSet) Operation {
	calls := w.Wanted(wanted)
	if len(calls) == 0 {
		return w.Input
	}
	return NewWindow(w.Input, w.Partition, w.Order, calls)
}
