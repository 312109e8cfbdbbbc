package translate

import (
	"fmt"
	"strings"

	"coal.dev/coal/internal/flow"
)

// NoSuchTable is the error of Catalog.Warehouse for a table that is not among those known.
func NoSuchTable(table string, known []string) error {
	return fmt.Errorf("warehouse.%s does not exist: no requirement of the design has the table %q%s",
		table, table, suggest(table, known))
}

// warehouseTable reads a name as warehouse.TABLE, unless it is a source's.
func (t *translation) warehouseTable(name string) (table string, found bool) {
	return strings.TrimPrefix(name, warehousePrefix), t.catalog.IsWarehouseTable(name)
}

const warehousePrefix = "warehouse."

// IsWarehouseTable reports whether the name of a fact or of a flow's source stands for another requirement's table.
func (c Catalog) IsWarehouseTable(name string) bool {
	_, declared := c.Sources[name]
	return strings.HasPrefix(name, warehousePrefix) && !declared
}

// CheckTableName returns an error for a name that no table of the warehouse may have.
func CheckTableName(table string) error {
	if table == "" || len(table) > maxNameBytes || strings.ContainsAny(table, ".\x00") {
		return fmt.Errorf("table name %q must have from 1 to %d bytes, and no dot", table, maxNameBytes)
	}
	return nil
}

// published reads another requirement's table.
func (t *translation) published(table string) relation {
	result := t.result(table)
	read := relation{op: result, reads: 1}
	for _, output := range result.Outputs {
		value := result.Schema().Ref(result.ColumnID(output.Name))
		read.columns = append(read.columns, column{name: output.Name, value: value})
	}
	return read
}

func (t *translation) result(table string) *flow.Result {
	if t.catalog.Warehouse == nil {
		panic(refusef("%v", NoSuchTable(table, nil)))
	}
	target, err := t.catalog.Warehouse(table)
	if err != nil {
		panic(refusef("%v", err))
	}
	for _, source := range target.TrustedKeys {
		t.trustedKeys[source] = true
	}
	return flow.ResultOf(target)
}
