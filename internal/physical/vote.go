package physical

import (
	"fmt"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// The columns of a voter's own steps. No logical column has such an ID.
const (
	replica expr.ColumnID = "replica"
	winner  expr.ColumnID = "winner"
)

// vote gives the very rows of the first replica that a majority agrees with. Two replicas agree if each distinct row
// is in both equally often.
func (b *builder) vote(op *flow.Voter, wanted flow.ColumnSet) stream {
	parts := make([]part, len(op.Replicas))
	for i, branch := range op.Replicas {
		input, mark := b.built[branch.Input.ID()], expr.Int(int64(i+1))
		marked := input.fields.clone()
		marked[replica] = b.newField(replica, mark.Type(), false)
		columns := append(slices.Clip(branch.Columns), replica)
		compute := &Compute{Assignments: []Assignment{{marked[replica], mark}}}
		parts[i] = part{b.add(compute, marked, flow.ColumnSet{}.Add(columns...), input.step.Rows, input), columns}
		parts[i].step.Replica = i + 1
	}
	available := fields{replica: b.newField(replica, expr.Of(expr.Integer), false)}
	for _, id := range op.Columns {
		available[id] = b.names.field(op.Schema()[id])
	}
	rows := b.sizes.Rows(op)
	ballots := b.unite(parts, append(slices.Clip(op.Columns), replica), available, rows*float64(len(parts)))
	verdict := b.verdict(op, ballots)
	available[winner] = verdict.fields.of(winner)
	// As a key, the replica's number would have an engine sort all rows by it, or hold all that have one in memory.
	join := &Join{Residual: expr.Test(expr.Equal, available[replica].ref(), available[winner].ref())}
	return b.add(join, available, wanted, rows, ballots, verdict)
}

// verdict gives one row, with the number of the winner, or fails.
func (b *builder) verdict(op *flow.Voter, ballots stream) stream {
	var isFrom []*expr.Expr
	for i := range op.Replicas {
		isFrom = append(isFrom, expr.Test(expr.Equal, ballots.fields.ref(replica), expr.Int(int64(i+1))))
	}
	tally, copies := b.countWhere(ballots, op.Columns, isFrom, "copies", b.sizes.Rows(op))

	// The first replica of any majority is among these.
	candidates := len(op.Replicas) - op.Majority() + 1
	var differ []*expr.Expr
	for i := range candidates {
		for _, other := range copies[i+1:] {
			differ = append(differ, expr.Test(expr.NotEqual, copies[i], other))
		}
	}
	totals, differences := b.countWhere(tally, nil, differ, "differences", 1)

	integer := expr.Of(expr.Integer)
	var branches []*expr.Expr
	for i := range candidates {
		votes := expr.Int(1)
		for range copies[i+1:] {
			agrees := expr.Test(expr.Equal, differences[0], expr.Int(0))
			votes, differences = expr.Call(expr.Add, integer, votes, expr.Call(expr.Cast, integer, agrees)), differences[1:]
		}
		wins := expr.Test(expr.GreaterOrEqual, votes, expr.Int(int64(op.Majority())))
		branches = append(branches, wins, expr.Int(int64(i+1)))
	}
	otherwise := expr.Call(expr.Fail, integer, expr.String(op.Disagreement()))
	choice := expr.Call(expr.Case, integer, append(branches, otherwise)...)
	available := fields{winner: b.newField(winner, integer, false)}
	compute := &Compute{Assignments: []Assignment{{available[winner], totals.fields.bind(choice)}}}
	return b.add(compute, available, flow.ColumnSet{}.Add(winner), 1, totals)
}

// countWhere counts, in each group of rows, those on which each of some conditions holds. It gives only the counts.
func (b *builder) countWhere(
	input stream, groups []expr.ColumnID, conditions []*expr.Expr, hint string, rows float64,
) (stream, []*expr.Expr) {
	marks := make([]*expr.Expr, len(conditions))
	for i, condition := range conditions {
		one := expr.Int(1)
		marks[i] = expr.Call(expr.Case, one.Type(), condition, one, expr.Null(one.Type()))
	}
	input = b.prepare(input, marks, flow.ColumnSet{}.Add(groups...))
	aggregate, available, wanted := &Aggregate{Groups: input.fields.names(groups)}, fields{}, flow.ColumnSet{}
	counts := make([]*expr.Expr, len(marks))
	for i, arg := range input.fields.holding(marks) {
		id := expr.ColumnID(fmt.Sprint(hint, "_", i+1))
		available[id], wanted[id] = b.newField(id, bigintType, false), true
		aggregate.Measures = append(aggregate.Measures, Measure{Field: available[id], Summary: flow.Count, Arg: arg})
		counts[i] = available.ref(id)
	}
	return b.add(aggregate, available, wanted, rows, input), counts
}
