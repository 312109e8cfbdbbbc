package pattern

import (
	"slices"
	"unicode"
)

// RE2 knows the boundaries only of ASCII words. But where it matters only whether a text matches, a boundary that
// starts or ends the pattern may as well be the character beyond it, or the edge of the text.

// withBoundaries reads a branch of the whole pattern, which may start with \m or \y, and end with \M or \y.
func (p *parser) withBoundaries() *node {
	starts := p.take(`\m`) || p.take(`\y`)
	inner := p.sequence(0)
	ends := p.take(`\M`) || p.take(`\y`)
	if !starts && !ends {
		return inner
	}
	if len(p.rest) > 0 && !p.at("|") || starts && !inner.edgeIsWord(false) || ends && !inner.edgeIsWord(true) {
		p.fail("a word boundary is supported only at either end of a pattern, next to a letter or digit")
	}
	beyond := func(edge string) *node {
		other := &node{kind: character, text: "[^" + classes["word"] + "]"}
		return &node{kind: choice, boundary: true, parts: []*node{{kind: anchor, text: edge}, other}}
	}
	if starts {
		inner.parts = slices.Insert(inner.parts, 0, beyond(`\A`))
	}
	if ends {
		inner.parts = append(inner.parts, beyond(`\z`))
	}
	return inner
}

func (p *parser) atClosingBoundary() bool { return p.at(`\M`) || p.at(`\y`) }

// edgeIsWord reports whether every match certainly starts, or else ends, with a character of a word.
func (n *node) edgeIsWord(last bool) bool {
	parts := slices.Clone(n.parts)
	if last {
		slices.Reverse(parts)
	}
	for _, part := range parts {
		switch {
		case part.kind == repetition && part.optional && n.kind == sequence && part.parts[0].edgeIsWord(last):
		case !part.edgeIsWord(last):
			return false
		case n.kind != choice:
			return !n.optional
		}
	}
	return n.word || n.kind == choice
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
