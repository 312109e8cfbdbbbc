package randomdesign

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// variation makes the choices for one part of a requirement. Each has a name, and mostly goes as it does in the theme.
type variation struct {
	*Generator
	theme map[string]int
	// strays is how many of a hundred choices leave the theme.
	strays int
	// place names the part.
	place string
	// depth counts the queries around the part.
	depth int
}

func (g *Generator) newVariation() variation {
	v := variation{Generator: g, theme: g.themes[g.random.IntN(len(g.themes))], strays: 3 + g.random.IntN(25)}
	if g.plain {
		v.strays, v.depth = v.strays*2/3, deepest
	}
	return v
}

func (v variation) in(part ...any) variation {
	v.place += fmt.Sprintln(part...)
	return v
}

func (v variation) nested(part string) variation {
	v.depth++
	return v.in(part)
}

func (v variation) number(name string, below int) int {
	if _, chosen := v.theme[v.place+name]; !chosen {
		v.theme[v.place+name] = v.random.IntN(1 << 30)
	}
	if v.random.IntN(100) < v.strays {
		return v.random.IntN(below)
	}
	return v.theme[v.place+name] % below
}

func (v variation) oneIn(name string, times int) bool { return v.number(name, times) == 0 }

func (v variation) pick(name string, choices ...string) string {
	return choices[v.number(name, len(choices))]
}

// several returns from least to most parts.
func (v variation) several(name string, least, most int, part func(variation) string) []string {
	var parts []string
	for i := range most {
		if i < least || v.in(name, i).oneIn("present", 2) {
			parts = append(parts, part(v.in(name, i)))
		}
	}
	return parts
}

// shuffled hides the overlap from whatever goes by the text.
func shuffled(random *rand.Rand, parts []string) []string {
	random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	return parts
}

func clause(keyword string, parts []string, between string) string {
	if len(parts) == 0 {
		return ""
	}
	return " " + keyword + " " + strings.Join(parts, between)
}
