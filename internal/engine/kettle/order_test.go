package kettle

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/physical"
)

type row = map[string]int

// rehearsal moves rows as Kettle's steps would, in the worst order that those allow. Whatever a step computes is
// random, and 0 stands for NULL.
type rehearsal struct {
	*WithT
	placement
	random *rand.Rand
	rows   map[*physical.Step][]row
	spared int
}

func by(fields []string) func(a, b row) int {
	return func(a, b row) int {
		return cmp.Or(mapped(fields, func(field string) int { return a[field] - b[field] })...)
	}
}

func (r *rehearsal) shuffled(rows []row) []row {
	rows = slices.Clone(rows)
	r.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

// sorted returns an input as a step that needs it sorted gets it.
func (r *rehearsal) sorted(step *physical.Step, input int, fields []string) []row {
	rows := r.rows[step.Inputs[input]]
	r.Expect(namesOf(step.Inputs[input].Fields)).To(ContainElements(distinct(fields)), step.Name)
	if !r.presorted(port{step, input}) {
		return slices.SortedStableFunc(slices.Values(r.shuffled(rows)), by(fields))
	}
	r.Expect(slices.IsSortedFunc(rows, by(fields))).To(BeTrue(), "input %d of %s, by %s", input, step.Name, fields)
	r.spared += min(len(fields), 1)
	return rows
}

func (r *rehearsal) join(step *physical.Step, join *physical.Join) (joined []row) {
	seconds := r.sorted(step, 1, mapped(join.Keys, func(pair physical.KeyPair) string { return pair.Second }))
	for _, first := range r.sorted(step, 0, mapped(join.Keys, func(pair physical.KeyPair) string { return pair.First })) {
		matches := slices.DeleteFunc(slices.Clone(seconds), func(second row) bool {
			return slices.ContainsFunc(join.Keys, func(pair physical.KeyPair) bool {
				return first[pair.First] != second[pair.Second] || first[pair.First] == 0
			})
		})
		if len(matches) == 0 && join.Left {
			matches = []row{{}}
		}
		for _, second := range matches[:min(len(matches), 2)] {
			both := maps.Clone(first)
			for _, field := range step.Inputs[1].Fields {
				both[field.Name] = second[field.Name]
			}
			joined = append(joined, both)
		}
	}
	return joined
}

func (r *rehearsal) run(step *physical.Step) []row {
	switch action := step.Action.(type) {
	case *physical.Read:
		return make([]row, 30)
	case *physical.Filter, *physical.Compute, *physical.Series:
		return r.rows[step.Inputs[0]]
	case *physical.Select:
		r.Expect(namesOf(step.Inputs[0].Fields)).To(ContainElements(action.From), step.Name)
		return mapped(r.rows[step.Inputs[0]], func(in row) row {
			out := row{}
			for i, from := range action.From {
				out[step.Fields[i].Name] = in[from]
			}
			return out
		})
	case *physical.Sort:
		return r.sorted(step, 0, action.By)
	case *physical.Join:
		return r.join(step, action)
	case *physical.Aggregate:
		return slices.CompactFunc(slices.Clone(r.sorted(step, 0, action.Groups)), func(a, b row) bool {
			return by(action.Groups)(a, b) == 0
		})
	case *physical.Window:
		if len(action.Order) > 0 {
			r.Expect(r.presorted(port{step, 0})).To(BeFalse(), step.Name)
		}
		return r.sorted(step, 0, action.Partition)
	default:
		return r.shuffled(slices.Concat(mapped(step.Inputs, func(input *physical.Step) []row { return r.rows[input] })...))
	}
}

func (r *rehearsal) expectOrder(step *physical.Step) {
	rows, order := r.rows[step], r.orders[step]
	r.Expect(slices.IsSortedFunc(rows, by(slices.Concat(order...)))).To(BeTrue(), "%s by %s", step.Name, order)
	for _, equal := range order {
		differs := func(one row) bool {
			return slices.ContainsFunc(equal, func(field string) bool { return one[field] != one[equal[0]] })
		}
		r.Expect(slices.ContainsFunc(rows, differs)).To(BeFalse(), "%s of %s", equal, step.Name)
	}
}

func TestWhatIsTakenForSortedIsSorted(t *testing.T) {
	g := NewWithT(t)
	spared, shared := 0, 0
	for seed := range uint64(300) {
		r := rehearsal{
			WithT: g, placement: placeSorters(RandomPlan(seed, "")),
			random: rand.New(rand.NewPCG(seed, 1)), rows: map[*physical.Step][]row{},
		}
		for _, step := range r.plan.Steps {
			r.rows[step] = mapped(r.run(step), func(in row) row {
				out := row{}
				for _, field := range step.Fields {
					value, passed := in[field.Name]
					if !passed {
						value = r.random.IntN(4)
					}
					out[field.Name] = value
				}
				return out
			})
			r.expectOrder(step)
			if _, sorts := step.Action.(*physical.Sort); sorts && step.Readers > 1 {
				shared++
			}
		}
		spared += r.spared
	}
	g.Expect(spared).To(BeNumerically(">", 500))
	g.Expect(shared).To(BeNumerically(">", 100))
}
