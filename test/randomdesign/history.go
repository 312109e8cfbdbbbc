package randomdesign

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Seeds returns the range in COAL_SEEDS, such as 100-199, or else the first few.
func Seeds(few int) (first, last uint64, err error) {
	from, to, _ := strings.Cut(cmp.Or(os.Getenv("COAL_SEEDS"), fmt.Sprint("1-", few)), "-")
	first, firstErr := strconv.ParseUint(from, 10, 64)
	last, lastErr := strconv.ParseUint(cmp.Or(to, from), 10, 64)
	return first, last, errors.Join(firstErr, lastErr)
}

// History has the requirements of a design at each step.
type History []Requirements

// History adds, changes and removes requirements, of which there are at most so many besides the Bases.
func (g *Generator) History(steps, most int) History {
	history, current := make(History, steps), Requirements{}
	for step := range history {
		for _, name := range Bases {
			if step == 0 || g.random.IntN(4) == 0 {
				current[name] = g.base(name)
			}
		}
		for range 1 + g.random.IntN(most) + most/(step+1)/2 {
			name := fmt.Sprint("r", g.random.IntN(most))
			if current[name] = g.requirement(name); g.random.IntN(6) == 0 {
				delete(current, name)
			}
		}
		history[step] = maps.Clone(current)
	}
	return history
}

// Explain takes requirements and steps out of a history for as long as check finds a fault, and returns the last fault
// with what is left.
func (h History) Explain(fault error, check func(History) error) error {
	try := func(smaller History) {
		if err := check(smaller); err != nil {
			h, fault = smaller, err
		}
	}
	try(h[len(h)-1:])
	for size := len(h.names()) / 2; size > 0; size /= 2 {
		for unwanted := range slices.Chunk(h.names(), size) {
			try(h.without(unwanted))
		}
	}
	for step := len(h) - 1; step >= 0 && len(h) > 1; step-- {
		try(slices.Concat(h[:step], h[step+1:]))
	}
	return fmt.Errorf("%w\n%s", fault, h)
}

// names leaves out the Bases.
func (h History) names() []string {
	all := Requirements{}
	for _, requirements := range h {
		maps.Copy(all, requirements)
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return slices.Contains(Bases, name) })
}

func (h History) without(names []string) History {
	smaller := make(History, len(h))
	for step, requirements := range h {
		smaller[step] = maps.Clone(requirements)
		for _, name := range names {
			delete(smaller[step], name)
		}
	}
	return smaller
}

func (h History) String() string {
	var text strings.Builder
	for step, requirements := range h {
		fmt.Fprintf(&text, "step %d:\n", step)
		for _, name := range slices.Sorted(maps.Keys(requirements)) {
			form := ""
			if requirements[name].Spec.Fact != "" {
				form = " (dimensional)"
			}
			fmt.Fprintf(&text, "  %s%s: %s\n%s", name, form, requirements[name].Rows, describeFlow(requirements[name].Spec.Flow))
		}
	}
	return text.String()
}
