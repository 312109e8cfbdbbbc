package translate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// writer makes random queries. Every table and query has the integer columns x and y, so any fits anywhere. A scope
// is the columns that may be named, and room is how much deeper a query may nest.
type writer struct {
	*rand.Rand
	aliases int
	tables  []string
}

func randomQuery(random *rand.Rand, room int) string {
	const longest = 1500
	for {
		if sql := (&writer{Rand: random, tables: []string{"a", "b", "c"}}).query(nil, room); len(sql) <= longest {
			return sql
		}
	}
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

// column prefers the end of a scope, which has the nearest columns.
func (w *writer) column(scope []string) string {
	if len(scope) == 0 {
		return w.pick("0", "1", "2", "null::int")
	}
	return scope[max(w.IntN(len(scope)), w.IntN(len(scope)))]
}

func (w *writer) value(scope []string, room int) string {
	switch choice := w.IntN(14); {
	case choice == 0:
		return w.column(nil)
	case choice == 1:
		return fmt.Sprintf("(%s + %s)", w.column(scope), w.column(scope))
	case choice == 2:
		return fmt.Sprintf("coalesce(%s, %s)", w.column(scope), w.value(scope, room-1))
	case choice == 3:
		return fmt.Sprintf("case when %s then %s else 3 end", w.condition(scope, room), w.value(scope, room-1))
	case choice == 4 && room > 0:
		return fmt.Sprintf("(select y from (%s) s order by x, y limit 1)", w.query(scope, room-1))
	case choice == 5 && room > 0:
		from, own := w.rows(scope, room-1)
		return fmt.Sprintf("(select %s %s%s)", w.measure(own, scope, room-1), from, w.pick("", "", " having count(*) < 2"))
	case choice == 6 && room > 0:
		return fmt.Sprintf("(%s)::int", w.condition(scope, room))
	default:
		return w.column(scope)
	}
}

func (w *writer) measure(own, outer []string, room int) string {
	arg := w.column(own)
	if w.IntN(4) == 0 {
		arg += " + " + w.value(slices.Concat(outer, own), room)
	}
	return fmt.Sprintf(w.pick("count(%s)", "count(*%.0s)", "sum(%s)", "max(%s)", "count(distinct %s)"), arg) + "::int"
}

func (w *writer) condition(scope []string, room int) string {
	op := w.pick("=", "=", "=", "<", ">=", "<>")
	switch choice := w.IntN(13); {
	case choice == 0:
		return fmt.Sprintf("(%s or %s)", w.condition(scope, room), w.condition(scope, room-1))
	case choice == 1, choice == 2:
		return fmt.Sprintf("(%s and %s)", w.condition(scope, room), w.condition(scope, room-1))
	case choice == 3:
		return fmt.Sprintf("%s is %s distinct from %s", w.column(scope), w.pick("", "not"), w.column(scope))
	case choice == 4 && room > 0, choice == 5 && room > 0:
		return fmt.Sprintf("%s exists (%s)", w.pick("", "not"), w.query(scope, room-1))
	case choice == 6 && room > 0, choice == 7 && room > 0:
		return fmt.Sprintf("%s %s %s (select y from (%s) s)",
			w.value(scope, room-1), op, w.pick("any", "all"), w.query(scope, room-1))
	case choice == 8 && room > 0:
		return fmt.Sprintf("(%s, %s) %s in (%s)", w.column(scope), w.column(scope), w.pick("", "not"), w.query(scope, room-1))
	default:
		return fmt.Sprintf("%s %s %s", w.value(scope, room), op, w.value(scope, room-1))
	}
}

// item returns an item of FROM and its columns. A LATERAL one may also read what is beside it.
func (w *writer) item(scope, beside []string, room int) (string, []string) {
	w.aliases++
	alias, lateral := fmt.Sprint("t", w.aliases), slices.Concat(scope, beside)
	own := []string{alias + ".x", alias + ".y"}
	switch choice := w.IntN(12); {
	case choice < 2 && room > 0:
		return fmt.Sprintf("(%s) %s", w.query(scope, room-1), alias), own
	case choice < 4 && room > 0:
		return fmt.Sprintf("lateral (%s) %s", w.query(lateral, room-1), alias), own
	case choice == 4:
		return fmt.Sprintf("generate_series(%s, %s) %s (x)", w.column(lateral), w.column(lateral), alias), own[:1]
	default:
		return w.pick(w.tables...) + " " + alias, own
	}
}

func (w *writer) from(scope, beside []string, room int) (string, []string) {
	left, own := w.item(scope, beside, room)
	switch kind := w.pick("", "", "", "", "", ",", "inner", "left", "left", "right", "full"); kind {
	case "":
		return left, own
	case ",":
		right, more := w.from(scope, slices.Concat(beside, own), room)
		return left + ", " + right, append(own, more...)
	default:
		if kind != "right" && kind != "full" {
			beside = slices.Concat(beside, own)
		}
		right, more := w.item(scope, beside, room)
		on := w.condition(slices.Concat(scope, own, more), room)
		if kind == "full" || w.IntN(2) == 0 {
			on = fmt.Sprintf("%s = %s and %s", w.column(own), w.column(more), w.pick(on, "true"))
		}
		return fmt.Sprintf("%s %s join %s on %s", left, kind, right, on), append(own, more...)
	}
}

func (w *writer) rows(scope []string, room int) (string, []string) {
	from, own := w.from(scope, nil, room)
	conditions := []string{"true"}
	if len(scope) > 0 && w.IntN(3) > 0 {
		conditions = append(conditions, w.column(own)+w.pick(" = ", " = ", " = ", " <= ", " <> ")+w.column(scope))
	}
	if w.IntN(2) == 0 {
		conditions = append(conditions, w.condition(slices.Concat(scope, own), room))
	}
	return "from " + from + " where " + strings.Join(conditions, " and "), own
}

func (w *writer) query(scope []string, room int) string {
	switch choice := w.IntN(12); {
	case choice == 0 && room > 0:
		operation := w.pick("union", "intersect", "except") + w.pick("", " all")
		return fmt.Sprintf("(%s) %s (%s)", w.query(scope, room-1), operation, w.query(scope, room-1))
	case choice == 1 && room > 0:
		w.aliases++
		name, common, outer := fmt.Sprint("w", w.aliases), w.query(scope, room-1), w.tables
		w.tables = append(slices.Clip(outer), name, name, name)
		defer func() { w.tables = outer }()
		return fmt.Sprintf("with %s as (%s) %s", name, common, w.block(scope, room))
	default:
		return w.block(scope, room) + w.pick("", "", "", "", "", "", " order by 1, 2 limit 2",
			" order by 2 desc, 1 offset 1", " order by 1 fetch first 1 row with ties")
	}
}

func (w *writer) block(scope []string, room int) string {
	from, own := w.rows(scope, room)
	all, group := slices.Concat(scope, own), w.column(own)
	above := append(slices.Clip(scope), group)
	switch w.IntN(9) {
	case 0:
		return fmt.Sprintf("select %s as x, %s as y %s", w.value(scope, room), w.measure(own, scope, room), from)
	case 1, 2:
		return fmt.Sprintf("select %s as x, %s as y %s group by %s(%s) having %s", w.value(above, room),
			w.measure(own, scope, room), from, w.pick("", "", "rollup "), group, w.pick("true", w.condition(above, room)))
	case 3:
		call := w.pick("rank()", "count(*)", "sum("+w.value(all, room)+")")
		return fmt.Sprintf("select %s as x, (%s over (partition by %s order by %s))::int as y %s",
			w.value(all, room), call, w.column(all), w.column(all), from)
	default:
		return fmt.Sprintf("select %s %s as x, %s as y %s",
			w.pick("", "", "", "distinct"), w.value(all, room), w.value(all, room), from)
	}
}
