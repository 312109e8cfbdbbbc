package kettle

import (
	"cmp"
	"math"
	"slices"
)

// fieldSet names fields by which rows must lie together. Any order of them will do that.
type fieldSet []string

func (s fieldSet) within(other fieldSet) bool {
	return !slices.ContainsFunc(s, func(field string) bool { return !slices.Contains(other, field) })
}

// nest has sets that each contain the one before, so that one sort has them all as prefixes.
type nest []fieldSet

func (n nest) admits(sets ...fieldSet) bool {
	return !slices.ContainsFunc(sets, func(set fieldSet) bool {
		return slices.ContainsFunc(n, func(own fieldSet) bool { return !own.within(set) && !set.within(own) })
	})
}

// with adds each set that still fits.
func (n nest) with(sets ...fieldSet) nest {
	n = slices.Clone(n)
	for _, set := range sets {
		at, found := slices.BinarySearchFunc(n, len(set), func(own fieldSet, size int) int { return len(own) - size })
		if !found && n.admits(set) {
			n = slices.Insert(n, at, set)
		}
	}
	return n
}

// fields returns the keys of the sort.
func (n nest) fields() []string { return distinct(slices.Concat(n...)) }

func distinct(fields []string) (once []string) {
	for _, field := range fields {
		if !slices.Contains(once, field) {
			once = append(once, field)
		}
	}
	return once
}

// wish is an order in which some steps would like to get their rows.
type wish struct {
	// needed spares them their sorts, which would cost what saves says.
	needed nest
	saves  float64
	// welcome has sets that would also spare sorts further on.
	welcome []fieldSet
	readers []port
}

func (w wish) sets() []fieldSet { return slices.Concat(w.needed, w.welcome) }

// fields returns the keys of the sort that does most for the wish.
func (w wish) fields() []string { return w.needed.with(w.welcome...).fields() }

func (w wish) and(other wish) wish {
	return wish{
		needed: w.needed.with(other.needed...), saves: w.saves + other.saves,
		welcome: append(w.welcome, other.welcome...), readers: append(w.readers, other.readers...),
	}
}

// combine merges wishes into few, each of which one sort fulfils. One that fits in several waits until those that
// have no choice are placed.
func combine(wishes []wish) []wish {
	widestFirst := func(a, b wish) int {
		return cmp.Or(len(b.needed[len(b.needed)-1])-len(a.needed[len(a.needed)-1]), cmp.Compare(b.saves, a.saves))
	}
	var combined []wish
	for waiting, patient := slices.SortedStableFunc(slices.Values(wishes), widestFirst), true; len(waiting) > 0; {
		next := waiting
		waiting = nil
		for _, w := range next {
			fits := func(other wish) bool { return other.needed.admits(w.needed...) }
			switch at := slices.IndexFunc(combined, fits); {
			case at < 0:
				combined = append(combined, wish{}.and(w))
			case patient && slices.ContainsFunc(combined[at+1:], fits):
				waiting = append(waiting, w)
			default:
				combined[at] = combined[at].and(w)
			}
		}
		patient = false
	}
	return combined
}

// sortCost counts the comparisons of a sort, and the values that it moves.
func sortCost(rows float64, fields int) float64 { return rows * (math.Log2(rows+1) + float64(fields)) }

// rowOrder is what rows are sorted by, as Sort Rows does it upwards. The fields of one position are equal in each row.
type rowOrder []fieldSet

func orderBy(fields []string) rowOrder {
	return mapped(distinct(fields), func(field string) fieldSet { return fieldSet{field} })
}

// position returns the length of the order for a field that is not in it.
func (o rowOrder) position(field string) int {
	if at := slices.IndexFunc(o, func(equal fieldSet) bool { return slices.Contains(equal, field) }); at >= 0 {
		return at
	}
	return len(o)
}

// startsWith reports whether a sort by the fields would have nothing to do.
func (o rowOrder) startsWith(fields []string) bool {
	next := 0
	for _, field := range fields {
		at := o.position(field)
		if at > next || at == len(o) {
			return false
		}
		next = max(next, at+1)
	}
	return true
}

// arrange puts fields as they come in the order.
func (o rowOrder) arrange(fields []string) []string {
	return slices.SortedStableFunc(slices.Values(fields), func(a, b string) int { return o.position(a) - o.position(b) })
}

func (o rowOrder) gathers(set fieldSet) bool { return o.startsWith(o.arrange(set)) }

// as returns what is left of the order when each field goes on under some names, or none.
func (o rowOrder) as(names func(field string) []string) rowOrder {
	var left rowOrder
	for _, equal := range o {
		if equal = distinct(slices.Concat(mapped(equal, names)...)); len(equal) == 0 {
			break
		}
		left = append(left, equal)
	}
	return left
}
