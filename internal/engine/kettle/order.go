package kettle

import (
	"slices"
	"strconv"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// sortInOrder brings together the rows that agree on some columns, each partition in PostgreSQL's order. The order
// is of fields of the step's input. The formulas made so far are added with the sort's own.
func (d *derived) sortInOrder(rows stream, partition []column, order []flow.SortKey) stream {
	keys, sorted := ascending(partition...), slices.Clone(partition)
	for _, key := range order {
		c := rows.field(string(key.Column))
		if slices.Contains(sorted, d.equalityKey(c)) {
			continue // Kettle would take the last direction of a repeated field.
		}
		sorted = append(sorted, d.equalityKey(c))
		if field, _ := d.step.Inputs[0].Field(string(key.Column)); field.Nullable && key.NullsFirst == key.Descending {
			isNull := d.column("null", expr.Of(expr.Boolean), "Boolean.valueOf("+c.name+" == null)")
			keys = append(keys, sortKey{isNull, key.NullsFirst})
		}
		by := d.orderKey(c)
		if key.Descending && by == c {
			// A field remembers that it was sorted downwards, and later steps would compare it so.
			by = d.column("key", c.typ, c.name)
		}
		keys = append(keys, sortKey{by, key.Descending})
	}
	rows = d.formulas("keys", rows, d.list...)
	if len(keys) == 0 || d.presorted(port{d.step, 0}) {
		return rows
	}
	return d.sort("sort", rows, keys)
}

// heldPages is how many pages of a partition stay in the heap, besides those that its readers are on.
const heldPages = 32

// partitionClass starts a class that is handed the partitions of sorted rows, and reads each at several places.
func partitionClass(name string, rows stream, partition []column, order []flow.SortKey, places int) *class {
	ordered := mapped(order, func(key flow.SortKey) column { return rows.field(string(key.Column)) })
	return newClass(name, "partition").
		constant("String WORK", javaString(workVariable)).
		constant("int SIZE", strconv.Itoa(len(rows.columns))).
		constant("int[] PARTITION", array("int", mapped(partition, rows.position))).
		constant("int[] ORDER", array("int", mapped(ordered, rows.position))).
		constant("int HELD_PAGES", strconv.Itoa(heldPages+places))
}
