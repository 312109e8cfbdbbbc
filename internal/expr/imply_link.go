package expr

// link leads from a term to one that is not below it.
type link struct {
	shape shape
	to    *Expr
	// previous is the lastLink that this one replaced.
	previous int
	// walked has the last walk to come this way, and the last to do so after a strict link.
	walked [2]int
}

// relate assumes a formula that is a link.
func (p *proof) relate(f *formula) bool {
	return p.confine(f.term, notNull) && p.confine(f.other, notNull) &&
		p.placeClock(f.term) && p.placeClock(f.other) &&
		p.link(f.term, f.other, f.shape) && (f.shape != equalTo || p.link(f.other, f.term, equalTo))
}

func (p *proof) link(from, to *Expr, how shape) bool {
	if p.walk++; p.rises(to, from, how == below) {
		return false
	}
	known := p.facts[from.key]
	added := link{shape: how, to: to, previous: known.lastLink}
	p.links = append(p.links, added)
	p.record(from, fact{known.excluded, len(p.links)})
	return p.carry(known.excluded.complement(), added)
}

// rises reports whether links lead from one term to another, and one of them, or of those before, is strict.
func (p *proof) rises(from, to *Expr, strict bool) bool {
	if strict && Same(from, to) {
		return true
	}
	way := 0
	if strict {
		way = 1
	}
	for i := p.facts[from.key].lastLink; i > 0 && p.spend(1); i = p.links[i-1].previous {
		if next := &p.links[i-1]; next.walked[way] != p.walk {
			next.walked[way] = p.walk
			if p.rises(next.to, to, strict || next.shape == below) {
				return true
			}
		}
	}
	return false
}

// carry confines the far end of a link, given the values of the near one. Lower bounds alone find every
// contradiction that upper bounds would.
func (p *proof) carry(values valueSet, along link) bool {
	switch {
	case len(values.cuts) == 0, along.shape != equalTo && values.lowest:
		return true
	case along.shape == atMost:
		values = valueSet{cuts: values.cuts[:1]}
	case along.shape == below:
		values = valueSet{cuts: []cut{values.cuts[0].raised()}}
	}
	return !p.spend(len(values.cuts)) || p.confine(along.to, values.fitted(along.to.typ))
}

// placeClock links a clock to the others of the proof.
func (p *proof) placeClock(term *Expr) bool {
	if term.op == Column || !term.isClock() || Contains(p.clocks, term) {
		return true
	}
	for _, other := range p.clocks {
		if !p.spend(1) {
			return true
		}
		if known := orderClocks(term, other); known != nil && !p.link(known.term, known.other, known.shape) {
			return false
		}
	}
	p.clocks = append(p.clocks, term)
	return true
}
