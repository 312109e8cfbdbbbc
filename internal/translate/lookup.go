package translate

import (
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// lookup is rows that are yet to be joined. Expressions already read its columns, under its role.
type lookup struct {
	flow.Side
	// depth is that of the parameters by which it reads the rows that it is joined to.
	depth depth
	reads int
	// matched, if set, is true exactly on the rows that have a match.
	matched *expr.Expr
	// reached has the condition, if there is one, without which its columns are not read.
	reached []*expr.Expr
}

func newLookup(r relation, role flow.Role, depth depth) lookup {
	l := lookup{Side: flow.Side{Role: role, Input: r.op}, depth: depth, reads: r.reads}
	l.On = carrier(l.lift).all(r.pending)
	return l
}

// lift restates an expression over the lookup's own rows for the rows that it is joined to.
func (l lookup) lift(e *expr.Expr) *expr.Expr {
	return e.Rewrite(func(part *expr.Expr) *expr.Expr {
		if part.Op() != expr.Column {
			return nil
		}
		id := part.Column()
		return expr.Ref(l.depth.argument(through(l.Role)(id)), part.Type(), part.Nullable() || !isParameter(id))
	})
}

// lookUp registers a subquery that has at most one row for each outer row, and exactly one if it is not correlated.
func (q query) lookUp(r relation) *lookup {
	role := flow.Role("?" + expr.Hash(append(expr.Keys(r.pending), string(r.op.ID()), q.depth.prefix())...))
	if q.lookups[role] == nil {
		l := newLookup(r, role, q.depth)
		l.Optional, q.lookups[role] = len(l.On) > 0, &l
	}
	return q.lookups[role]
}

func (t *translation) lookupsOf(exprs ...*expr.Expr) []*lookup {
	var lookups []*lookup
	for _, role := range flow.RolesOf(exprs...) {
		if l := t.lookups[role]; l != nil {
			lookups = append(lookups, l)
		}
	}
	return lookups
}

// withLookups joins the subqueries that some bound expressions read.
func (t *translation) withLookups(r relation, exprs ...*expr.Expr) relation {
	for len(t.lookups) > 0 {
		waiting := t.lookupsOf(r.carry.all(exprs)...)
		if len(waiting) == 0 {
			break
		}
		r = t.attachSubquery(r, *waiting[0])
	}
	return r
}

func (t *translation) attachSubquery(r relation, l lookup) relation {
	r.reads, r.joins = r.reads+l.reads, r.joins+1
	checkReads(r.reads)
	checkJoined(r.joins + 1)
	return t.attach(r, l)
}

// attach joins a lookup, whose conditions and arguments are bound expressions.
func (t *translation) attach(r relation, l lookup) relation {
	arguments := l.arguments()
	if len(arguments) > 0 {
		arguments = append(arguments, l.reached...)
	}
	needed := slices.Clone(arguments)
	for _, condition := range l.On {
		condition.Walk(func(part *expr.Expr) {
			if part.Op() == expr.Column && !l.Role.Owns(part.Column()) {
				needed = append(needed, part)
			}
		})
	}
	r = t.withLookups(r.unpadded(), needed...)
	if len(arguments) > 0 {
		r, _ = r.ready(r.carry.all(arguments)...)
		if r.hasUnaskedRows() {
			r = r.withDomain()
		}
		filled := l.withDomainsOf(r)
		r, l.Input = r.over(r.op, renaming(func(id expr.ColumnID) expr.ColumnID {
			if l.Role.Owns(id) {
				return l.Role.Column(filled.Column(flow.Inner(id)))
			}
			return id
		})), filled.Op
	}
	if l.Optional {
		r, _ = r.ready(r.carry.all(l.On)...)
	}
	l.On = r.carry.all(l.On)
	return r.joined(l.Side)
}

// argumentsOf returns the outer values that an operation lists, if it is one of the lookup's domains.
func (l lookup) argumentsOf(op flow.Operation) (*flow.Table, []*expr.Expr) {
	table, isDomain := asDomain(op)
	if !isDomain || !slices.ContainsFunc(table.Columns, func(column flow.TableColumn) bool {
		return l.depth.owns(expr.ColumnID(column.Name))
	}) {
		return nil, nil
	}
	var arguments []*expr.Expr
	for _, column := range table.Columns {
		arguments = append(arguments, expr.Ref(l.depth.argument(expr.ColumnID(column.Name)), column.Type, true))
	}
	return table, arguments
}

func (l lookup) arguments() []*expr.Expr {
	var all []*expr.Expr
	if len(l.On) > 0 {
		flow.Walk([]flow.Operation{l.Input}, func(op flow.Operation) {
			_, arguments := l.argumentsOf(op)
			all = append(all, arguments...)
		})
	}
	return all
}

func (l lookup) withDomainsOf(outer relation) flow.Rewrite {
	return flow.Transform(func(op flow.Operation, _ func(flow.Operation) flow.Rewrite) (flow.Rewrite, bool) {
		table, arguments := l.argumentsOf(op)
		if table == nil {
			return flow.Rewrite{}, false
		}
		values, columns := outer.carry.all(arguments), map[expr.ColumnID]expr.ColumnID{}
		for i, column := range table.Columns {
			columns[table.ColumnID(column.Name)] = flow.ColumnOf(values[i])
		}
		asking := flow.Where(outer.op, expr.Conjuncts(outer.carry.all(l.reached)...)...)
		return flow.NewRewrite(op, flow.NewAggregate(asking, values, nil), func(id expr.ColumnID) expr.ColumnID {
			return columns[id]
		}), true
	})(l.Input)
}

// joined builds a join as written. Normalizing the flow later merges joins, and moves conditions into them. The
// side's On is also for a required side, and reads the relation's columns as they are.
func (r relation) joined(side flow.Side) relation {
	const ownRole flow.Role = "own"
	on := side.On
	if side.On = nil; side.Optional {
		conjuncts := expr.Conjuncts(flow.RenameAll(on, through(ownRole))...)
		others := slices.DeleteFunc(slices.Clone(conjuncts), flow.EquatesSides)
		movable, ordered := expr.InOrder(others)
		side.On, on = slices.Concat(expr.Without(conjuncts, others), movable, ordered), nil
	}
	join := flow.NewJoin([]flow.Side{{Role: ownRole, Input: r.op}, side}, nil)
	change := carrier(func(e *expr.Expr) *expr.Expr {
		return e.Rewrite(func(part *expr.Expr) *expr.Expr {
			if part.Op() != expr.Column || isPlaceholder(part.Column()) && !side.Role.Owns(part.Column()) {
				return nil
			}
			return join.Op.Schema().Ref(join.Column(through(ownRole)(part.Column())))
		})
	})
	return r.over(join.Op, change).where(change.all(on)...)
}

// filter applies bound conditions. Those without a subquery go first, so that the subqueries see the fewest rows.
func (t *translation) filter(r relation, conditions ...*expr.Expr) relation {
	var plain, matches, others []*expr.Expr
	for _, conjunct := range expr.Conjuncts(carrier(whereTrue).all(conditions)...) {
		switch lookups := t.lookupsOf(conjunct); {
		case len(lookups) == 0:
			plain = append(plain, conjunct)
		case lookups[0].matched != nil && expr.Same(lookups[0].matched, conjunct) && expr.AllMovable(lookups[0].On):
			matches = append(matches, conjunct)
		default:
			others = append(others, conjunct)
		}
	}
	r = r.where(r.carry.all(plain)...)
	for _, conjunct := range matches {
		waiting := t.lookupsOf(r.carry.one(conjunct))
		if len(waiting) == 0 {
			others = append(others, conjunct)
			continue
		}
		required := *waiting[0]
		required.Optional = false
		r = t.attachSubquery(r, required)
	}
	for _, conjunct := range others {
		r = t.withLookups(r, conjunct)
		r = r.where(r.carry.one(conjunct))
	}
	return r
}

// whereTrue returns a simpler condition that is true on the same rows: to a filter, NULL is as good as false.
func whereTrue(condition *expr.Expr) *expr.Expr {
	switch {
	case condition.IsNullConstant():
		return expr.Bool(false)
	case condition.Op() == expr.And || condition.Op() == expr.Or:
		return expr.Test(condition.Op(), carrier(whereTrue).all(condition.Args())...)
	default:
		return condition
	}
}
