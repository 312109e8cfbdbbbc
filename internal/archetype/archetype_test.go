package archetype_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/archetype"
)

// sketch is a flow. A node whose name starts with "sk" is a lookup.
type sketch struct {
	nodes  []string
	inputs map[string][]string
}

// draw reads paths such as "a b c; d b", in which each node reads the one before it.
func draw(paths string) sketch {
	s := sketch{inputs: map[string][]string{}}
	var named []string
	for path := range strings.SplitSeq(paths, ";") {
		nodes := strings.Fields(path)
		for i, node := range nodes[1:] {
			s.inputs[node] = append(s.inputs[node], nodes[i])
		}
		named = append(named, nodes...)
	}
	var list func(nodes []string)
	list = func(nodes []string) {
		for _, node := range nodes {
			if !slices.Contains(s.nodes, node) {
				list(s.inputs[node])
				s.nodes = append(s.nodes, node)
			}
		}
	}
	list(named)
	return s
}

func (s sketch) describe(node string) archetype.Activity[string] {
	return archetype.Activity[string]{Inputs: s.inputs[node], Lookup: strings.HasPrefix(node, "sk")}
}

func TestFigures(t *testing.T) {
	for paths, want := range map[string][]string{
		"s filter derive load":           {"line [s filter derive load] []"},
		"r clean join sum load; s join":  {"wishbone [r clean s join sum load] []"},
		"r u load; s u; t u":             {"tree [r s t u load] []"},
		"r j1 j2 load; s j1; t clean j2": {"tree [r s j1 t clean j2 load] []"},
		"s join load; s join":            {"fork [s] []", "wishbone [join load] []"},

		// The paper's figure 8: a primary flow, and a line that ends in a fork.
		"s sk1 sk2 sk3 load; l1 sk1; l2 sk2; l3 sk3": {"primary flow [s l1 sk1 l2 sk2 l3 sk3 load] []"},
		"s sk1 sk2 load": {"primary flow [s sk1 sk2 load] []"},
		"s check fact a v1; fact b v2; fact c v3": {"fork [s check fact] [[a v1] [b v2] [c v3]]"},

		"r f join a v1; s g join b v2": {"butterfly [r f s g join] [[a v1] [b v2]]"},
		"s sk1 v1; l sk1 a v2":         {"butterfly [s l sk1] [[v1] [a v2]]"},
		"s day v1; s v2; day month v3": {"fork [s] [[v2]]", "fork [day] [[v1] [month v3]]"},
		"r u sk1 load; s u":            {"wishbone [r s u] []", "primary flow [sk1 load] []"},
		"r sk1 u load; s u":            {"primary flow [r sk1] []", "wishbone [s u load] []"},
		"s sk1 load; c sk2 sk1; n sk2": {"primary flow [c n sk2] []", "primary flow [s sk1 load] []"},
	} {
		s := draw(paths)
		var got []string
		for _, pattern := range archetype.Decompose(s.nodes, s.describe) {
			got = append(got, fmt.Sprint(pattern.Kind, " ", pattern.Wing, pattern.Branches))
		}
		NewWithT(t).Expect(got).To(Equal(want), paths)
	}
}

func randomSketch(random *rand.Rand) sketch {
	s := sketch{inputs: map[string][]string{}}
	var unread []string
	for i := range 1 + random.IntN(40) {
		node := fmt.Sprint([]string{"sk", "a", "b", "c"}[random.IntN(4)], i)
		for range min([]int{0, 0, 1, 1, 1, 2, 3}[random.IntN(7)], len(unread)) {
			input := unread[random.IntN(len(unread))]
			if random.IntN(6) == 0 {
				input = s.nodes[random.IntN(i)]
			}
			unread = slices.DeleteFunc(unread, func(other string) bool { return other == input })
			s.inputs[node] = append(s.inputs[node], input)
		}
		s.nodes, unread = append(s.nodes, node), append(unread, node)
	}
	return s
}

func (s sketch) readers() map[string][]string {
	readers := map[string][]string{}
	for _, node := range s.nodes {
		for _, input := range s.inputs[node] {
			readers[input] = append(readers[input], node)
		}
	}
	return readers
}

// shape names a wing by the definitions of the kinds, as if its body had one reader.
func (s sketch) shape(g *WithT, wing []string) archetype.Kind {
	var main []string
	for at := wing[len(wing)-1:]; len(at) > 0 && slices.Contains(wing, at[0]); at = s.inputs[at[0]] {
		main = append(main, at[0])
	}
	lines, lookups := 1, 0
	for _, node := range wing {
		if s.describe(node).Lookup {
			g.Expect(main).To(ContainElement(node))
			lookups++
		} else {
			lines += max(len(s.inputs[node])-1, 0)
		}
	}
	if lookups > 0 {
		g.Expect(lines).To(Equal(1))
		return archetype.PrimaryFlow
	}
	return []archetype.Kind{archetype.Line, archetype.Wishbone, archetype.Tree}[min(lines, 3)-1]
}

func (s sketch) expectShape(g *WithT, pattern archetype.Pattern[string]) {
	readers := s.readers()
	for _, node := range pattern.Wing[:len(pattern.Wing)-1] {
		g.Expect(readers[node]).To(ConsistOf(BeElementOf(pattern.Wing)))
	}
	switch shape := s.shape(g, pattern.Wing); {
	case len(readers[pattern.Body()]) < 2:
		g.Expect(pattern.Kind).To(Equal(shape))
		g.Expect(pattern.Branches).To(BeEmpty())
	case shape == archetype.Line:
		g.Expect(pattern.Kind).To(Equal(archetype.Fork))
	default:
		g.Expect(pattern.Kind).To(Equal(archetype.Butterfly))
	}
	for _, branch := range pattern.Branches {
		g.Expect(s.shape(g, branch)).To(Equal(archetype.Line))
		g.Expect(s.inputs[branch[0]]).To(ConsistOf(pattern.Body()))
		g.Expect(readers[branch[len(branch)-1]]).To(BeEmpty())
	}
}

func TestAnyFlowDecomposes(t *testing.T) {
	g, seen := NewWithT(t), map[archetype.Kind]bool{}
	for seed := range uint64(500) {
		s := randomSketch(rand.New(rand.NewPCG(seed, 0)))
		patterns := archetype.Decompose(s.nodes, s.describe)
		g.Expect(archetype.Decompose(s.nodes, s.describe)).To(Equal(patterns))
		var members []string
		for _, pattern := range patterns {
			s.expectShape(g, pattern)
			seen[pattern.Kind] = true
			for _, node := range pattern.Members() {
				g.Expect(members).To(ContainElements(slices.Compact(slices.Sorted(slices.Values(s.inputs[node])))), node)
				members = append(members, node)
			}
		}
		g.Expect(slices.Sorted(slices.Values(members))).To(Equal(slices.Sorted(slices.Values(s.nodes))), "seed %d", seed)
	}
	g.Expect(seen).To(HaveLen(6))
}
