package archetype_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/archetype"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
)

// joined joins a column of the first input to one of the second.
func joined(first, second flow.Operation, column string, optional bool) flow.Operation {
	ref := func(role flow.Role, op flow.Operation, name string) *expr.Expr {
		for _, id := range op.Schema().IDs() {
			if op.Schema()[id].Hint == name {
				return op.Schema().Ref(id).Rename(role.Column)
			}
		}
		return nil
	}
	on := []*expr.Expr{expr.Test(expr.Equal, ref("1", first, "a"), ref("2", second, column))}
	sides := []flow.Side{{Role: "1", Input: first}, {Role: "2", Input: second}}
	if optional {
		sides[1].Optional, sides[1].On, on = true, on, nil
	}
	return flow.NewJoin(sides, on).Op
}

func TestOnlyLeftJoinsToKeysMakeAPrimaryFlow(t *testing.T) {
	sources := flowtest.Sources()
	r, s, u := sources[0], sources[1], sources[2]
	for want, ops := range map[archetype.Kind][]flow.Operation{
		// The sides of a join are in the order of their sources' names, so the main one is last here.
		archetype.PrimaryFlow: {joined(r, s, "id", true), joined(joined(u, s, "id", true), r, "id", true)},
		archetype.Wishbone:    {joined(r, s, "id", false), joined(r, s, "b", true)},
	} {
		for _, op := range ops {
			graph := flow.NewGraph(flowtest.Target("t", op))
			NewWithT(t).Expect(archetype.Of(graph)).
				To(ConsistOf(And(HaveField("Kind", want), HaveField("Wing", HaveLen(graph.Len())))))
		}
	}
}
