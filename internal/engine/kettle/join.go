package kettle

import (
	"strconv"
	"strings"

	"coal.dev/coal/internal/physical"
)

// side is one input of a join, ready to be merged.
type side struct {
	stream
	keys []column
}

// maxRun bounds the rows that are expected to share a key in a Merge Join, which holds them all in the heap.
const maxRun = 100_000

func (b *builder) join(action *physical.Join) (stream, error) {
	first := b.sortSide("sort first", 0, b.exact(b.step.Inputs[0]))
	second := side{stream: b.withoutNullKeys(action.Keys)}
	if len(action.Keys) == 0 {
		first.stream = b.holdIfNeeded("hold first", first.stream, second.stream)
		return b.spillingJoin(action, first, second)
	}
	second = b.sortSide("sort second", 1, second.stream)
	first.stream = b.holdIfNeeded("hold first", first.stream, second.stream)
	second.stream = b.holdIfNeeded("hold second", second.stream, first.stream)
	if (action.Left && action.Residual != nil) || b.expectedRun() > maxRun {
		return b.spillingJoin(action, first, second)
	}
	joined := b.mergeJoin(action.Left, first, second)
	if action.Residual == nil {
		return joined, nil
	}
	return b.filterBy("condition", joined, action.Residual)
}

// expectedRun estimates the rows of the larger input for each row of the smaller.
func (b *builder) expectedRun() float64 {
	first, second := b.step.Inputs[0].Rows, b.step.Inputs[1].Rows
	return max(first, second) / max(min(first, second), 1)
}

func (b *builder) sortSide(role string, input int, in stream) side {
	fields, _ := port{b.step, input}.keys()
	in, keys := b.equalityKeys(in, mapped(fields, in.field))
	return side{b.sortInput(role, input, in, keys), keys}
}

// withoutNullKeys returns the second input, less the rows that Kettle would match by a NULL.
func (b *builder) withoutNullKeys(keys []physical.KeyPair) stream {
	var tests []string
	for _, pair := range keys {
		first, _ := b.step.Inputs[0].Field(pair.First)
		second, _ := b.step.Inputs[1].Field(pair.Second)
		if first.Nullable && second.Nullable {
			tests = append(tests, fieldName(pair.Second)+" != null")
		}
	}
	in := b.exact(b.step.Inputs[1])
	if len(tests) == 0 {
		return in
	}
	return b.filter("known keys", in, strings.Join(tests, " && "))
}

func (b *builder) mergeJoin(left bool, first, second side) stream {
	role, joinType := "join", "INNER"
	if left {
		role, joinType = "left join", "LEFT OUTER"
	}
	key := func(c column) element { return text("key", c.name) }
	does := behaviour{kind: "MergeJoin", intake: merging, settings: []element{
		text("join_type", joinType), text("step1", first.from.name), text("step2", second.from.name),
		tag("keys_1", mapped(first.keys, key)...), tag("keys_2", mapped(second.keys, key)...),
	}}
	return b.add(role, does, first.plus(second.columns...), first.stream, second.stream)
}

// spillingJoin does what Merge Join cannot: it needs no keys, keeps the rows on which a condition never holds, and
// has bounded memory.
func (b *builder) spillingJoin(action *physical.Join, first, second side) (stream, error) {
	joined := stream{columns: first.plus(second.columns...)}
	condition := "true"
	if action.Residual != nil {
		var err error
		if condition, err = javaCondition(action.Residual); err != nil {
			return stream{}, err
		}
	}
	class := newClass("join").
		constant("String WORK", javaString(workVariable)).
		constant("String FILE", javaString(b.step.Name+".run")).
		constant("boolean LEFT", strconv.FormatBool(action.Left)).
		constant("String NOW_MICROS", javaString(nowMicrosVariable)).
		method("boolean holds(Object[] ROW)", returnFromRow(condition, joined.columns)...)
	first.declare(class, "FIRST")
	second.declare(class, "SECOND")
	does := class.step(joined.columns)
	if does.intake = merging; len(action.Keys) == 0 {
		does.intake = takingSecond
	}
	return b.add("join", does, joined.columns, first.stream, second.stream), nil
}

func (s side) declare(class *class, name string) {
	class.constant("String "+name, javaString(s.from.name)).
		constant("int "+name+"_SIZE", strconv.Itoa(len(s.columns))).
		constant("int[] "+name+"_KEYS", array("int", mapped(s.keys, s.position)))
}
