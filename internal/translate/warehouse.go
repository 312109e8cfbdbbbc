package translate

import "coal.dev/coal/internal/flow"

// published reads another requirement's table.
func (t *translation) published(table string) relation {
	if t.catalog.Warehouse == nil {
		panic(unsupported("reading another requirement's table (warehouse." + table + ")"))
	}
	target, err := t.catalog.Warehouse(table)
	if err != nil {
		panic(refusef("%v", err))
	}
	for _, source := range target.TrustedKeys {
		t.trustedKeys[source] = true
	}
	result := flow.ResultOf(target)
	read := relation{op: result, reads: 1}
	for _, output := range result.Outputs {
		value := result.Schema().Ref(result.ColumnID(output.Name))
		read.columns = append(read.columns, column{name: output.Name, value: value})
	}
	return read
}
