package flowtest

import (
	"maps"
	"slices"
	"time"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Row has a value for each column of an operation. The columns of a Target are its outputs' names.
type Row map[expr.ColumnID]Value

func (r Row) get(id expr.ColumnID) Value {
	value, found := r[id]
	if !found {
		panic(flow.MissingColumn(id))
	}
	return value
}

// Tables has the rows of each source, by its name.
type Tables map[string][]Row

// Interpreter is one run over some tables. An operation is computed once, with all its columns, whoever reads it.
type Interpreter struct {
	Now time.Time
	// Draws counts the evaluations of random(), each of which gives a new value.
	Draws int
	// Tied is set once a result may have depended on the order among rows that tie.
	Tied bool
	// Keyed has each lookup, origin and natural key that a surrogate key has seen.
	Keyed map[string]bool

	tables  Tables
	results map[flow.ID][]Row
}

// NewInterpreter starts a run.
func NewInterpreter(tables Tables) *Interpreter {
	return &Interpreter{
		Now: firstDay.Add(60 * time.Hour), Keyed: map[string]bool{}, tables: tables, results: map[flow.ID][]Row{},
	}
}

// Run returns an operation's rows, or the error that they raise.
func (in *Interpreter) Run(op flow.Operation) (rows []Row, err error) {
	defer catch(&err)
	return in.rows(op), nil
}

func (in *Interpreter) rows(op flow.Operation) []Row {
	rows, done := in.results[op.ID()]
	if !done {
		rows = in.compute(op)
		in.results[op.ID()] = rows
	}
	return rows
}

func (in *Interpreter) compute(op flow.Operation) []Row {
	switch op := op.(type) {
	case *flow.Source:
		return in.tables[op.Table.Name]
	case *flow.Values:
		return mapRows(op.Rows, func(constants []*expr.Expr) Row { return rowOf(op.Columns, in.evalAll(constants, nil)) })
	case *flow.Filter:
		return slices.DeleteFunc(slices.Clone(in.rows(op.Input)), func(row Row) bool { return !in.holds(op.Predicates, row) })
	case *flow.Function:
		return mapRows(in.rows(op.Input), func(row Row) Row { return merge(row, in.computed(op.Exprs, row)) })
	case *flow.Projection:
		return project(in.rows(op.Input), op.Kept, op.Kept)
	case *flow.Join:
		return in.join(op)
	case *flow.Aggregate:
		return in.aggregate(op)
	case *flow.Union:
		var rows []Row
		for _, branch := range op.Branches {
			rows = append(rows, project(in.rows(branch.Input), branch.Columns, op.Columns)...)
		}
		return rows
	case *flow.Limit:
		return in.limit(op)
	case *flow.Window:
		return in.window(op)
	case *flow.Series:
		return in.series(op)
	case *flow.SurrogateKey:
		return in.surrogateKey(op)
	case *flow.Splitter:
		return in.rows(op.Input)
	case *flow.Voter:
		return in.vote(op)
	case *flow.Result:
		return output(in.rows(op.Input), op.Outputs, op.ColumnID)
	case *flow.Target:
		return output(in.rows(op.Input), op.Outputs, func(name string) expr.ColumnID { return expr.ColumnID(name) })
	default:
		panic(unsupported(string(op.Kind())))
	}
}

// holds evaluates every predicate: they have no order, so none may count on another to guard it.
func (in *Interpreter) holds(predicates []*expr.Expr, row Row) bool {
	return !slices.ContainsFunc(in.evalAll(predicates, row), func(value Value) bool { return !isTrue(value) })
}

func (in *Interpreter) computed(exprs []*expr.Expr, from Row) Row {
	row := Row{}
	for _, e := range exprs {
		row[flow.ColumnOf(e)] = in.eval(e, from)
	}
	return row
}

func (in *Interpreter) series(series *flow.Series) []Row {
	var rows []Row
	for _, row := range in.rows(series.Input) {
		if length := in.eval(series.Length, row); length != nil {
			for position := range integer(length) {
				rows = append(rows, merge(row, Row{series.Position: Int(position)}))
			}
		}
	}
	return rows
}

func mapRows[From any](from []From, change func(From) Row) []Row {
	rows := make([]Row, len(from))
	for i := range from {
		rows[i] = change(from[i])
	}
	return rows
}

func merge(a, b Row) Row {
	row := make(Row, len(a)+len(b))
	maps.Copy(row, a)
	maps.Copy(row, b)
	return row
}

func rowOf(columns []expr.ColumnID, values []Value) Row {
	row := Row{}
	for i, id := range columns {
		row[id] = values[i]
	}
	return row
}

func (r Row) values(columns []expr.ColumnID) []Value {
	values := make([]Value, len(columns))
	for i, id := range columns {
		values[i] = r.get(id)
	}
	return values
}

func project(rows []Row, from, to []expr.ColumnID) []Row {
	return mapRows(rows, func(row Row) Row { return rowOf(to, row.values(from)) })
}

func output(rows []Row, outputs []flow.Output, column func(name string) expr.ColumnID) []Row {
	var from, to []expr.ColumnID
	for _, output := range outputs {
		from, to = append(from, output.Column), append(to, column(output.Name))
	}
	return project(rows, from, to)
}
