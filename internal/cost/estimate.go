package cost

import (
	"maps"
	"math"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Guesses for what a design does not declare.
const (
	defaultRows      = 10_000
	defaultDistinct  = 25
	distinctDates    = 2500
	distinctMeasures = 10_000
	// maxRows keeps a long cross join from reaching infinity, which JSON cannot hold.
	maxRows = 1e30
)

// Estimator estimates sizes from the sources' declared rows and keys. Equivalent flows get like estimates,
// so that a reordering cannot look cheaper merely by being misjudged.
type Estimator struct {
	known map[flow.ID]*statistics
}

// NewEstimator returns an Estimator for designs over one set of sources.
func NewEstimator() *Estimator { return &Estimator{known: map[flow.ID]*statistics{}} }

type statistics struct {
	rows    float64
	columns map[expr.ColumnID]domain
	// equal has the columns that joins have equated, and facts the predicates that hold on every row.
	equal flow.Equalities
	facts []*expr.Expr
	order *JoinTree
}

// domain describes the values of a column before any filter, which is why a join's selectivity does not
// depend on where the filters stand.
type domain struct {
	values float64
	// origin names the source or aggregate that the column comes from, with the joins that it came through.
	// Columns of one origin have at most originRows combinations.
	origin     string
	originRows float64
}

// Rows estimates the size of an operation's result.
func (e *Estimator) Rows(op flow.Operation) float64 { return e.of(op).rows }

// JoinOrder returns the order in which a join's sides are best joined.
func (e *Estimator) JoinOrder(join *flow.Join) *JoinTree { return e.of(join).order }

func (e *Estimator) of(op flow.Operation) *statistics {
	stats, found := e.known[op.ID()]
	if !found {
		stats = e.derive(op)
		stats.rows = min(stats.rows, maxRows)
		e.known[op.ID()] = stats
	}
	return stats
}

func (e *Estimator) derive(op flow.Operation) *statistics {
	switch op := op.(type) {
	case *flow.Source:
		return sourceStatistics(op.Table)
	case *flow.Result: // As its table would be judged, so that a reader costs the same merged as apart.
		table := op.AsTable()
		table.Rows = int64(min(max(math.Ceil(e.Rows(op.Input)), 1), math.MaxInt64/2))
		return sourceStatistics(table)
	case *flow.Values:
		return &statistics{rows: float64(len(op.Rows)), columns: map[expr.ColumnID]domain{}}
	case *flow.Join:
		return e.join(op)
	case *flow.Union:
		return e.union(op)
	case *flow.Aggregate:
		return aggregateStatistics(op, e.of(op.Input))
	}
	stats := *e.of(op.Inputs()[0])
	switch op := op.(type) {
	case *flow.Filter:
		stats.apply(op.Predicates)
	case *flow.Limit:
		stats.rows = min(stats.rows, float64(op.Count))
	case *flow.Function:
		stats.columns = maps.Clone(stats.columns)
		for _, computed := range op.Exprs {
			stats.columns[flow.ColumnOf(computed)] = stats.domainOf(computed)
		}
	}
	return &stats
}

func tableRows(table *flow.Table) float64 {
	if table.Rows == 0 {
		return defaultRows
	}
	return float64(table.Rows)
}

func sourceStatistics(table *flow.Table) *statistics {
	stats := &statistics{rows: tableRows(table), columns: map[expr.ColumnID]domain{}}
	for _, column := range table.Columns {
		values := min(distinctValues(table, column), stats.rows)
		stats.columns[table.ColumnID(column.Name)] = domain{values: values, origin: table.Name, originRows: stats.rows}
	}
	return stats
}

func distinctValues(table *flow.Table, column flow.TableColumn) float64 {
	if slices.Equal(table.PrimaryKey, []string{column.Name}) {
		return tableRows(table)
	}
	values := math.Inf(1)
	for _, key := range table.ForeignKeys {
		if slices.Contains(key.Columns, column.Name) {
			values = min(values, tableRows(key.References))
		}
	}
	switch {
	case !math.IsInf(values, 1):
		return values
	case column.Type.Kind == expr.Boolean:
		return 2
	case column.Type.Kind == expr.Date:
		return distinctDates
	case column.Type.IsText():
		return defaultDistinct
	default:
		return distinctMeasures
	}
}

func (e *Estimator) union(union *flow.Union) *statistics {
	stats := &statistics{columns: map[expr.ColumnID]domain{}}
	for _, branch := range union.Branches {
		stats.rows += e.Rows(branch.Input)
	}
	for i, id := range union.Columns {
		values := 0.0
		for _, branch := range union.Branches {
			values += e.of(branch.Input).columns[branch.Columns[i]].values
		}
		stats.columns[id] = domain{values: values, origin: "union", originRows: stats.rows}
	}
	return stats
}

func aggregateStatistics(aggregate *flow.Aggregate, input *statistics) *statistics {
	stats := &statistics{rows: 1, columns: map[expr.ColumnID]domain{}}
	var groups []domain
	for _, group := range aggregate.Groups {
		stats.columns[flow.ColumnOf(group)] = input.domainOf(group)
		groups = append(groups, input.domainOf(group))
	}
	if len(groups) > 0 {
		// A filter on the groups removes whole groups, whether it stands before the aggregate or after it.
		stats.facts = slices.DeleteFunc(slices.Clone(input.facts), func(fact *expr.Expr) bool {
			return !fact.ReadsOnly(aggregate.Schema().Has)
		})
		possible := max(combinations(groups)*input.selectivity(stats.facts), 1)
		stats.rows = -possible * math.Expm1(-input.rows/possible) // The expected number of cells that are hit.
	}
	for _, measure := range aggregate.Measures {
		rows := max(stats.rows, 1)
		stats.columns[aggregate.ColumnOf(measure)] = domain{values: rows, origin: "measures", originRows: rows}
	}
	return stats
}

// combinations estimates the distinct values of several columns together.
func combinations(domains []domain) float64 {
	byOrigin := map[string]float64{}
	for _, d := range domains {
		byOrigin[d.origin] = min(max(byOrigin[d.origin], 1)*d.values, max(d.originRows, 1))
	}
	product := 1.0
	for _, origin := range slices.Sorted(maps.Keys(byOrigin)) {
		product = min(product*byOrigin[origin], maxRows)
	}
	return product
}

var distinctParts = map[string]float64{"year": 7, "isoyear": 7, "quarter": 4, "month": 12, "dow": 7, "isodow": 7}

func (s *statistics) domainOf(e *expr.Expr) domain {
	if e.Op() == expr.Column {
		return s.columns[e.Column()]
	}
	result, domains := domain{origin: e.Key(), originRows: maxRows}, []domain{}
	for _, arg := range e.Args() {
		if arg.Op() != expr.Constant {
			domains = append(domains, s.domainOf(arg))
		}
	}
	if len(domains) == 1 {
		result = domains[0]
	}
	result.values = combinations(domains)
	switch {
	case e.Type().Kind == expr.Boolean:
		result.values = min(result.values, 2)
	case e.Op() == expr.Extract && distinctParts[e.Args()[0].Value()] > 0:
		result.values = min(result.values, distinctParts[e.Args()[0].Value()])
	}
	return result
}
