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
	placement
}

func (s *stage) file() string { return s.name + ".ktr" }

// split cuts a plan into stages, in the policy's order. All the steps of a stage run at once.
//
//   - MinimumCost fills each stage, and cuts between tables where it can: few rows are written to be read back.
//   - RoundRobin starts a stage for each round, so all the tasks that are ready share the processors.
//   - MinimumMemory gives a stage one step that sorts.
func split(placed placement, policy physical.Policy) []*stage {
	c := cutter{placement: placed, policy: policy, home: map[*physical.Step]*stage{}, seen: map[*physical.Step]bool{}}
	for _, round := range physical.Schedule(placed.plan, policy) {
		if policy == physical.RoundRobin {
			c.start()
		}
		for _, task := range round {
			for i, step := range task.Steps {
				if c.endsPiece(step, i == len(task.Steps)-1) {
					c.put(unseen(step, c.seen))
				}
			}
		}
	}
	if len(c.stages) == 1 {
		c.stages[0].name = "flow"
	}
	return c.stages
}

// cutter fills stages with pieces: a step, with all that it reads and no earlier piece has.
type cutter struct {
	placement
	policy physical.Policy
	stages []*stage
	home   map[*physical.Step]*stage
	seen   map[*physical.Step]bool
}

func (c *cutter) endsPiece(step *physical.Step, endsTask bool) bool {
	switch c.policy {
	case physical.RoundRobin:
		return endsTask
	case physical.MinimumMemory:
		return step.Readers == 0 || c.sorts(step)
	default:
		return step.Readers == 0
	}
}

func (c *cutter) put(piece []*physical.Step) {
	c.makeRoom(piece...)
	for _, step := range piece {
		current := c.makeRoom(step)
		current.steps, c.home[step] = append(current.steps, step), current
		for _, input := range step.Inputs {
			c.home[input].kept[input] = c.home[input].kept[input] || c.home[input] != current
		}
	}
}

func (c *cutter) makeRoom(steps ...*physical.Step) *stage {
	if len(c.stages) == 0 {
		return c.start()
	}
	last := c.stages[len(c.stages)-1]
	holdsTooMuch := c.policy == physical.MinimumMemory &&
		slices.ContainsFunc(last.steps, c.sorts) && slices.ContainsFunc(steps, c.sorts)
	if holdsTooMuch || !last.hasRoom(steps) {
		return c.start()
	}
	return last
}

func (c *cutter) start() *stage {
	name := fmt.Sprintf("flow_%d", len(c.stages)+1)
	c.stages = append(c.stages, &stage{name: name, kept: map[*physical.Step]bool{}, placement: c.placement})
	return c.stages[len(c.stages)-1]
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
