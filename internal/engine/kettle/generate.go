package kettle

import (
	"slices"
	"strconv"
	"strings"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
)

// batchValues is how many constants get a class of their own: Java bounds a method's code and a class's constants.
const batchValues = 1500

// values does without Kettle's Data Grid, which would parse each value by the JVM's locale.
func (b *builder) values(action *physical.Values) (stream, error) {
	columns := orPlaceholder(columnsOf(b.step.Fields))
	rows := make([]string, len(action.Rows))
	for i, row := range action.Rows {
		if len(row) == 0 {
			row = []*expr.Expr{expr.Bool(true)}
		}
		cells, err := javaValues(row)
		if err != nil {
			return stream{}, err
		}
		rows[i] = "\n    {" + strings.Join(cells, ", ") + "}"
	}
	var batches []string
	for batch := range slices.Chunk(rows, max(batchValues/len(columns), 1)) {
		batches = append(batches, "new Object() { Object[][] batch() { return "+array("Object[]", batch)+"; } }.batch()")
	}
	class := newClass("values").method("Object[][][] constantRows()", "return "+array("Object[][]", batches)+";")
	return b.add("values", class.step(columns), columns), nil
}

func (b *builder) series(action *physical.Series) stream {
	in := b.exact(b.step.Inputs[0])
	class := newClass("series").
		constant("int SIZE", strconv.Itoa(len(in.columns))).
		constant("int LENGTH", in.position(in.field(action.Length)))
	columns := in.plus(columnOf(action.Position))
	return b.add("series", class.step(columns), columns, in)
}
