package physical

import (
	"cmp"
	"slices"
)

// Policy is how a run chooses among the tasks that it could do next. Its values are those of spec.schedulingPolicy.
type Policy string

// The policies. The zero value is MinimumCost.
const (
	// RoundRobin starts all the tasks that are ready, and gives each its turn.
	RoundRobin Policy = "RoundRobin"
	// MinimumCost takes the task with the most rows, and then its readers while its result is at hand.
	MinimumCost Policy = "MinimumCost"
	// MinimumMemory first does the tasks that free at least as much as they leave behind.
	MinimumMemory Policy = "MinimumMemory"
)

// Round has tasks that run side by side. They read only from earlier rounds.
type Round []*Task

// Schedule orders a plan's work. Only RoundRobin puts several tasks in a round.
func Schedule(plan *Plan, policy Policy) []Round {
	tasks := tasksOf(plan)
	switch policy {
	case RoundRobin:
		return whenReady(tasks)
	case MinimumMemory:
		return oneByOne(leastHeld(tasks))
	default:
		return oneByOne(largestFirst(tasks))
	}
}

// InSequence returns the plan for an engine that does one step at a time. The tasks of a round take turns.
func InSequence(plan *Plan, policy Policy) *Plan {
	ordered := *plan
	ordered.Steps = nil
	for _, round := range Schedule(plan, policy) {
		for turn := 0; len(round) > 0; turn++ {
			for _, task := range round {
				ordered.Steps = append(ordered.Steps, task.Steps[turn])
			}
			round = slices.DeleteFunc(round, func(task *Task) bool { return len(task.Steps) == turn+1 })
		}
	}
	return &ordered
}

func oneByOne(tasks []*Task) []Round { return slices.Collect(slices.Chunk(Round(tasks), 1)) }

func whenReady(tasks []*Task) []Round {
	var rounds []Round
	number := map[*Task]int{}
	for _, task := range tasks {
		for _, input := range task.inputs {
			number[task] = max(number[task], number[input]+1)
		}
		if number[task] == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[number[task]] = append(rounds[number[task]], task)
	}
	return rounds
}

func largestFirst(tasks []*Task) []*Task {
	p, followed := newProgress(), map[*Task]bool{}
	var follow func([]*Task)
	follow = func(tasks []*Task) {
		byRows := func(a, b *Task) int { return cmp.Compare(b.rows, a.rows) }
		for _, task := range slices.SortedStableFunc(slices.Values(tasks), byRows) {
			if !followed[task] {
				followed[task] = true
				p.do(task)
				follow(task.readers)
			}
		}
	}
	follow(tasks)
	return p.order
}

// leastHeld tries a few orders, since finding the best is NP-hard. It is never worse than MinimumCost's.
func leastHeld(tasks []*Task) []*Task {
	largest := largestFirst(tasks)
	tried := []*progress{freeingFirst(tasks), freeingFirst(largest), newProgress()}
	for _, task := range largest {
		tried[2].do(task)
	}
	return slices.MinFunc(tried, func(a, b *progress) int { return cmp.Compare(a.peak, b.peak) }).order
}

// freeingFirst follows an order only while every task that is ready would leave more held than there is.
func freeingFirst(tasks []*Task) *progress {
	p := newProgress()
	for left := slices.Clone(tasks); len(left) > 0; {
		next := max(slices.IndexFunc(left, p.frees), 0)
		p.do(left[next])
		left = slices.Delete(left, next, next+1)
	}
	return p
}

// progress is a run under way, which holds each task's result until its last reader is done.
type progress struct {
	order []*Task
	// unread has the tasks that are done, with how many of their readers are not.
	unread map[*Task]int
	// held and peak count values.
	held, peak float64
}

func newProgress() *progress { return &progress{unread: map[*Task]int{}} }

// do does a task, after any of its inputs that are not done.
func (p *progress) do(task *Task) {
	if _, done := p.unread[task]; done {
		return
	}
	for _, input := range task.inputs {
		p.do(input)
	}
	p.order, p.unread[task] = append(p.order, task), len(task.readers)
	p.held += task.result
	p.peak = max(p.peak, p.held+task.sources)
	for _, input := range task.inputs {
		if p.unread[input]--; p.unread[input] == 0 {
			p.held -= input.result
		}
	}
}

// frees reports whether a task is ready, and is the last reader of as much as it would leave.
func (p *progress) frees(task *Task) bool {
	freed := 0.0
	for _, input := range task.inputs {
		switch p.unread[input] {
		case 0:
			return false
		case 1:
			freed += input.result
		}
	}
	return freed >= task.result
}
