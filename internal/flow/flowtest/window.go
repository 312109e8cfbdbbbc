package flowtest

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/flow"
)

func (in *Interpreter) window(window *flow.Window) []Row {
	var rows []Row
	for _, partition := range in.groupBy(in.rows(window.Input), window.Partition) {
		sorted := in.sort(partition.rows, window.Order)
		results := mapRows(sorted, func(p placed) Row { return maps.Clone(p.row) })
		for _, call := range window.Calls {
			args := make([]Value, len(sorted))
			for i, p := range sorted {
				args[i] = in.argument(call.Arg, p.row)
			}
			for i := range sorted {
				results[i][window.ColumnOf(call)] = windowValue(window, call, sorted, args, i)
				if window.Arbitrary() {
					in.noteTies(sorted, i)
				}
			}
		}
		rows = append(rows, results...)
	}
	return rows
}

func windowValue(window *flow.Window, call flow.Call, sorted []placed, args []Value, current int) Value {
	switch call.Summary {
	case flow.RowNumber:
		return Int(int64(current) + 1)
	case flow.Rank:
		return Int(int64(slices.IndexFunc(sorted, func(p placed) bool { return p.group == sorted[current].group })) + 1)
	case flow.DenseRank:
		return Int(int64(sorted[current].group) + 1)
	}
	var frame []Value
	for i := range sorted {
		offset := distance(window, call.Frame.Unit, sorted, current, i)
		if offset >= call.Frame.Start && offset <= call.Frame.End {
			frame = append(frame, args[i])
		}
	}
	switch call.Summary {
	case flow.NthValue, flow.LastValue:
		nth := call.Nth
		if call.Summary == flow.LastValue {
			nth = int64(len(frame))
		}
		if nth < 1 || nth > int64(len(frame)) {
			return nil
		}
		return frame[nth-1]
	default:
		return summarize(flow.Measure{Summary: call.Summary, Type: call.Type}, present(frame))
	}
}

// distance measures from one place of a partition to another.
func distance(window *flow.Window, unit flow.FrameUnit, sorted []placed, from, to int) int64 {
	groups := int64(sorted[to].group - sorted[from].group)
	switch {
	case unit == flow.Rows:
		return int64(to - from)
	case unit == flow.Groups || groups == 0:
		return groups
	}
	a, b := sorted[from].keys[0], sorted[to].keys[0]
	switch {
	case a == nil || b == nil:
		return max(min(groups, 1), -1) * flow.Unbounded
	case window.Order[0].Descending:
		return integer(a) - integer(b)
	default:
		return integer(b) - integer(a)
	}
}
