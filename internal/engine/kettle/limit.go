package kettle

import (
	"fmt"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
)

func (b *builder) limit(action *physical.Limit) stream {
	rows := b.exact(b.step.Inputs[0])
	made := derived{builder: b}
	var order []sortKey
	for _, key := range action.Order {
		c := rows.field(string(key.Column))
		if field, _ := b.step.Inputs[0].Field(string(key.Column)); field.Nullable {
			isNull := made.column("null", expr.Of(expr.Boolean), "Boolean.valueOf("+c.name+" == null)")
			order = append(order, sortKey{isNull, key.NullsFirst})
		}
		by := made.orderKey(c)
		if key.Descending && by == c {
			// A field remembers that it was sorted downwards, and later steps would compare it so.
			by = made.column("key", c.typ, c.name)
		}
		order = append(order, sortKey{by, key.Descending})
	}
	constant := made.column("all", expr.Of(expr.Boolean), "Boolean.TRUE")
	rows = b.formulas("keys", rows, made.list...)
	if len(order) > 0 {
		rows = b.sort("sort", rows, order)
	}
	rows, position := b.count("number", rows, []column{constant})
	return b.filter("limit", rows, fmt.Sprintf("%s.longValue() > %dL && %[1]s.longValue() - %[2]dL <= %dL",
		position.name, action.Offset, action.Count))
}
