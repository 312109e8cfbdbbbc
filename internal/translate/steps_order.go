package translate

import (
	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// sort adds no operation unless it numbers or limits the rows: the steps that need its order sort for themselves.
func (a *activity) sort() stream {
	spec, s := a.Sort, a.in
	a.needs("by", len(spec.By) > 0)
	a.needs("a limit that is not negative", spec.Limit == nil || *spec.Limit >= 0)
	s.order = a.scope(s.relation).order(spec.By)
	s, _ = s.holding((*expr.Expr).Volatile, sortValues(s.order)...)
	if spec.Limit != nil {
		s = s.then(s.limited(s.order, 0, min(*spec.Limit, maxRowCount), false))
	}
	if spec.PositionAs != "" {
		rows, places := s.window(sorting{order: s.order}, []flow.Call{ranking(flow.RowNumber)})
		s = s.then(rows).setting(column{name: spec.PositionAs, value: places[0]})
		s.order = []flow.Ordering{{Value: places[0]}} // Later steps then break ties as the numbers do.
	}
	return s
}

// window gives the step's window to each call that has no OVER. Without an order of its own, the functions that only
// a window has take that of an earlier sort. An aggregate takes it only with a frame, or its total would be running.
func (a *activity) window() stream {
	spec, scope := a.Window, a.scope(a.in.relation)
	a.needs("columns", len(spec.Columns) > 0)
	checkDefinitions(spec.Columns)
	own := sorting{order: scope.order(spec.OrderBy)}
	for _, text := range spec.PartitionBy {
		own.partition = append(own.partition, scope.binder().value(scope.nameOrExpression(text)))
	}
	bind := scope.binder()
	bind.windows = query{translation: a.translation}.newWindows(nil)
	summing := within("frame", func() *pg.WindowDef { return parseFrame(spec.Frame) })
	placing := proto.CloneOf(summing)
	bind.windows.bound[summing], bind.windows.bound[placing] = own, own
	if len(own.order) == 0 {
		bind.windows.bound[placing] = sorting{own.partition, a.in.order}
		if spec.Frame != "" {
			summing = placing
		}
	}
	over := func(call *pg.FuncCall) {
		if isAggregateCall(call) {
			call.Over = summing
		} else if call.GetOver() == nil && windowFunctions[builtinName(call.GetFuncname())].result != nil {
			call.Over = placing
		}
	}
	var added []column
	for _, definition := range spec.Columns {
		added = append(added, scope.define(bind, definition, over))
	}
	rows := bind.windows.apply(a.translation, a.in.relation)
	s := a.in.then(rows)
	for _, c := range added {
		c.value = rows.carry.one(c.value)
		s = s.setting(c)
	}
	return s
}
