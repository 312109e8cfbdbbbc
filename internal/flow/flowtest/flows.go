package flowtest

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

var int4, bigint = expr.Of(expr.Integer), expr.Of(expr.BigInt)

// Sources returns tables of integers, of very different declared sizes. All but the last have the key id.
func Sources() []*flow.Source {
	var sources []*flow.Source
	for i, name := range []string{"r", "s", "u", "bag"} {
		table := &flow.Table{Name: name, Rows: []int64{1e6, 1e4, 1e2, 1e5}[i], Columns: []flow.TableColumn{
			{Name: "id", Type: int4, NotNull: true}, {Name: "a", Type: int4}, {Name: "b", Type: int4},
		}}
		if name != "bag" {
			table.PrimaryKey = []string{"id"}
		}
		sources = append(sources, flow.NewSource(table))
	}
	return sources
}

// Maker makes random flows over Sources, from so few parts that two flows often have some in common. Its
// expressions may fail or vary.
type Maker struct {
	*rand.Rand
	sources []*flow.Source
	calls   int
}

// NewMaker returns a seeded Maker.
func NewMaker(seed uint64) *Maker {
	return &Maker{Rand: rand.New(rand.NewPCG(seed, 0)), sources: Sources()}
}

// OneIn is true once in so many times.
func (m *Maker) OneIn(times int) bool { return m.IntN(times) == 0 }

// Source returns one of the Sources.
func (m *Maker) Source() flow.Operation { return m.sources[m.IntN(len(m.sources))] }

// Column returns a reference to one of an operation's columns of integers, or a constant if it has none.
func (m *Maker) Column(op flow.Operation) *expr.Expr {
	ids := slices.DeleteFunc(op.Schema().IDs(), func(id expr.ColumnID) bool { return !op.Schema()[id].Type.IsInteger() })
	if len(ids) == 0 {
		return expr.Int(1)
	}
	return op.Schema().Ref(ids[m.IntN(len(ids))])
}

func (m *Maker) coin() *expr.Expr {
	m.calls++
	owner := strconv.Itoa(m.calls)
	return expr.Test(expr.Less, expr.NewRandom(owner), expr.NewRandom(owner+"'"))
}

// Value returns an integer that is computed from a row.
func (m *Maker) Value(op flow.Operation) *expr.Expr {
	column := expr.Call(expr.Cast, bigint, m.Column(op))
	constant := func(value int64) *expr.Expr { return expr.Call(expr.Cast, bigint, expr.Int(value)) }
	switch m.IntN(12) {
	case 0:
		return expr.Call(expr.Case, bigint, m.coin(), column, constant(0))
	case 1, 2:
		return expr.Call(expr.Divide, bigint, constant(6), column)
	case 3, 4, 5:
		return expr.Call(expr.Coalesce, bigint, column, constant(0))
	case 6:
		return expr.Call(expr.Greatest, bigint, column, expr.Call(expr.Cast, bigint, m.Column(op)))
	case 7:
		return constant(1)
	default:
		return expr.Call(expr.Modulo, bigint, column, constant(2))
	}
}

// Operand returns a Column, or now and then a Value.
func (m *Maker) Operand(op flow.Operation) *expr.Expr {
	if m.OneIn(4) {
		return m.Value(op)
	}
	return m.Column(op)
}

// Predicate returns a condition on a row.
func (m *Maker) Predicate(op flow.Operation) *expr.Expr {
	switch m.IntN(13) {
	case 12:
		return Newer(m.Column(op), []string{"t", "other"}[m.IntN(2)])
	case 0:
		return expr.Test(expr.IsNull, m.Column(op))
	case 1:
		return expr.AnyOf(m.Predicate(op), m.Predicate(op))
	case 2:
		return expr.Test(expr.Equal, m.Column(op), m.Column(op))
	case 3:
		return expr.Test(expr.In, m.Column(op), expr.Int(1), expr.Int(2))
	default:
		comparisons := []expr.Op{expr.Greater, expr.Greater, expr.Less, expr.Equal, expr.NotEqual}
		return expr.Test(comparisons[m.IntN(len(comparisons))], m.Operand(op), expr.Int(m.Int64N(3)))
	}
}

func several[Item *expr.Expr | flow.Measure](count int, op flow.Operation, one func(flow.Operation) Item) []Item {
	items := make([]Item, count)
	for i := range items {
		items[i] = one(op)
	}
	return items
}

// Filter returns a filter of an input. One that can fail or vary has one predicate.
func (m *Maker) Filter(input flow.Operation) *flow.Filter {
	predicates := several(1+m.IntN(2), input, m.Predicate)
	if !expr.AllMovable(predicates) {
		predicates = predicates[:1]
	}
	return flow.NewFilter(input, predicates...).(*flow.Filter)
}

// Filtered returns an input, or a filter of it.
func (m *Maker) Filtered(input flow.Operation) flow.Operation {
	if m.OneIn(2) {
		return m.Filter(input)
	}
	return input
}

// Function returns a function of an input.
func (m *Maker) Function(input flow.Operation) *flow.Function {
	for {
		if function, isNew := flow.NewFunction(input, several(1+m.IntN(2), input, m.Value)...).(*flow.Function); isNew &&
			function.ID() != input.ID() {
			return function
		}
	}
}

// SurrogateKey returns a key of an input, from one of two lookups.
func (m *Maker) SurrogateKey(input flow.Operation) *flow.SurrogateKey {
	lookup, origin := []string{"keys", "more"}[m.IntN(3)/2], []string{"", "b"}[m.IntN(4)/3]
	return flow.NewSurrogateKey(input, lookup, origin, m.Operand(input))
}

// Measure returns a call of an aggregate function.
func (m *Maker) Measure(input flow.Operation) flow.Measure {
	measure := flow.Measure{Summary: []flow.Summary{flow.Count, flow.Sum, flow.Sum, flow.Max}[m.IntN(4)], Type: bigint}
	if measure.Summary != flow.Count || m.OneIn(2) {
		measure.Arg, measure.Distinct = m.Operand(input), m.OneIn(6)
	}
	if measure.Summary == flow.Max {
		measure.Type = measure.Arg.Type()
	}
	return measure
}

// Groups returns up to two expressions to group by.
func (m *Maker) Groups(input flow.Operation) []*expr.Expr {
	return several([]int{0, 1, 1, 2, 2}[m.IntN(5)], input, m.Operand)
}

// Aggregate returns an aggregate of an input.
func (m *Maker) Aggregate(input flow.Operation) *flow.Aggregate {
	return flow.NewAggregate(input, m.Groups(input), several(1+m.IntN(2), input, m.Measure))
}

// Window returns a window over an input.
func (m *Maker) Window(input flow.Operation) *flow.Window {
	call := []flow.Call{
		{Summary: flow.Rank}, {Summary: flow.RowNumber},
		{Summary: flow.Sum, Arg: m.Column(input), Frame: flow.WholePartition},
	}[m.IntN(3)]
	call.Type = bigint
	return flow.NewWindow(input, m.Groups(input), []flow.Ordering{{Value: m.Column(input)}}, []flow.Call{call})
}

// Limit returns a few rows of an input, by its last column.
func (m *Maker) Limit(input flow.Operation) *flow.Limit {
	ids := input.Schema().IDs()
	order := []flow.SortKey{{Column: ids[len(ids)-1], Descending: m.OneIn(4)}}
	return flow.NewLimit(input, order, m.Int64N(2), m.Int64N(4))
}

// Projection returns an operation with one column less, if it has several.
func (m *Maker) Projection(input flow.Operation) flow.Operation {
	ids := input.Schema().IDs()
	if i := m.IntN(len(ids)); len(ids) > 1 {
		ids = slices.Delete(ids, i, i+1)
	}
	return flow.NewProjection(input, ids...)
}

// Union unites two columns of each input.
func (m *Maker) Union(inputs ...flow.Operation) *flow.Union {
	branches := make([]flow.Branch, len(inputs))
	for i, input := range inputs {
		for _, value := range several(2, input, m.Column) {
			value = expr.Call(expr.Cast, int4, value)
			input, branches[i].Columns = flow.NewFunction(input, value), append(branches[i].Columns, flow.ColumnOf(value))
		}
		branches[i].Input = input
	}
	union, _ := flow.NewUnion(branches)
	return union
}

// Join joins each input to one before it, mostly by its key.
func (m *Maker) Join(inputs ...flow.Operation) *flow.Join {
	var sides []flow.Side
	var conditions []*expr.Expr
	for i, input := range inputs {
		side := flow.Side{Role: flow.Role(strconv.Itoa(i)), Input: input}
		if i > 0 {
			other := sides[m.IntN(i)]
			if side.Optional = other.Optional || m.OneIn(3); side.Optional {
				side.On = m.link(other, side)
			} else {
				conditions = append(conditions, m.link(other, side)...)
			}
		}
		sides = append(sides, side)
	}
	return flow.AsJoin(flow.NewJoin(sides, conditions))
}

func (m *Maker) link(other, side flow.Side) []*expr.Expr {
	own := m.Operand(side.Input)
	if keys := side.Input.Keys(); len(keys) > 0 && len(keys[0]) > 0 && !m.OneIn(4) {
		own = side.Input.Schema().Ref(keys[0][0])
	}
	theirs := m.Column(other.Input).Rename(other.Role.Column)
	if own = own.Rename(side.Role.Column); !own.Type().IsInteger() || m.OneIn(16) {
		own = expr.Int(1)
	} else if side.Optional && m.OneIn(16) {
		theirs = expr.Int(1)
	}
	if m.OneIn(8) {
		own = expr.Call(expr.Coalesce, own.Type(), own, expr.Call(expr.Cast, own.Type(), expr.Int(0)))
	}
	predicates := []*expr.Expr{expr.Test(expr.Equal, theirs, own)}
	if filtered := []flow.Side{other, side}[m.IntN(2)]; side.Optional && m.OneIn(4) {
		predicates = append(predicates, m.Predicate(filtered.Input).Rename(filtered.Role.Column))
	}
	movable, ordered := expr.InOrder(predicates)
	return append(movable, ordered...)
}

// Flow returns a flow of at most some depth, filters aside.
func (m *Maker) Flow(depth int) flow.Operation {
	if depth == 0 {
		return m.Filtered(m.Source())
	}
	input := m.Flow(depth - 1)
	switch m.IntN(13) {
	case 12:
		return m.Filtered(m.SurrogateKey(input))
	case 0, 1, 2:
		return m.Filtered(m.Aggregate(input))
	case 3:
		return m.Filtered(m.Function(input))
	case 4:
		return m.Filtered(m.Union(input, m.Flow(depth-1)))
	case 5:
		return m.Filtered(m.Window(input))
	case 6:
		return m.Projection(input)
	case 7, 8:
		return m.Filtered(m.Join(input, m.Flow(0), m.Flow(0)))
	default:
		return m.Filtered(m.Join(input, m.Flow(m.IntN(depth))))
	}
}

// Newer returns the watermark of a table on a value.
func Newer(value *expr.Expr, table string) *expr.Expr {
	return expr.Test(expr.Newer, value, expr.String(table))
}

// Targets returns from one to three targets of a requirement, as checks and routers make them: each takes some rows
// from a later point of one flow. Now and then all have one watermark.
func (m *Maker) Targets(requirement string, op flow.Operation) (targets []*flow.Target) {
	var watermark []*expr.Expr
	if m.OneIn(3) {
		watermark = append(watermark, Newer(m.Column(op), requirement))
	}
	for i := range []int{0, 0, 1, 2}[m.IntN(4)] {
		condition := m.Predicate(op)
		side := Target(requirement, flow.NewFilter(flow.NewFilter(op, expr.Negation(condition)), watermark...))
		load := side.Load
		load.Table += "_" + strconv.Itoa(i)
		targets, op = append(targets, flow.NewTarget(side.Input, load)), flow.NewFilter(op, condition)
		if m.OneIn(2) {
			op = m.SurrogateKey(op)
		}
	}
	return slices.Insert(targets, 0, Target(requirement, flow.NewFilter(op, watermark...)))
}

// Target loads all the columns of an operation, under their IDs.
func Target(requirement string, op flow.Operation) *flow.Target {
	load := flow.Load{Requirement: requirement, Table: requirement}
	for _, id := range op.Schema().IDs() {
		load.Outputs = append(load.Outputs, flow.Output{Name: string(id), Column: id})
	}
	return flow.NewTarget(op, load)
}
