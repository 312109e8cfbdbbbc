package sql

import (
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/physical"
)

// windowName is shared by all of a step's calls, so that they see ties in one order.
const windowName = "_window"

func windowClause(window *physical.Window) string {
	var parts []string
	if len(window.Partition) > 0 {
		parts = append(parts, "PARTITION BY "+list(each(window.Partition, quote)))
	}
	switch {
	case slices.ContainsFunc(window.Calls, func(c physical.Call) bool { return c.Frame.Unit == flow.Range }):
		// An offset must not overflow the type of the value that it is added to.
		key := window.Order[0]
		parts = append(parts, "ORDER BY "+cast(quote(string(key.Column)), "HUGEINT")+direction(key))
	case len(window.Order) > 0:
		parts = append(parts, orderBy(window.Order))
	}
	return "\nWINDOW " + windowName + " AS (" + strings.Join(parts, " ") + ")"
}

func (r *renderer) calls(step *physical.Step, window *physical.Window) map[string]string {
	made := map[string]string{}
	for _, c := range window.Calls {
		made[c.Field.Name] = r.windowCall(step.Inputs[0], c)
	}
	return made
}

func (r *renderer) windowCall(input *physical.Step, c physical.Call) string {
	if c.Frame == (flow.Frame{}) {
		return call(string(c.Summary)) + " OVER " + windowName
	}
	over := " OVER (" + windowName + " " + frameClause(c.Frame) + ")"
	if c.Arg == "" {
		return "count(*)" + over
	}
	arg := r.field(input, c.Arg)
	args := []string{arg.sql}
	if c.Summary == flow.NthValue {
		args = append(args, fmt.Sprint(min(c.Nth, mostRows)))
	}
	return r.summary(c.Summary, call(string(c.Summary), args...)+over, arg.typ, c.Field.Type)
}

func frameClause(frame flow.Frame) string {
	if frame.Start > frame.End { // All such frames are alike, and SQL cannot spell some.
		frame.Start, frame.End = 2, 1
	}
	unit := strings.ToUpper(string(frame.Unit))
	if frame.Unit == flow.Groups && !hasOffset(frame.Start) && !hasOffset(frame.End) {
		unit = "RANGE" // It means the same, and needs no order.
	}
	return unit + " BETWEEN " + frameBound(frame.Unit, frame.Start) + " AND " + frameBound(frame.Unit, frame.End)
}

func hasOffset(bound int64) bool {
	return bound != 0 && bound != flow.Unbounded && bound != -flow.Unbounded
}

func frameBound(unit flow.FrameUnit, bound int64) string {
	side := " FOLLOWING"
	if bound < 0 {
		bound, side = -bound, " PRECEDING"
	}
	switch {
	case bound == 0:
		return "CURRENT ROW"
	case bound == flow.Unbounded:
		return "UNBOUNDED" + side
	case unit == flow.Range:
		return fmt.Sprint(bound, side)
	default:
		return fmt.Sprint(min(bound, mostRows), side)
	}
}
