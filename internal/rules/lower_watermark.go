package rules

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

// lowerWatermark moves a watermark one step past a fork, or an operation that no other filter passes, and reports
// whether there was one to move. Every reader of the operation must have that watermark. It then stays one operation,
// so they still see the same sample or the same ties, and it only spares work on rows that none of them would keep.
func lowerWatermark(graph *flow.Graph) bool {
	for _, op := range graph.Operations() {
		readers, common := watermarksOn(graph.Node(op.ID()).Consumers)
		for _, watermark := range common {
			lowered, passes := passWatermark(op, watermark)
			if !passes {
				continue
			}
			var replacements []flow.Replacement
			for _, reader := range readers {
				rest := expr.Without(reader.Predicates, []*expr.Expr{watermark})
				replacements = append(replacements, flow.Replacement{Old: reader, By: lowered.Filtered(rest)})
			}
			graph.Replace(replacements...)
			return true
		}
	}
	return false
}

// watermarksOn returns the watermarks that all of some operations apply, if all are filters.
func watermarksOn(consumers []flow.Operation) (filters []*flow.Filter, common []*expr.Expr) {
	for i, consumer := range consumers {
		filter, isFilter := consumer.(*flow.Filter)
		if !isFilter || !filter.Movable() {
			return nil, nil
		}
		common, _ = partition(filter.Predicates, func(predicate *expr.Expr) bool {
			return predicate.Op() == expr.Newer && (i == 0 || expr.Contains(common, predicate))
		})
		filters = append(filters, filter)
	}
	return filters, common
}

// passWatermark returns what stands for an operation under a watermark, with that moved into it or below it.
func passWatermark(op flow.Operation, watermark *expr.Expr) (flow.Rewrite, bool) {
	if below, passes := watermarkBelow(op, watermark); passes {
		return around(op, []*expr.Expr{below}, nil), true
	}
	return PushDown(flow.NewFilter(op, watermark))
}

// watermarkBelow restates a watermark over an operation's input, if it keeps the same rows of the result there.
func watermarkBelow(op flow.Operation, watermark *expr.Expr) (*expr.Expr, bool) {
	passes := true
	switch op := op.(type) {
	case *flow.Filter, *flow.Series, *flow.SurrogateKey:
	case *flow.Function:
		watermark, passes = define(op.Exprs).inline(watermark)
	case *flow.Aggregate:
		groups := define(op.Groups)
		if len(groups) == 0 || !taxonomy.Across(op).Carrying(groups.has).Admits(watermark) {
			return nil, false
		}
		watermark, passes = groups.inline(watermark)
	case *flow.Limit:
		passes = op.Offset == 0 && op.Count == flow.AllRows
	case *flow.Window:
		passes = taxonomy.Follows(watermark, op.Partition) || ranksNewestFirst(op, watermark.Args()[0])
	default:
		return nil, false
	}
	return watermark, passes && watermark.Movable() && watermark.ReadsOnly(flow.ScopeOf(op.Inputs()[0]).Has)
}

// ranksNewestFirst reports whether a window only ranks its rows, from the greatest of a value down, as one that finds
// each key's latest row does. A watermark on that value cuts off the end of each partition, which changes no rank.
func ranksNewestFirst(window *flow.Window, value *expr.Expr) bool {
	if len(window.Order) == 0 {
		return false
	}
	first := window.Order[0]
	return expr.Same(first.Value, value) && first.Descending && (!first.NullsFirst || !value.Nullable()) &&
		!slices.ContainsFunc(window.Calls, func(call flow.Call) bool {
			return call.Summary != flow.RowNumber && call.Summary != flow.Rank && call.Summary != flow.DenseRank
		})
}
