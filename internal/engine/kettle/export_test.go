package kettle

import (
	"fmt"
	"slices"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
	"coal.dev/coal/internal/physical"
)

// RandomPlan has operations that each read any of those before them, so it is full of forks and diamonds.
func RandomPlan(seed uint64, connection string) *physical.Plan {
	m := flowtest.NewMaker(seed)
	ops := []flow.Operation{m.Source(), m.Source()}
	graph := flow.NewGraph()
	narrow := func(op flow.Operation) bool { return len(op.Schema()) <= 9 }
	for i := range 12 {
		input, other := ops[m.IntN(len(ops))], ops[m.IntN(len(ops))]
		var op flow.Operation
		switch m.IntN(12) {
		case 0:
			op = m.Union(input, other)
		case 1:
			op = m.Window(m.Filtered(input))
		case 2:
			op = m.Function(input)
		case 3:
			op = m.Limit(input)
		case 4:
			op = flow.NewJoin([]flow.Side{{Role: "1", Input: input}, {Role: "2", Input: m.Aggregate(other)}}, nil).Op
		case 5, 6, 7:
			op = m.Aggregate(m.Filtered(input))
		default:
			op = m.Join(m.Filtered(input), other)
		}
		if narrow(op) {
			ops = append(ops, op)
		}
		if !slices.Contains(ops, op) || m.OneIn(2) || i > 8 {
			graph.Add(flowtest.Target(fmt.Sprint("r", i), op))
		}
	}
	plan := physical.Build(graph, connection).Since(nil)
	for _, read := range plan.Reads() {
		read.Table.Connection, read.Table.Location = connection, read.Table.Name
	}
	return plan
}
