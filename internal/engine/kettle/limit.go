package kettle

import (
	"fmt"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
)

func (b *builder) limit(action *physical.Limit) stream {
	made := derived{builder: b}
	constant := made.column("all", expr.Of(expr.Boolean), "Boolean.TRUE")
	rows := made.sortInOrder(b.exact(b.step.Inputs[0]), nil, action.Order)
	rows, position := b.count("number", rows, []column{constant})
	return b.filter("limit", rows, fmt.Sprintf("%s.longValue() > %dL && %[1]s.longValue() - %[2]dL <= %dL",
		position.name, action.Offset, action.Count))
}
