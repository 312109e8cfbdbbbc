package flowtest

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Compare returns an error unless two bags agree on want's columns, each of which has another ID in got.
func Compare(want, got []Row, rename func(expr.ColumnID) expr.ColumnID) error {
	var columns, renamed []expr.ColumnID
	if len(want) > 0 {
		columns = slices.Sorted(maps.Keys(want[0]))
	}
	for _, id := range columns {
		renamed = append(renamed, rename(id))
	}
	if wanted, found := bag(want, columns), bag(got, renamed); !slices.Equal(wanted, found) {
		return fmt.Errorf("in columns %v\nwant %d rows %v\n got %d rows %v", columns, len(want), wanted, len(got), found)
	}
	return nil
}

func bag(rows []Row, columns []expr.ColumnID) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = identity(row.values(columns))
	}
	slices.Sort(lines)
	return lines
}

// CheckRewrite returns an error unless a rewrite gives the original's rows, and its own claims hold. It reports
// whether there was anything to compare: not if the original fails or has broken a tie. Where the original calls
// random(), whose values depend on the order of the rows, only the number of calls is compared.
func CheckRewrite(tables Tables, original flow.Operation, rewrite flow.Rewrite) (compared bool, err error) {
	before, after := NewInterpreter(tables), NewInterpreter(tables)
	want, failed := before.Run(original)
	if failed != nil || before.Tied {
		return false, nil
	}
	got, err := after.Run(rewrite.Op)
	switch {
	case err != nil:
		return true, fmt.Errorf("only the rewrite fails: %w", err)
	case before.Draws != after.Draws:
		return true, fmt.Errorf("random() is called %d times, not %d", after.Draws, before.Draws)
	case before.Draws == 0:
		if err := errors.Join(Compare(want, got, rewrite.Column), after.checkKeyed(before)); err != nil {
			return true, err
		}
	}
	return true, CheckClaims(rewrite.Op, got)
}

// CheckClaims returns an error if an operation's rows break its keys, or have a NULL that its schema rules out.
func CheckClaims(op flow.Operation, rows []Row) error {
	for _, key := range op.Keys() {
		if len(slices.Compact(bag(rows, key))) < len(rows) {
			return fmt.Errorf("%v is no key of the %s: %v", key, op.Kind(), bag(rows, key))
		}
	}
	for id, column := range op.Schema() {
		if !column.Nullable && slices.ContainsFunc(rows, func(row Row) bool { return row.get(id) == nil }) {
			return fmt.Errorf("column %s of the %s has a NULL", id, op.Kind())
		}
	}
	return nil
}

// CheckEquivalent runs CheckRewrite on several sets of random tables, and counts those that it could compare. It also
// demands that the rewrite reads the very operations below the original whose results are arbitrary, as others may.
// Some of the tables break their keys; then it accepts other rows only if a run would find that out.
// Tables on which one of the neighbours fails are left out, since a rewrite may do their work too.
func CheckEquivalent(
	random *rand.Rand, original flow.Operation, rewrite flow.Rewrite, neighbours ...flow.Operation,
) (compared int, err error) {
	kept, checked := map[flow.ID]bool{}, map[string]bool{}
	for _, op := range flow.Operations(rewrite.Op) {
		kept[op.ID()] = true
		for _, source := range flow.TrustedSources(op) {
			checked[source] = true
		}
	}
	for _, op := range flow.Operations(original.Inputs()...) {
		if flow.Arbitrary(op) && !kept[op.ID()] {
			return 0, fmt.Errorf("the arbitrary %s below it is made anew", op.Kind())
		}
	}
	for range 6 {
		tables := RandomTables(random, append([]flow.Operation{original, rewrite.Op}, neighbours...)...)
		if tables.Fail(neighbours...) {
			continue
		}
		done, err := CheckRewrite(tables, original, rewrite)
		if done {
			compared++
		}
		if err == nil && done && !reliesOnKeys(original) {
			err = compareRows(tables.withRepeats(checked), original, rewrite)
		}
		if err != nil {
			return compared, err
		}
	}
	return compared, nil
}

// Fail reports whether one of some operations fails on the tables.
func (t Tables) Fail(ops ...flow.Operation) bool {
	return slices.ContainsFunc(ops, func(op flow.Operation) bool {
		_, err := NewInterpreter(t).Run(op)
		return err != nil
	})
}

func reliesOnKeys(op flow.Operation) bool {
	return slices.ContainsFunc(flow.Operations(op), func(op flow.Operation) bool {
		return len(flow.TrustedSources(op)) > 0
	})
}

// withRepeats returns the tables with each row twice, but for some.
func (t Tables) withRepeats(except map[string]bool) Tables {
	repeated := maps.Clone(t)
	for name, rows := range t {
		if !except[name] {
			repeated[name] = slices.Concat(rows, rows)
		}
	}
	return repeated
}

func compareRows(tables Tables, original flow.Operation, rewrite flow.Rewrite) error {
	before := NewInterpreter(tables)
	want, err := before.Run(original)
	if err != nil || before.Tied || before.Draws > 0 {
		return nil
	}
	got, err := NewInterpreter(tables).Run(rewrite.Op)
	if err == nil {
		err = Compare(want, got, rewrite.Column)
	}
	if err != nil {
		return fmt.Errorf("with keys broken that no run would check: %w", err)
	}
	return nil
}

// CheckTarget is CheckTargets for a requirement with one.
func CheckTarget(tables Tables, original, other *flow.Target) (compared bool, err error) {
	return CheckTargets(tables, []*flow.Target{original}, []*flow.Target{other})
}

// CheckTargets returns an error unless the targets of one requirement load the rows that the originals do, and mint no
// other keys. It reports whether there was anything to compare: not if an original fails, has broken a tie or has
// called random().
func CheckTargets(tables Tables, originals, others []*flow.Target) (compared bool, err error) {
	before, after := NewInterpreter(tables), NewInterpreter(tables)
	for _, original := range originals {
		if _, failed := before.Run(original); failed != nil || before.Tied || before.Draws > 0 {
			return false, nil
		}
	}
	for i, original := range originals {
		got, err := after.Run(others[i])
		if err == nil {
			err = Compare(before.rows(original), got, func(id expr.ColumnID) expr.ColumnID { return id })
		}
		if err = errors.Join(err, after.checkKeyed(before)); err != nil {
			return true, fmt.Errorf("table %s: %w\nof\n%s\nas\n%s", original.Table, err, Print(original), Print(others[i]))
		}
	}
	return true, nil
}

// Print writes a flow out, each input below its reader.
func Print(op flow.Operation) string {
	text := fmt.Sprintf("%s %.4s: %s", op.Kind(), op.ID(), flow.Describe(op))
	for _, input := range op.Inputs() {
		text += "\n  " + strings.ReplaceAll(Print(input), "\n", "\n  ")
	}
	return text
}
