package expr

import (
	"hash/crc32"
	"strings"
)

// formula is what a predicate says in two-valued logic, about terms that the reasoner does not look into.
type formula struct {
	shape shape
	// A membership has term and values, a link has term and other, and the rest have parts.
	term, other *Expr
	values      valueSet
	parts       []*formula
	// columns has a bit for each column that is read. Some columns share one.
	columns uint64
}

type shape int

const (
	everyPart shape = iota
	somePart
	member
	// The links, whose terms are both not NULL.
	equalTo
	atMost
	below
)

var always, never = &formula{shape: everyPart}, &formula{shape: somePart}

// meaning returns what follows from the predicate's being true, or from its being false or NULL.
func (e *Expr) meaning(isTrue bool) *formula {
	cache := &e.whenNotTrue
	if isTrue {
		cache = &e.whenTrue
	}
	f := cache.Load()
	if f == nil {
		f = read(e, isTrue)
		cache.Store(f)
	}
	return f
}

func read(e *Expr, isTrue bool) *formula {
	switch {
	case e.op == And || e.op == Or:
		parts := make([]*formula, len(e.args))
		for i, arg := range e.args {
			parts[i] = arg.meaning(isTrue)
		}
		if (e.op == And) == isTrue {
			return combine(everyPart, parts...)
		}
		return combine(somePart, parts...)
	case e.volatile, e.op == Constant && e.IsTrue() == isTrue:
		return always
	case e.op == Constant:
		return never
	case e.testsTruth():
		return e.args[0].meaning(isTrue)
	case e.op == Not && e.args[0].testsTruth():
		return e.args[0].meaning(!isTrue)
	case e.op.IsComparison() && e.args[1].op != Constant:
		return readComparison(e, isTrue)
	}
	term, values := accepted(e)
	if !isTrue {
		return memberOf(term, values.complement())
	}
	if term == e && e.op == Like && e.args[1].IsValue() {
		prefix, _ := likePrefix(e.args[1].value)
		return combine(everyPart, memberOf(term, values), memberOf(e.args[0], startingWith(prefix)))
	}
	return memberOf(term, values)
}

// testsTruth recognizes IS TRUE.
func (e *Expr) testsTruth() bool { return e.op == Coalesce && len(e.args) == 2 && e.args[1].isFalse() }

// accepted returns a term, and exactly those of its values that make the test true. At worst the term is the test.
func accepted(test *Expr) (*Expr, valueSet) {
	switch {
	case test.op == Not:
		term, values := accepted(test.args[0])
		return term, values.otherValues()
	case test.op == IsNull:
		return test.args[0], onlyNull
	case test.op == In || test.op.IsComparison():
		if values, known := compared(test.op, test.args[1:]); known {
			return test.args[0], values
		}
	case test.op == StartsWith && test.args[1].IsValue():
		return test.args[0], startingWith(test.args[1].value)
	case test.op == Like && test.args[1].IsValue():
		switch prefix, rest := likePrefix(test.args[1].value); {
		case rest == "":
			values, _ := compared(Equal, []*Expr{String(prefix)})
			return test.args[0], values
		case strings.Trim(rest, "%") == "":
			return test.args[0], startingWith(prefix)
		}
	}
	return test, onlyTrue
}

func compared(op Op, constants []*Expr) (valueSet, bool) {
	sets := make([]valueSet, len(constants))
	for i, constant := range constants {
		c, known := cutBelow(constant)
		switch {
		case !known:
			return valueSet{}, false
		case op == Less || op == GreaterOrEqual:
			sets[i].cuts = []cut{c}
		case op == Greater || op == LessOrEqual:
			sets[i].cuts = []cut{c.raised()}
		default:
			sets[i].cuts = []cut{c, c.raised()}
		}
		sets[i].lowest = op == Less || op == LessOrEqual || op == NotEqual
	}
	return union(sets), true
}

// likePrefix splits a pattern into the text that every match starts with, and the rest.
func likePrefix(pattern string) (prefix, rest string) {
	var text []byte
	for ; pattern != "" && pattern != `\` && pattern[0] != '%' && pattern[0] != '_'; pattern = pattern[1:] {
		pattern = strings.TrimPrefix(pattern, `\`)
		text = append(text, pattern[0])
	}
	return string(text), pattern
}

// startingWith relies on UTF-8 having no byte 0xff.
func startingWith(prefix string) valueSet {
	if prefix == "" {
		return notNull
	}
	return valueSet{cuts: []cut{{key: prefix}, {key: prefix + "\xff", above: true}}}
}

func readComparison(e *Expr, isTrue bool) *formula {
	a, b := bare(e.args[0]), bare(e.args[1])
	if isTrue {
		return relation(e.op, a, b)
	}
	cases := []*formula{relation(opposite[e.op], a, b)}
	for _, term := range []*Expr{a, b} {
		if !term.isClock() {
			cases = append(cases, memberOf(term, onlyNull))
		}
	}
	return combine(somePart, cases...)
}

func relation(op Op, a, b *Expr) *formula {
	switch op {
	case Equal:
		return &formula{shape: equalTo, term: a, other: b, columns: columnBits(a) | columnBits(b)}
	case NotEqual:
		return combine(somePart, ordering(a, b, true), ordering(b, a, true))
	case Less, LessOrEqual:
		return ordering(a, b, op == Less)
	default:
		return ordering(b, a, op == Greater)
	}
}

func ordering(lower, upper *Expr, strict bool) *formula {
	f := &formula{shape: atMost, term: lower, other: upper, columns: columnBits(lower) | columnBits(upper)}
	if strict {
		f.shape = below
	}
	return f
}

func memberOf(term *Expr, values valueSet) *formula {
	term, values = innermost(term, values)
	return &formula{shape: member, term: term, values: values, columns: columnBits(term)}
}

func columnBits(term *Expr) uint64 {
	if term.op == Column {
		return 1 << (crc32.ChecksumIEEE([]byte(term.value)) % 64)
	}
	var bits uint64
	for _, arg := range term.args {
		bits |= columnBits(arg)
	}
	return bits
}

// combine joins formulas, and makes one membership of all those of a term, so that they need no search.
func combine(how shape, parts ...*formula) *formula {
	combined, sets := &formula{shape: how}, map[string][]valueSet{}
	var add func(parts []*formula)
	add = func(parts []*formula) {
		for _, part := range parts {
			combined.columns |= part.columns
			if part.shape == how {
				add(part.parts)
				continue
			}
			if part.shape != member || sets[part.term.key] == nil {
				combined.parts = append(combined.parts, part)
			}
			if part.shape == member {
				sets[part.term.key] = append(sets[part.term.key], part.values)
			}
		}
	}
	add(parts)
	merge := intersection
	if how == somePart {
		merge = union
	}
	for i, part := range combined.parts {
		if part.shape == member && len(sets[part.term.key]) > 1 {
			merged := *part
			merged.values = merge(sets[part.term.key])
			combined.parts[i] = &merged
		}
	}
	if len(combined.parts) == 1 {
		return combined.parts[0]
	}
	return combined
}
