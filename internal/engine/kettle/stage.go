package kettle

import (
	"fmt"
	"slices"

	"coal.dev/coal/internal/physical"
)

// Every step of a transformation is a thread, and every Table Input or Output holds a connection from start to
// end. So a large plan runs as several transformations, one after another.
const (
	maxStageSteps     = 60
	maxStageEndpoints = 20
)

// stage is the part of a plan that one transformation runs.
type stage struct {
	name  string
	steps []*physical.Step
	// kept has the steps that a later stage reads.
	kept map[*physical.Step]bool
}

func (s *stage) file() string { return s.name + ".ktr" }

// split cuts a plan into stages, between tables where it can.
func split(plan *physical.Plan) []*stage {
	var stages []*stage
	home := map[*physical.Step]*stage{}
	makeRoom := func(steps ...*physical.Step) {
		if len(stages) == 0 || !stages[len(stages)-1].hasRoom(steps) {
			stages = append(stages, &stage{name: fmt.Sprintf("flow_%d", len(stages)+1), kept: map[*physical.Step]bool{}})
		}
	}
	seen := map[*physical.Step]bool{}
	for _, load := range LoadSteps(plan.Steps) {
		needed := unseen(load, seen)
		makeRoom(needed...)
		for _, step := range needed {
			makeRoom(step)
			current := stages[len(stages)-1]
			current.steps, home[step] = append(current.steps, step), current
			for _, input := range step.Inputs {
				home[input].kept[input] = home[input].kept[input] || home[input] != current
			}
		}
	}
	if len(stages) == 1 {
		stages[0].name = "flow"
	}
	return stages
}

// unseen lists a step and all that it reads, inputs first, less what an earlier call listed.
func unseen(step *physical.Step, seen map[*physical.Step]bool) []*physical.Step {
	if seen[step] {
		return nil
	}
	seen[step] = true
	var steps []*physical.Step
	for _, input := range step.Inputs {
		steps = append(steps, unseen(input, seen)...)
	}
	return append(steps, step)
}

func (s *stage) hasRoom(more []*physical.Step) bool {
	steps, endpoints := slices.Concat(s.steps, more), 0
	for _, step := range steps {
		switch step.Action.(type) {
		case *physical.Read, *physical.Load:
			endpoints++
		}
	}
	return len(s.steps) == 0 || (len(steps) <= maxStageSteps && endpoints <= maxStageEndpoints)
}

// keep writes a step's rows to a file. Kettle's own Serialize to File would take a cut file for a whole one.
func (b *builder) keep(step *physical.Step) {
	b.add("keep", spoolClass("spool_output", step).step(nil), nil, b.exact(step))
}

// recall reads what an earlier stage kept.
func (b *builder) recall(step *physical.Step) stream {
	columns := orPlaceholder(columnsOf(step.Fields))
	node := b.transformation.add(step.Name+" kept", describe(step), spoolClass("spool_input", step).step(columns))
	return stream{node, columns}
}

func spoolClass(name string, step *physical.Step) *class {
	return newClass(name).
		constant("String WORK", javaString(workVariable)).
		constant("String FILE", javaString(step.Name+".rows"))
}
