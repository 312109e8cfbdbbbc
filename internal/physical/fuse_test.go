package physical_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
	"coal.dev/coal/internal/physical"
)

func stepNames(steps []*physical.Step) string {
	var names []string
	for _, step := range steps {
		names = append(names, step.Name)
	}
	return strings.Join(names, " ")
}

func chains(steps []*physical.Step, order func(physical.Molecule) []*physical.Step) (found []string) {
	for _, molecule := range physical.Fuse(steps, physical.RowByRow) {
		found = append(found, stepNames(order(molecule)))
	}
	return found
}

func asWritten(molecule physical.Molecule) []*physical.Step { return molecule.Steps }

func stepsOf(targets ...*flow.Target) []*physical.Step {
	return physical.Build(flow.NewGraph(targets...), "dw").Steps
}

var (
	fused    = flowtest.Sources()[0]
	integer  = expr.Of(expr.Integer)
	operand  = fused.Schema().Ref(fused.Table.ColumnID("a"))
	safe     = expr.Call(expr.Coalesce, integer, operand, expr.Int(0))
	fallible = expr.Call(expr.Divide, integer, expr.Int(6), operand)
)

func above(input flow.Operation, value *expr.Expr, bound int64) flow.Operation {
	return flow.NewFilter(input, expr.Test(expr.Greater, value, expr.Int(bound)))
}

func TestAChainEndsWhereItsRowsAreSharedOrHeld(t *testing.T) {
	g := NewWithT(t)
	shared := flow.NewFunction(above(fused, operand, 0), safe)
	late := above(flow.NewLimit(above(above(shared, operand, 1), operand, 2), nil, 0, 1), operand, 3)
	late = flow.NewFunction(late, fallible)
	steps := stepsOf(flowtest.Target("a", late), flowtest.Target("a", above(shared, operand, 4)))
	g.Expect(stepNames(steps)).To(Equal("s1 f1 c1 f2 f3 l1 f4 c2 t1 f5 t2"))
	g.Expect(chains(steps, asWritten)).To(Equal([]string{"f1 c1", "f2 f3", "f4 c2"}))
	g.Expect(chains(steps[2:], asWritten)).To(Equal([]string{"f2 f3", "f4 c2"}))

	steps[4].Replica, steps[6].Requirements = 1, []string{"a", "b"}
	g.Expect(chains(steps, asWritten)).To(Equal([]string{"f1 c1"}))
}

func TestAFilterGoesFirstOnlyWhereThatChangesNothing(t *testing.T) {
	g, computed := NewWithT(t), flow.NewFunction(fused, safe)
	for order, op := range map[string]flow.Operation{
		"f1 f2 c1":    above(above(computed, operand, 0), fallible, 0),
		"c1 f1 f2":    above(above(computed, computed.Schema().Ref(flow.ColumnOf(safe)), 0), fallible, 0),
		"c1 f1 c2":    above(flow.NewFunction(flow.NewFunction(fused, fallible), safe), operand, 0),
		"c1 f1":       above(flow.NewFunction(fused, expr.NewRandom("r")), operand, 0),
		"f1 f2 c1 c2": flow.NewFunction(above(flow.NewFunction(above(fused, operand, 0), safe), operand, 1), fallible),
	} {
		g.Expect(chains(stepsOf(flowtest.Target("a", op)), physical.Molecule.FiltersFirst)).To(ConsistOf(order))
	}
}
