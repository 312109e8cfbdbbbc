package kettle

import (
	"fmt"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
)

// commitRows is the size of a batch of inserts.
const commitRows = 5000

func loadRole(action *physical.Load) string { return "load " + label(action.Table) }

// LoadStepName returns the name of the Kettle step that writes a Load's rows.
func LoadStepName(load *physical.Step) string { return load.Name + " " + loadRole(loadOf(load)) }

func (b *builder) load(action *physical.Load) (stream, error) {
	rows := b.output(b.step.Inputs[0])
	if b.work.Warehouse.Files != nil {
		return b.writeCSV(action, rows)
	}
	texts := derived{builder: b}
	var fields []element
	for i, c := range action.Columns {
		from := rows.field(c.Field)
		if c.Type.IsTemporal() {
			from = texts.column("text", expr.Of(expr.Text), printed(from.name, c.Type))
		}
		fields = append(fields, tag("field", text("column_name", stagingColumn(i)), text("stream_name", from.name)))
	}
	b.transformation.connect(writeConnection(b.work.Warehouse))
	does := behaviour{kind: "TableOutput", settings: []element{
		text("connection", writeConnectionName(b.work.Warehouse)),
		text("schema", Identifier(b.work.Warehouse.Postgres.Schema)),
		text("table", reference(StagingVariable(b.step))), number("commit", commitRows), flag("truncate", false),
		flag("ignore_errors", false), flag("use_batch", true), flag("specify_fields", true), tag("fields", fields...),
	}}
	return b.add(loadRole(action), does, nil, b.formulas("dates", rows, texts.list...)), nil
}

func stagingColumn(index int) string { return fmt.Sprintf("c%d", index+1) }
