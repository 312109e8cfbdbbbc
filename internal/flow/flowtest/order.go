package flowtest

import (
	"fmt"
	"slices"

	"coal.dev/coal/internal/flow"
)

// placed is a row in an order.
type placed struct {
	row  Row
	keys []Value
	// group numbers the sets of rows that tie, from 0.
	group int
}

func (in *Interpreter) sort(rows []Row, order []flow.Ordering) []placed {
	sorted := make([]placed, len(rows))
	for i, row := range rows {
		sorted[i].row = row
		for _, by := range order {
			sorted[i].keys = append(sorted[i].keys, in.eval(by.Value, row))
		}
	}
	compare := func(a, b placed) int {
		for i, by := range order {
			if result := compareBy(by, a.keys[i], b.keys[i]); result != 0 {
				return result
			}
		}
		return 0
	}
	slices.SortStableFunc(sorted, compare)
	for i := 1; i < len(sorted); i++ {
		sorted[i].group = sorted[i-1].group + compare(sorted[i], sorted[i-1])
	}
	return sorted
}

func compareBy(by flow.Ordering, a, b Value) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil || b == nil:
		if (a == nil) == by.NullsFirst {
			return -1
		}
		return 1
	case by.Descending:
		return b.compare(a)
	default:
		return a.compare(b)
	}
}

// noteTies records a cut before a place that parts rows which tie, unless they are all alike.
func (in *Interpreter) noteTies(sorted []placed, cut int) {
	if cut == 0 || cut == len(sorted) || sorted[cut-1].group != sorted[cut].group {
		return
	}
	in.Tied = in.Tied || slices.ContainsFunc(sorted, func(other placed) bool {
		return other.group == sorted[cut].group && fmt.Sprint(other.row) != fmt.Sprint(sorted[cut].row)
	})
}

func (in *Interpreter) limit(limit *flow.Limit) []Row {
	var order []flow.Ordering
	for _, key := range limit.Order {
		value := limit.Input.Schema().Ref(key.Column)
		order = append(order, flow.Ordering{Value: value, Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	sorted := in.sort(in.rows(limit.Input), order)
	start := min(limit.Offset, int64(len(sorted)))
	end := start + min(limit.Count, int64(len(sorted))-start)
	in.noteTies(sorted, int(start))
	in.noteTies(sorted, int(end))
	return mapRows(sorted[start:end], func(p placed) Row { return p.row })
}
