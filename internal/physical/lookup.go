package physical

import (
	"cmp"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// The columns of the steps that number keys. No logical column has such an ID.
const (
	origin     expr.ColumnID = "origin"
	naturalKey expr.ColumnID = "natural_key"
	number     expr.ColumnID = "surrogate_key"

	knownOrigin expr.ColumnID = "known_origin"
	knownKey    expr.ColumnID = "known_key"
	knownNumber expr.ColumnID = "known_number"
	greatest    expr.ColumnID = "greatest_number"
	place       expr.ColumnID = "place"
)

var (
	textType, bigintType = expr.Of(expr.Text), expr.Of(expr.BigInt)

	lookupColumns = []flow.TableColumn{
		{Name: string(origin), Type: textType, NotNull: true},
		{Name: string(naturalKey), Type: textType, NotNull: true},
		{Name: string(number), Type: bigintType, NotNull: true},
	}
	// An entry of a lookup is under these columns once it is numbered, and under the known ones before a round.
	entryColumns = []expr.ColumnID{origin, naturalKey, number}
	knownColumns = []expr.ColumnID{knownOrigin, knownKey, knownNumber}
)

// lookup is the work of a plan on one lookup of surrogate keys.
//
// It numbers new keys in rounds. A round has the operations with equally long chains of surrogate keys below them, so
// none feeds another, and it knows what the earlier rounds have numbered.
type lookup struct {
	name         string
	requirements []string
	// rounds has those that are yet to be built.
	rounds [][]*flow.SurrogateKey
	// known has the entries from before the last round, and minted what each round has added.
	known  stream
	minted []stream
}

// keying is the two inputs of a surrogate key's join: its rows with their natural keys, and the entries for those.
type keying struct{ rows, entries stream }

// inRounds returns the operations, inputs first, such that all of a round come after the inputs of each of them. It
// also finds the lookups.
func (b *builder) inRounds(ops []flow.Operation) []flow.Operation {
	// A surrogate key starts an odd level, and what stands on it has the next.
	levels := make(map[flow.ID]int, len(ops))
	for _, op := range ops {
		for _, input := range op.Inputs() {
			levels[op.ID()] = max(levels[op.ID()], levels[input.ID()]+levels[input.ID()]%2)
		}
		if op.Kind() == flow.KindSurrogateKey {
			levels[op.ID()]++
		}
	}
	slices.SortStableFunc(ops, func(a, b flow.Operation) int { return cmp.Compare(levels[a.ID()], levels[b.ID()]) })
	for _, op := range ops {
		key, isKey := op.(*flow.SurrogateKey)
		if !isKey || !b.needs[key.ID()].Has(key.Generated()) {
			continue
		}
		l := cmp.Or(b.lookups[key.Lookup], &lookup{name: key.Lookup})
		b.lookups[key.Lookup] = l
		l.requirements = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.requirements, b.users[key.ID()]))))
		if last := len(l.rounds) - 1; last >= 0 && levels[l.rounds[last][0].ID()] == levels[key.ID()] {
			l.rounds[last] = append(l.rounds[last], key)
		} else {
			l.rounds = append(l.rounds, []*flow.SurrogateKey{key})
		}
	}
	return ops
}

func (b *builder) surrogateKey(op *flow.SurrogateKey, wanted flow.ColumnSet) stream {
	if _, numbered := b.keyings[op.ID()]; !numbered {
		b.round(b.lookups[op.Lookup])
	}
	rows, entries := b.keyings[op.ID()].rows, b.keyings[op.ID()].entries
	join := &Join{Left: op.Key.Nullable(), Keys: pairs(rows, naturalColumns(op), entries, entryColumns)}
	available, field := rows.fields.clone(), entries.fields.of(number)
	field.Nullable = join.Left
	available[op.Generated()] = field
	return b.add(join, available, wanted, rows.step.Rows, rows, entries)
}

func naturalColumns(op *flow.SurrogateKey) []expr.ColumnID {
	return []expr.ColumnID{flow.ColumnOf(expr.String(op.Origin)), flow.ColumnOf(op.Key)}
}

// pairs matches two streams on the first two of their columns: the origin and the natural key.
func pairs(first stream, firstColumns []expr.ColumnID, second stream, secondColumns []expr.ColumnID) []KeyPair {
	a, b := first.fields.names(firstColumns), second.fields.names(secondColumns)
	return []KeyPair{{a[0], b[0]}, {a[1], b[1]}}
}

// round builds a lookup's next round, and after the last one its Load.
func (b *builder) round(l *lookup) {
	ops := l.rounds[0]
	l.rounds = l.rounds[1:]
	parts, keys := make([]part, len(ops)), 0.0
	for i, op := range ops {
		input := b.built[op.Input.ID()]
		rows := b.prepare(input, []*expr.Expr{expr.String(op.Origin), op.Key}, input.fields.among(b.needs[op.ID()]))
		b.claim(op)
		parts[i], keys = part{rows, naturalColumns(op)}, keys+min(b.sizes.Values(op.Input, op.Key), rows.step.Rows)
	}

	if len(l.minted) == 0 {
		l.known = b.readLookup(l.name, keys)
	} else {
		l.known = b.stack([]part{{l.known, knownColumns}, {l.minted[len(l.minted)-1], entryColumns}}, knownColumns)
	}
	entries := b.numbered(b.distinctKeys(parts, keys), l.known)
	isNew := expr.Test(expr.IsNull, entries.fields.ref(knownNumber))
	l.minted = append(l.minted, b.filter(entries, []*expr.Expr{isNew}, flow.ColumnSet{}.Add(entryColumns...), keys))
	if len(l.rounds) == 0 {
		b.loadLookup(l)
	}
	for _, step := range b.claim(ops[0]) {
		step.Summary, step.Requirements, step.Replica = "the new keys of "+l.name, l.requirements, 0
	}
	for i, op := range ops {
		b.keyings[op.ID()] = keying{parts[i].stream, entries}
	}
}

func (b *builder) readLookup(name string, rows float64) stream {
	table := &flow.Table{Name: name, Connection: b.lookupsConnection, Location: name, Columns: lookupColumns}
	read, available, wanted := &Read{Table: table, Lookup: true}, fields{}, flow.ColumnSet{}.Add(knownColumns...)
	for _, id := range wanted.Sorted() {
		column := lookupColumns[slices.Index(knownColumns, id)]
		read.Columns, available[id] = append(read.Columns, column), b.newField(id, column.Type, false)
	}
	return b.add(read, available, wanted, rows)
}

// distinctKeys gives each origin and natural key of the parts once, unless the key is NULL.
func (b *builder) distinctKeys(parts []part, rows float64) stream {
	columns := entryColumns[:2]
	all, wanted := b.stack(parts, columns), flow.ColumnSet{}.Add(columns...)
	keys := b.add(&Aggregate{Groups: all.fields.names(columns)}, all.fields, wanted, rows, all)
	if key := keys.fields.ref(naturalKey); key.Nullable() {
		return b.filter(keys, []*expr.Expr{expr.Negation(expr.Test(expr.IsNull, key))}, wanted, rows)
	}
	return keys
}

// numbered gives each key its known number, or else one after the greatest. The new ones are counted in the order of
// their origins and natural keys, so their numbers depend on neither the engine nor the order of the rows.
func (b *builder) numbered(keys, known stream) stream {
	available, rows := keys.fields.clone(), keys.step.Rows
	found := known.fields.of(knownNumber)
	found.Nullable = true
	available[knownNumber], available[place] = found, b.newField(place, bigintType, false)
	available[greatest], available[number] = b.newField(greatest, bigintType, true), b.newField(number, bigintType, false)

	wanted := flow.ColumnSet{}.Add(origin, naturalKey, knownNumber)
	join := &Join{Left: true, Keys: pairs(keys, entryColumns[:2], known, knownColumns)}
	entries := b.add(join, available, wanted, rows, keys, known)

	window := &Window{Calls: []Call{{Field: available[place], Summary: flow.RowNumber}}}
	for _, name := range available.names([]expr.ColumnID{knownNumber, origin, naturalKey}) {
		window.Order = append(window.Order, flow.SortKey{Column: expr.ColumnID(name), NullsFirst: true})
	}
	entries = b.add(window, available, wanted.With(place), rows, entries)

	most := &Aggregate{Measures: []Measure{{Field: available[greatest], Summary: flow.Max, Arg: found.Name}}}
	last := b.add(most, available, flow.ColumnSet{}.Add(greatest), 1, known)
	entries = b.add(&Join{}, available, wanted.With(place, greatest), rows, entries, last)

	start := expr.Call(expr.Coalesce, bigintType, available[greatest].ref(), expr.Call(expr.Cast, bigintType, expr.Int(0)))
	next := expr.Call(expr.Add, bigintType, start, available[place].ref())
	value := expr.Call(expr.Coalesce, bigintType, found.ref(), next)
	compute := &Compute{Assignments: []Assignment{{available[number], value}}}
	return b.add(compute, available, wanted.With(number), rows, entries)
}

func (b *builder) loadLookup(l *lookup) {
	minted := l.minted[0]
	if len(l.minted) > 1 {
		parts := make([]part, len(l.minted))
		for i, round := range l.minted {
			parts[i] = part{round, entryColumns}
		}
		minted = b.stack(parts, entryColumns)
	}
	load := &Load{Table: l.name, Lookup: true}
	for i, column := range lookupColumns {
		field := minted.fields.of(entryColumns[i])
		load.Columns = append(load.Columns, Column{Name: column.Name, Type: column.Type, Field: field.Name})
	}
	b.add(load, nil, nil, minted.step.Rows, minted)
}
