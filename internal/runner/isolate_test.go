package runner

import (
	"context"
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

// model is an engine that, like Kettle, stops at its first failure and stages nothing.
type model struct {
	// guilty requirements fail in any company, and touchy ones in any but their own.
	guilty, touchy []string
	// feeds says whom the step that fails for a requirement feeds, of those in the attempt.
	feeds func(failed string, names []string) []string

	staged, blamed []string
	attempts       int
}

func (m *model) stageMerged(_ context.Context, names []string) (setback, error) {
	m.attempts++
	for _, name := range names {
		if slices.Contains(m.guilty, name) || slices.Contains(m.touchy, name) {
			return setback{unfinished: names, fed: [][]string{m.feeds(name, names)}}, nil
		}
	}
	m.staged = append(m.staged, names...)
	return setback{}, nil
}

func (m *model) stageAlone(_ context.Context, name string) error {
	m.attempts++
	if slices.Contains(m.guilty, name) {
		m.blamed = append(m.blamed, name)
	} else {
		m.staged = append(m.staged, name)
	}
	return nil
}

func numbered(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("r%02d", i)
	}
	return names
}

func TestBlamesExactlyTheGuiltyWhateverTheEngineSays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := numbered(rapid.IntRange(1, 20).Draw(t, "requirements"))
		some := rapid.SliceOfDistinct(rapid.SampledFrom(names), rapid.ID)
		m := &model{
			guilty: some.Draw(t, "guilty"),
			touchy: some.Draw(t, "touchy"),
			feeds:  func(string, []string) []string { return some.Draw(t, "fed") },
		}
		g := NewWithT(t)
		g.Expect(isolate(t.Context(), m, names)).To(Succeed())
		g.Expect(m.blamed).To(ConsistOf(m.guilty))
		g.Expect(slices.Concat(m.staged, m.blamed)).To(ConsistOf(names))
		g.Expect(m.attempts).To(BeNumerically("<=", 2*len(names)))
	})
}

func TestFindsOneGuiltyRequirementInFewAttempts(t *testing.T) {
	for name, test := range map[string]struct {
		feeds    func(string, []string) []string
		attempts int
	}{
		"its own step":    {func(failed string, _ []string) []string { return []string{failed} }, 3},
		"a shared step":   {func(_ string, names []string) []string { return names }, 13},
		"an unknown step": {func(string, []string) []string { return nil }, 13},
	} {
		t.Run(name, func(t *testing.T) {
			g, m := NewWithT(t), &model{guilty: []string{"r41"}, feeds: test.feeds}
			g.Expect(isolate(t.Context(), m, numbered(64))).To(Succeed())
			g.Expect(m.attempts).To(Equal(test.attempts))
		})
	}
}
