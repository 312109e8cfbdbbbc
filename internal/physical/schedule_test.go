package physical

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var policies = []Policy{RoundRobin, MinimumCost, MinimumMemory}

func (p *Plan) sketch(name string, rows float64, inputs ...*Step) *Step {
	step := &Step{Name: name, Rows: rows, Inputs: inputs, Fields: []Field{{}}}
	if strings.HasPrefix(name, "load") {
		step.Fields = nil
	}
	for _, input := range inputs {
		input.Readers++
	}
	p.Steps = append(p.Steps, step)
	return step
}

func (p *Plan) outline() (names []string) {
	for _, step := range p.Steps {
		names = append(names, step.Name)
	}
	return names
}

func TestEachPolicyHasItsOrder(t *testing.T) {
	p := &Plan{}
	small, large := p.sketch("small", 10), p.sketch("large", 100)
	joined := p.sketch("join", 100, large, small)
	p.sketch("load1", 1, p.sketch("a", 1, small))
	p.sketch("load2", 1, p.sketch("b", 1, joined))
	p.sketch("load3", 1, p.sketch("c", 1, joined, p.sketch("other", 90)))
	p.sketch("load4", 1, p.sketch("d", 1, large))
	for policy, want := range map[Policy]string{
		RoundRobin:    "small large a d join load1 load4 b other load2 c load3",
		MinimumCost:   "large small join other c load3 b load2 d load4 a load1",
		"":            "large small join other c load3 b load2 d load4 a load1",
		MinimumMemory: "small a load1 large d load4 join b load2 other c load3",
	} {
		NewWithT(t).Expect(strings.Join(InSequence(p, policy).outline(), " ")).To(Equal(want), string(policy))
	}
}

func randomPlan(random *rand.Rand) *Plan {
	p := &Plan{}
	for i := range 30 {
		var inputs []*Step
		for range min(random.IntN(3), i) {
			inputs = append(inputs, p.Steps[random.IntN(i)])
		}
		p.sketch(fmt.Sprint("s", i), float64(random.IntN(1000)), inputs...)
	}
	for _, step := range slices.Clone(p.Steps) {
		if step.Readers == 0 {
			p.sketch("load "+step.Name, step.Rows, step)
		}
	}
	return p
}

// peak is the most rows held at once by an engine that stores each source, and each task's result, until the task of
// its last reader is done.
func peak(rounds []Round) (most float64) {
	unread, held := map[*Step]int{}, 0.0
	for _, task := range slices.Concat(rounds...) {
		for i, step := range task.Steps {
			if (len(step.Inputs) == 0 || i == len(task.Steps)-1) && step.Readers > 0 {
				unread[step], held = step.Readers, held+step.Rows
			}
		}
		most = max(most, held)
		for _, step := range task.Steps {
			for _, input := range step.Inputs {
				if unread[input]--; unread[input] == 0 {
					held -= input.Rows
				}
			}
		}
	}
	return most
}

func TestEveryOrderIsCompleteAndMinimumMemoryHoldsLeast(t *testing.T) {
	g, total := NewWithT(t), map[Policy]float64{}
	for seed := range uint64(200) {
		plan := randomPlan(rand.New(rand.NewPCG(seed, 0)))
		before := plan.outline()
		for _, policy := range policies {
			ordered := InSequence(plan, policy)
			g.Expect(slices.Sorted(slices.Values(ordered.outline()))).To(Equal(slices.Sorted(slices.Values(before))))
			g.Expect(InSequence(plan, policy).outline()).To(Equal(ordered.outline()))
			for i, step := range ordered.Steps {
				for _, input := range step.Inputs {
					g.Expect(slices.Index(ordered.Steps, input)).To(BeNumerically("<", i))
				}
			}
			total[policy] += peak(Schedule(plan, policy))
		}
		g.Expect(plan.outline()).To(Equal(before))
		g.Expect(peak(Schedule(plan, MinimumMemory))).To(BeNumerically("<=", peak(Schedule(plan, MinimumCost))))
	}
	g.Expect(total[MinimumMemory]).To(BeNumerically("<", 0.9*min(total[MinimumCost], total[RoundRobin])))
}
