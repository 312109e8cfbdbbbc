package expr

import "slices"

// valueSet is a set of values of one family: ranges, and perhaps NULL.
type valueSet struct {
	null bool
	// lowest says whether the values below the first cut are in the set. Each cut reverses that.
	lowest bool
	cuts   []cut
}

var (
	notNull  = valueSet{lowest: true}
	onlyNull = valueSet{null: true}
)

func (s valueSet) complement() valueSet { return valueSet{!s.null, !s.lowest, s.cuts} }

// otherValues is the complement but for NULL, on which a comparison and its opposite are both unknown.
func (s valueSet) otherValues() valueSet { return valueSet{lowest: !s.lowest, cuts: s.cuts} }

func (s valueSet) isEmpty() bool { return !s.null && !s.lowest && len(s.cuts) == 0 }

func (s valueSet) has(key string) bool {
	inside := s.lowest
	for _, c := range s.cuts {
		inside = inside != (c.key <= key)
	}
	return inside
}

// sweep visits the cuts of two sets in order, with whether the values just above each are in either set.
func sweep(a, b valueSet, visit func(at *cut, inA, inB bool)) {
	inA, inB := a.lowest, b.lowest
	for i, j := 0, 0; i < len(a.cuts) || j < len(b.cuts); {
		var at *cut
		if j == len(b.cuts) || i < len(a.cuts) && a.cuts[i].key <= b.cuts[j].key {
			at, inA, i = &a.cuts[i], !inA, i+1
		}
		if j < len(b.cuts) && (at == nil || at.key == b.cuts[j].key) {
			at, inB, j = &b.cuts[j], !inB, j+1
		}
		visit(at, inA, inB)
	}
}

// intersect also reports whether the result is smaller than s. It allocates only if the sets overlap in part.
func (s valueSet) intersect(other valueSet) (result valueSet, smaller bool) {
	var both, onlyOwn, onlyOther bool
	note := func(_ *cut, own, others bool) {
		both, onlyOwn, onlyOther = both || own && others, onlyOwn || own && !others, onlyOther || others && !own
	}
	note(nil, s.lowest, other.lowest)
	sweep(s, other, note)
	result = valueSet{null: s.null && other.null, lowest: s.lowest && other.lowest}
	switch {
	case !onlyOwn:
		result.cuts = s.cuts
	case !onlyOther:
		result.cuts = other.cuts
	case both:
		inside := result.lowest
		sweep(s, other, func(at *cut, own, others bool) {
			if inside != (own && others) {
				result.cuts, inside = append(result.cuts, *at), !inside
			}
		})
	}
	return result, onlyOwn || s.null != result.null
}

// intersection halves the list, so that thousands of sets take no quadratic time.
func intersection(sets []valueSet) valueSet {
	if len(sets) == 1 {
		return sets[0]
	}
	result, _ := intersection(sets[:len(sets)/2]).intersect(intersection(sets[len(sets)/2:]))
	return result
}

// union changes the list.
func union(sets []valueSet) valueSet {
	for i := range sets {
		sets[i] = sets[i].complement()
	}
	return intersection(sets).complement()
}

// moveCuts puts each cut just below the constant that move gives for it. Move must keep their order, and gives
// nil where it cannot say: that cut stays.
func (s valueSet) moveCuts(move func(cut) *Expr) (moved valueSet, all bool) {
	moved, all = valueSet{s.null, s.lowest, make([]cut, 0, len(s.cuts))}, true
	for _, c := range s.cuts {
		to, known := cutBelow(move(c))
		if !known {
			to, all = c, false
		}
		if last := len(moved.cuts) - 1; last >= 0 && moved.cuts[last].key == to.key {
			moved.cuts = slices.Delete(moved.cuts, last, last+1)
		} else {
			moved.cuts = append(moved.cuts, to)
		}
	}
	return moved, all
}
