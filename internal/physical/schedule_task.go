package physical

import (
	"slices"

	"coal.dev/coal/internal/archetype"
)

// Patterns decomposes the plan's steps. A left join on keys is taken for a lookup.
func (p *Plan) Patterns() []archetype.Pattern[*Step] {
	return archetype.Decompose(p.Steps, func(step *Step) archetype.Activity[*Step] {
		join, joins := step.Action.(*Join)
		return archetype.Activity[*Step]{Inputs: step.Inputs, Lookup: joins && join.Left && len(join.Keys) > 0}
	})
}

// Task is what a policy schedules: a pattern's left wing, or one branch of its right wing.
type Task struct {
	// Steps are each after their inputs. Other tasks read only the last.
	Steps []*Step

	inputs, readers []*Task
	// rows estimates what enters the task, from sources and other tasks.
	rows float64
	// result estimates the values that the task leaves for its readers, and sources those that it reads on the way.
	result, sources float64
}

// tasksOf returns a plan's tasks, each after its inputs.
func tasksOf(plan *Plan) []*Task {
	var tasks []*Task
	endingAt := map[*Step]*Task{}
	for _, pattern := range plan.Patterns() {
		for _, steps := range slices.Insert(pattern.Branches, 0, pattern.Wing) {
			task := newTask(steps, endingAt)
			tasks, endingAt[steps[len(steps)-1]] = append(tasks, task), task
		}
	}
	return tasks
}

func newTask(steps []*Step, endingAt map[*Step]*Task) *Task {
	task := &Task{Steps: steps}
	for i, step := range steps {
		if len(step.Inputs) == 0 {
			task.rows += step.Rows
		}
		if values := step.Rows * float64(len(step.Fields)); i == len(steps)-1 {
			task.result = values
		} else if len(step.Inputs) == 0 {
			task.sources += values
		}
		for _, input := range step.Inputs {
			if from := endingAt[input]; from != nil && !slices.Contains(task.inputs, from) {
				task.inputs, from.readers = append(task.inputs, from), append(from.readers, task)
				task.rows += input.Rows
			}
		}
	}
	return task
}
