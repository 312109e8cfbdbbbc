package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

const seriesName = "generate_series"

// series is a call of generate_series, of which a select list may have one.
type series struct {
	start, stop *expr.Expr
	// step is the constant for numbers, and by the one for times.
	step *expr.Expr
	by   span
	// value stands in for the result.
	value *expr.Expr
}

func (b binder) seriesCall(node *pg.FuncCall) *expr.Expr {
	switch {
	case b.series == nil:
		panic(refusef("%s is not allowed in %s", seriesName, b.placeName()))
	case node.GetAggStar() || node.GetAggDistinct() || node.GetAggFilter() != nil || len(node.GetAggOrder()) > 0:
		panic(refusef("%s is not an aggregate function", seriesName))
	}
	only := b.series
	b.series, b.place = nil, "another "+seriesName
	args := b.operands(node.GetArgs())
	s := b.newSeries(args)
	if s == nil {
		panic(noSuchFunction(seriesName, args))
	}
	if only.value != nil && !expr.Same(only.value, s.value) {
		panic(unsupported("more than one " + seriesName + " in a select list"))
	}
	*only = *s
	return s.value
}

func (t *translation) newSeries(args []operand) *series {
	if len(args) < 2 || len(args) > 3 || hasInterval(args[:2]...) {
		return nil
	}
	repeatable(seriesName, args[0].value, args[1].value)
	if len(args) == 2 {
		args = append(args, typed(expr.Int(1)))
	}
	for _, kind := range []expr.Kind{expr.Integer, expr.BigInt, expr.Numeric} {
		if hasInterval(args...) || !slices.ContainsFunc(args, func(arg operand) bool { return !arg.untyped }) {
			break
		}
		if values := t.fit(args, signature{kind, kind, kind}); values != nil {
			s := &series{start: values[0], stop: values[1], step: constantArg(values[2], "the step of "+seriesName)}
			if t.is(s.step, expr.Equal, expr.Int(0)).IsTrue() {
				panic(refusef("the step of %s cannot be zero", seriesName))
			}
			s.value = standIn(t.number(s, expr.Ref("", expr.Of(expr.BigInt), true)).Type(), expr.Keys(values)...)
			return s
		}
	}
	return t.newTimeSeries(args)
}

// newTimeSeries gives instants for dates, as PostgreSQL prefers that overload.
func (t *translation) newTimeSeries(args []operand) *series {
	kind := expr.Instant
	if slices.ContainsFunc(args[:2], func(arg operand) bool { return arg.typ().Kind == expr.Timestamp }) &&
		t.fit(args[:2], signature{expr.Timestamp, expr.Timestamp}) != nil {
		kind = expr.Timestamp
	}
	ends := t.fit(args[:2], signature{kind, kind})
	if ends == nil || args[2].interval == nil && !args[2].untyped {
		return nil
	}
	step := t.intervalOf(args[2], nil)
	by, constant := step.constant()
	if !constant || len(slices.DeleteFunc(step.parts(), isZero)) != 1 {
		panic(refusef("the step of %s must be a constant of months, of days or of clock time, and not zero", seriesName))
	}
	return &series{
		start: ends[0], stop: ends[1], by: by,
		value: standIn(expr.Of(kind), expr.Keys(slices.Concat(ends, step.parts()))...),
	}
}

// repeated gives each row some number of times, and the column that numbers the copies from 0.
func (r relation) repeated(times *expr.Expr) (relation, *expr.Expr) {
	r, change := r.ready(times)
	op := flow.NewSeries(r.op, change.one(times))
	r.op = op
	return r, op.Schema().Ref(op.Position)
}

// generate repeats the rows for a series whose arguments are bound expressions.
func (t *translation) generate(r relation, s *series) relation {
	if s.value == nil {
		return r
	}
	r = t.withLookups(r, s.start, s.stop)
	r, _ = r.keyed(r.carry.all([]*expr.Expr{s.start, s.stop, t.seriesLength(s)})...)
	r, position := r.repeated(r.carry.one(t.seriesLength(s)))
	here := *s
	here.start, here.stop = r.carry.one(s.start), r.carry.one(s.stop)
	var value *expr.Expr
	if s.step != nil {
		value = t.number(&here, position)
	} else {
		r, value = t.moment(r, &here, position)
	}
	r.carry = r.carry.then(replacing(map[expr.ColumnID]*expr.Expr{s.value.Column(): value}))
	return r
}

// seriesLength is exact for numbers. For times it may be too long, and moment drops the rest.
func (t *translation) seriesLength(s *series) *expr.Expr {
	var distance, step *expr.Expr
	switch {
	case s.step != nil && s.step.Type().IsInteger():
		distance, step = t.minus(t.as(expr.BigInt, s.stop), s.start), s.step
	case s.step != nil:
		distance, step = t.minus(s.stop, s.start), s.step
	default:
		const shortestMonth = 28
		step = expr.Int((s.by.months*shortestMonth+s.by.days)*microsecondsInDay + s.by.microseconds)
		return t.plus(t.quotient(microsecondsBetween(s.stop, s.start), step), t.bigint(2))
	}
	steps := t.as(expr.BigInt, t.quotient(t.minus(distance, t.remainder(distance, step)), step))
	return t.either(t.is(s.start, s.towards(t), s.stop), t.plus(steps, t.bigint(1)), t.bigint(0))
}

// towards is the comparison of each value with the stop.
func (s *series) towards(t *translation) expr.Op {
	if s.by.months+s.by.days+s.by.microseconds < 0 || s.step != nil && t.is(s.step, expr.Less, expr.Int(0)).IsTrue() {
		return expr.GreaterOrEqual
	}
	return expr.LessOrEqual
}

func (t *translation) number(s *series, position *expr.Expr) *expr.Expr {
	value := t.plus(s.start, t.product(position, s.step))
	if s.step.Type().IsInteger() {
		return t.convert(value, s.step.Type())
	}
	value = t.as(expr.Numeric, value)
	if typ := value.Type(); typ.Scaling == expr.Fixed && typ.Scale != s.start.Type().Scale {
		typ.Scaling = expr.Bounded // The first value shows only its own digits.
		return expr.Call(expr.Cast, typ, value)
	}
	return value
}

// moment gives the time at a position. PostgreSQL adds each step to the time before it, so a day that a short month
// has cut stays cut, and an hour that the clocks have skipped stays skipped.
func (t *translation) moment(r relation, s *series, position *expr.Expr) (relation, *expr.Expr) {
	zero, kind := expr.Int(0), s.start.Type().Kind
	soFar := func(summary flow.Summary, value *expr.Expr) *expr.Expr {
		var results []*expr.Expr
		r, results = r.window(
			sorting{partition: []*expr.Expr{s.start}, order: []flow.Ordering{{Value: position}}},
			[]flow.Call{{Summary: summary, Arg: value, Frame: upToPeers, Type: value.Type()}},
		)
		return results[0]
	}
	times := func(amount int64) *expr.Expr {
		if amount == 0 {
			return zero
		}
		return t.product(position, expr.Int(amount))
	}
	value := moved(s.start, zero, times(s.by.microseconds))
	if s.by.microseconds == 0 {
		value = moved(t.convertTime(s.start, expr.Timestamp), times(s.by.months), times(s.by.days*microsecondsInDay))
	}
	if s.by.months != 0 {
		day := t.as(expr.Integer, extractField(t, "day", value))
		value = moved(value, zero, t.product(t.minus(soFar(flow.Min, day), day), expr.Int(microsecondsInDay)))
	}
	if value.Type().Kind != kind && t.zone() != utc {
		shown := t.convertTime(t.convertTime(value, kind), expr.Timestamp)
		value = t.convertTime(moved(value, zero, soFar(flow.Max, microsecondsBetween(shown, value))), kind)
		value = t.either(isPositive(position), value, s.start)
	}
	value = t.convertTime(value, kind)
	return r.where(t.is(value, s.towards(t), s.stop)), value
}

// tableFunction translates a function in FROM, which can read the items before it as if it were LATERAL.
func (q query) tableFunction(node *pg.RangeFunction) relation {
	call := node.GetFunctions()[0].GetList().GetItems()[0]
	if name := builtinName(call.GetFuncCall().GetFuncname()); name != seriesName {
		panic(refusef("a function in FROM is not supported, but for %s: %s", seriesName, name))
	}
	if node.GetIsRowsfrom() || node.GetOrdinality() || len(node.GetColdeflist()) > 0 {
		panic(unsupported("ROWS FROM, WITH ORDINALITY or a list of types for a function"))
	}
	bind := q.binder(relation{}, "a function in FROM")
	bind.series = &series{}
	value := bind.operand(call).value
	rows := q.generate(oneRow(), bind.series)
	alias := node.GetAlias()
	if alias == nil {
		alias = &pg.Alias{Aliasname: seriesName}
	}
	rows.columns = []column{{name: alias.GetAliasname(), value: rows.carry.one(value)}}
	return rows.materialize(everything).settled().as(alias, nil)
}
