package expr

import (
	"math"
	"slices"
	"sync"
)

// A proof may take a number of steps that is linear in its predicates, so that a hard one costs a missed match and
// never a long wait.
const (
	baseSteps    = 4000
	stepsPerNode = 8
	mostSteps    = 200_000
	cutsPerStep  = 8
)

// proof looks for a row on which the premises are true and the conclusion is not. Methods that assume something
// return false only for a certain contradiction; once the steps are spent they assume nothing more.
type proof struct {
	steps int
	facts map[string]fact
	// undo has what each change of facts replaced.
	undo  []replaced
	links []link
	// open has the disjunctions that are assumed.
	open   []*formula
	clocks []*Expr
	// walk numbers the searches along links.
	walk int
}

// fact is what is known of a term. The zero value knows nothing.
type fact struct {
	excluded valueSet
	// lastLink is one more than the index of the newest link from the term.
	lastLink int
}

type replaced struct {
	term   string
	before fact
	known  bool
}

// mark is a state of a proof to go back to.
type mark struct{ undo, links, open, clocks int }

var proofs = sync.Pool{New: func() any { return &proof{facts: map[string]fact{}} }}

func proves(premises []*Expr, conclusion *Expr) bool {
	doubt := conclusion.meaning(false)
	columns, size := doubt.columns, conclusion.size
	related := func(f *formula) bool { return f.columns&columns != 0 || f.columns == 0 || doubt.columns == 0 }
	for before := ^columns; before != columns; {
		before, size = columns, conclusion.size
		for _, premise := range premises {
			if f := premise.meaning(true); related(f) {
				columns, size = columns|f.columns, size+premise.size
			}
		}
	}
	p := proofs.Get().(*proof)
	p.steps = min(baseSteps+stepsPerNode*size, mostSteps)
	possible := p.assume(doubt) && all(premises, func(premise *Expr) bool {
		f := premise.meaning(true)
		return !related(f) || p.assume(f)
	}) && p.decide(0)
	p.backTo(mark{})
	proofs.Put(p)
	return !possible
}

func (p *proof) mark() mark { return mark{len(p.undo), len(p.links), len(p.open), len(p.clocks)} }

func (p *proof) backTo(m mark) {
	for _, change := range slices.Backward(p.undo[m.undo:]) {
		if change.known {
			p.facts[change.term] = change.before
		} else {
			delete(p.facts, change.term)
		}
	}
	p.undo, p.links, p.open, p.clocks = p.undo[:m.undo], p.links[:m.links], p.open[:m.open], p.clocks[:m.clocks]
}

func (p *proof) record(term *Expr, now fact) {
	before, known := p.facts[term.key]
	p.undo, p.facts[term.key] = append(p.undo, replaced{term.key, before, known}), now
}

func (p *proof) spend(steps int) bool {
	p.steps -= steps
	return p.steps >= 0
}

func (p *proof) assume(f *formula) bool {
	if !p.spend(1) {
		return true
	}
	switch f.shape {
	case everyPart:
		return !slices.ContainsFunc(f.parts, func(part *formula) bool { return !p.assume(part) })
	case somePart:
		p.open = append(p.open, f)
		return len(f.parts) > 0
	case member:
		return p.confine(f.term, f.values)
	default:
		return p.relate(f)
	}
}

// confine assumes that a term has one of some values.
func (p *proof) confine(term *Expr, values valueSet) bool {
	known := p.facts[term.key]
	before := known.excluded.complement()
	if !p.spend(1 + (len(before.cuts)+len(values.cuts))/cutsPerStep) {
		return true
	}
	values, smaller := before.intersect(values)
	if !smaller || values.isEmpty() {
		return !smaller
	}
	p.record(term, fact{values.complement(), known.lastLink})
	if before.null && !values.null && term.op.Strict() &&
		!all(term.args, func(arg *Expr) bool { return arg.op == Constant || p.confine(arg, notNull) }) {
		return false
	}
	for i := known.lastLink; i > 0; i = p.links[i-1].previous {
		if !p.carry(values, p.links[i-1]) {
			return false
		}
	}
	return true
}

// decide tries the parts of each disjunction in open[from:], and reports whether some choice may be possible.
func (p *proof) decide(from int) bool {
	next := p.nextChoice(from)
	if next < 0 {
		return true
	}
	p.open[from], p.open[next] = p.open[next], p.open[from]
	start := p.mark()
	possible := slices.ContainsFunc(p.open[from].parts, func(part *formula) bool {
		possible := p.assume(part) && p.decide(from+1)
		p.backTo(start)
		return possible
	})
	p.open[from], p.open[next] = p.open[next], p.open[from]
	return possible
}

// nextChoice returns the disjunction to decide, or -1 if all hold already. One that leaves no choice goes first, and
// then an OR of ANDs, any part of which settles much.
func (p *proof) nextChoice(from int) int {
	best, fewest := -1, math.MaxInt
	for i := from; i < len(p.open) && fewest > 1; i++ {
		choices, holds := p.probe(p.open[i])
		if p.steps < 0 {
			return -1
		}
		if choices > 1 && !slices.ContainsFunc(p.open[i].parts, func(f *formula) bool { return f.shape == everyPart }) {
			choices += mostSteps
		}
		if !holds && choices < fewest {
			best, fewest = i, choices
		}
	}
	return best
}

// probe counts the parts that are still possible, unless one is known to hold.
func (p *proof) probe(disjunction *formula) (choices int, holds bool) {
	start := p.mark()
	for _, part := range disjunction.parts {
		if p.assume(part) {
			if p.mark() == start {
				return 0, true
			}
			choices++
		}
		p.backTo(start)
	}
	return choices, false
}
