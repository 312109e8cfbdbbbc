package kettle

import (
	_ "embed"
	"fmt"
	"strings"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
)

// When the job runs without coal, it makes its own staging tables and publishes them.
var (
	//go:embed sql/clear_staging.sql
	clearStagingSQL string
	//go:embed sql/publish.sql
	publishSQL string
)

// exportPrefix starts the names of a design's staging tables.
func exportPrefix(work engine.Work) string { return "coal_export_" + expr.Hash(work.Owner)[:12] + "_" }

func createStaging(work engine.Work) string {
	statements := []string{strings.NewReplacer(
		":schema", sqlString(work.Warehouse.Postgres.Schema),
		":prefix", sqlString(exportPrefix(work)),
	).Replace(strings.TrimSpace(clearStagingSQL))}
	for _, step := range LoadSteps(work.Plan.Steps) {
		var columns []string
		for i, c := range loadOf(step).Columns {
			columns = append(columns, stagingColumn(i)+" "+c.Type.String())
		}
		staging := qualified(work.Warehouse, reference(StagingVariable(step)))
		statements = append(statements, fmt.Sprintf("CREATE TABLE %s (%s)", staging, strings.Join(columns, ", ")))
	}
	return strings.Join(statements, ";\n")
}

// publish replaces the rows of all tables in one transaction. A table's comment says that the job made it.
func publish(work engine.Work) string {
	targets := mapped(LoadSteps(work.Plan.Steps), func(step *physical.Step) string {
		load := loadOf(step)
		columns := mapped(load.Columns, func(c physical.Column) string { return Identifier(c.Name) })
		definition := mapped(load.Columns, func(c physical.Column) string {
			return Identifier(c.Name) + " " + c.Type.String()
		})
		return fmt.Sprintf("(%s, %s, %s, %s || '%s')",
			sqlString(quoted(work.Warehouse.Postgres.Schema)+"."+quoted(load.Table)),
			sqlString(strings.Join(columns, ", ")), sqlString(strings.Join(definition, ", ")),
			sqlString(quoted(work.Warehouse.Postgres.Schema)+"."), reference(StagingVariable(step)))
	})
	return strings.NewReplacer(
		":targets", strings.Join(targets, ",\n      "),
		":owner", sqlString("Loaded by the Kettle export of the coal design "+work.Owner),
	).Replace(publishSQL)
}
