package translate

import (
	"maps"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// windows collects the window calls of a query while the expressions above them are bound.
type windows struct {
	named map[string]*pg.WindowDef
	// bound keeps each named window's sorting, so that a random() in it is drawn once.
	bound map[*pg.WindowDef]sorting
	// calls has the calls of each sorting, by their stand-ins.
	calls    map[string]map[expr.ColumnID]flow.Call
	sortings map[string]sorting
}

// sorting is a window, less its frame.
type sorting struct {
	partition []*expr.Expr
	order     []flow.Ordering
}

func (s sorting) key() string {
	parts := append(expr.Keys(expr.Set(s.partition...)), "order")
	for _, by := range s.order {
		parts = append(parts, by.Value.Key(), expr.Bool(by.Descending).Key(), expr.Bool(by.NullsFirst).Key())
	}
	return expr.Hash(parts...)
}

func (s sorting) exprs(calls []flow.Call) []*expr.Expr {
	exprs := slices.Concat(s.partition, sortValues(s.order))
	for _, call := range calls {
		if call.Arg != nil {
			exprs = append(exprs, call.Arg)
		}
	}
	return exprs
}

func (s sorting) carried(change carrier, calls []flow.Call) (sorting, []flow.Call) {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i] = calls[i].Map(change.one)
	}
	return sorting{change.all(s.partition), reorder(s.order, change)}, calls
}

func (q query) newWindows(clause []*pg.Node) *windows {
	w := &windows{
		named: map[string]*pg.WindowDef{}, bound: map[*pg.WindowDef]sorting{},
		calls: map[string]map[expr.ColumnID]flow.Call{}, sortings: map[string]sorting{},
	}
	for _, node := range clause {
		definition := node.GetWindowDef()
		located(q.translation, node, func() bool {
			if w.named[definition.GetName()] != nil {
				panic(refusef("window %q is defined more than once", definition.GetName()))
			}
			return definition.GetRefname() != "" && w.find(definition.GetRefname()) != nil
		})
		w.named[definition.GetName()] = definition
	}
	return w
}

func (w *windows) find(name string) *pg.WindowDef {
	if w.named[name] == nil {
		panic(refusef("window %q does not exist%s", name, suggest(name, slices.Collect(maps.Keys(w.named)))))
	}
	return w.named[name]
}

// sorting binds a window's definition, with what it copies from another.
func (w *windows) sorting(b binder, definition *pg.WindowDef) sorting {
	s, found := w.bound[definition]
	if found {
		return s
	}
	if name := definition.GetRefname(); name != "" {
		base := w.find(name)
		s = w.sorting(b, base)
		if len(definition.GetPartitionClause()) > 0 || base.GetFrameOptions()&frameGiven != 0 ||
			len(definition.GetOrderClause()) > 0 && len(s.order) > 0 {
			panic(refusef("a window may add an order and a frame to %q, and cannot replace any part of it", name))
		}
	}
	for _, value := range b.operands(definition.GetPartitionClause()) {
		s.partition = append(s.partition, value.concrete())
	}
	if len(s.order) == 0 {
		s.order = b.orderBy(definition.GetOrderClause())
	}
	w.bound[definition] = s
	return s
}

func (w *windows) add(s sorting, call flow.Call) *expr.Expr {
	key := s.key()
	if w.calls[key] == nil {
		w.calls[key], w.sortings[key] = map[expr.ColumnID]flow.Call{}, s
	}
	value := standIn(call.Type, key, call.Key())
	w.calls[key][value.Column()] = call
	return value
}

// apply builds a Window for each sorting.
func (w *windows) apply(t *translation, r relation) relation {
	for _, key := range slices.Sorted(maps.Keys(w.calls)) {
		standIns := slices.Sorted(maps.Keys(w.calls[key]))
		var calls []flow.Call
		for _, id := range standIns {
			calls = append(calls, w.calls[key][id])
		}
		r = t.withLookups(r, w.sortings[key].exprs(calls)...)
		var results []*expr.Expr
		r, results = r.window(w.sortings[key].carried(r.carry, calls))
		values := map[expr.ColumnID]*expr.Expr{}
		for i, id := range standIns {
			values[id] = results[i]
		}
		r.carry = r.carry.then(replacing(values))
	}
	return r
}

// window makes calls over the rows of each outer row apart, and returns their columns.
func (r relation) window(s sorting, calls []flow.Call) (relation, []*expr.Expr) {
	r, change := r.keyed(s.exprs(calls)...)
	s, calls = s.carried(change, calls)
	op := flow.NewWindow(r.op, append(s.partition, r.keys()...), s.order, calls)
	results := make([]*expr.Expr, len(calls))
	for i, call := range calls {
		results[i] = op.Schema().Ref(op.ColumnOf(call))
	}
	r.op = op
	return r, results
}

func ranking(summary flow.Summary) flow.Call {
	return flow.Call{Summary: summary, Type: expr.Of(expr.BigInt)}
}
