package expr_test

import (
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow/flowtest"
)

// world is a few columns, with values on, between and beyond the constants that its predicates name.
type world struct {
	name    string
	columns map[*expr.Expr][]flowtest.Value
	// families has terms that may be compared with each other, and with the constants.
	families []family
	// tests has further predicates.
	tests []*expr.Expr
	// proved is the least share of the implications that hold on all rows which the reasoner must find. Some hold
	// only because the rows are few, or by way of casts that it must not look into.
	proved float64
}

type family struct{ terms, constants []*expr.Expr }

func column(name string, kind expr.Kind) *expr.Expr {
	return expr.Ref(expr.ColumnID(name), expr.Of(kind), true)
}

func literal(kind expr.Kind, text string) *expr.Expr {
	constant, err := expr.Parse(text, expr.Of(kind), time.UTC)
	if err != nil {
		panic(err)
	}
	return constant
}

func literals(kind expr.Kind, list string) []*expr.Expr {
	var constants []*expr.Expr
	for text := range strings.SplitSeq(list, ",") {
		constants = append(constants, literal(kind, text))
	}
	return constants
}

func values(kind expr.Kind, list string, more ...flowtest.Value) []flowtest.Value {
	for _, constant := range literals(kind, list) {
		more = append(more, flowtest.ValueOf(constant))
	}
	return append(more, nil)
}

func list(exprs ...*expr.Expr) []*expr.Expr { return exprs }

func cast(e *expr.Expr, kind expr.Kind) *expr.Expr { return expr.Call(expr.Cast, expr.Of(kind), e) }

func like(e *expr.Expr, pattern string) *expr.Expr {
	return expr.Test(expr.Like, e, expr.String(pattern))
}

func extract(field string, e *expr.Expr) *expr.Expr {
	return expr.Call(expr.Extract, expr.Type{Kind: expr.Numeric, Precision: 7}, expr.String(field), e)
}

func truncated(unit string, e *expr.Expr) *expr.Expr {
	return expr.Call(expr.Truncate, expr.Of(expr.Timestamp), expr.String(unit), cast(e, expr.Timestamp))
}

func localNow(zone string) *expr.Expr {
	return expr.Call(expr.ToLocal, expr.Of(expr.Timestamp), expr.String(zone), expr.Call(expr.Now, expr.Of(expr.Instant)))
}

func daysAgo(days int64) *expr.Expr {
	return expr.Call(expr.AddDays, expr.Of(expr.Date), cast(localNow("Europe/Berlin"), expr.Date), expr.Int(-days))
}

func moved(e *expr.Expr, months int64, by time.Duration) *expr.Expr {
	return expr.Call(expr.AddInterval, expr.Of(expr.Timestamp), cast(e, expr.Timestamp),
		expr.Int(months), expr.Int(by.Microseconds()))
}

func integers() world {
	z, domain := column("z", expr.BigInt), values(expr.Integer, "-3,-2,-1,0,1,2,3")
	return world{
		name: "integers", proved: 0.99, columns: map[*expr.Expr][]flowtest.Value{x: domain, y: domain, z: domain},
		families: []family{{list(x, y, z), literals(expr.Integer, "-1,0,1")}},
	}
}

func numerics() world {
	n := column("n", expr.Numeric)
	return world{
		name: "numerics", proved: 0.75,
		columns: map[*expr.Expr][]flowtest.Value{
			x: values(expr.Integer, "-11,-10,-2,-1,0,1,2,9,10,11"),
			n: values(expr.Numeric, "-12,-10,-9,-1.55,-1.52,-1.5,-1,-0.5,-0.2,0,0.2,1,1.2,1.5,1.7,2,10,12"),
		},
		families: []family{
			{list(cast(x, expr.Numeric), n, n), literals(expr.Numeric, "-10,-1.55,-1.5,-0.5,0.0,1.00,1.50,1.5,10")},
			{list(x, cast(n, expr.Integer)), literals(expr.Integer, "-1,0,1,2")},
			{list(cast(x, expr.Double)), literals(expr.Double, "-1.5,-1,1,1.5,1e30")},
		},
	}
}

func floats() world {
	f, r := column("x", expr.Double), column("r", expr.Real)
	odd := []flowtest.Value{
		flowtest.Float(math.NaN()), flowtest.Float(math.Inf(1)), flowtest.Float(math.Inf(-1)),
		flowtest.Float(math.Copysign(0, -1)),
	}
	return world{
		name: "floats", proved: 0.95,
		columns: map[*expr.Expr][]flowtest.Value{
			f: values(expr.Double, "-2,-1,-0.5,0,0.05,0.1,0.10000000149011612,0.5,1e30", odd...),
			r: values(expr.Real, "-2,-1,-0.5,0,0.05,0.1,0.5,1e30", odd...),
		},
		families: []family{
			{list(f, f, cast(r, expr.Double)), literals(expr.Double, "-1,-0,0,0.1,1e30")},
			{list(r), literals(expr.Real, "-1,0,0.1")},
		},
	}
}

func texts() world {
	s, c := column("x", expr.Varchar), expr.Ref("c", expr.Type{Kind: expr.Char, Length: 2}, true)
	initial := expr.Type{Kind: expr.Varchar, Length: 1}
	w := world{
		name: "texts", proved: 0.55,
		columns: map[*expr.Expr][]flowtest.Value{
			s: values(expr.Text, `,A,a,a ,a  b,a%,a%b,a\,aa,aab,ab,abc,ac,aé,a😀,b,ba,c,é`),
			c: values(expr.Text, ",A,a,a%,aa,ab,ac,b,ba,c"),
		},
		families: []family{{
			list(s, s, c, cast(c, expr.Text), cast(s, expr.Char), expr.Call(expr.Cast, initial, s)),
			literals(expr.Text, ",a,a ,ab,b"),
		}},
		tests: list(expr.Test(expr.StartsWith, s, expr.String("a%")), like(c, "a%"), like(c, "a ")),
	}
	for _, pattern := range []string{"", "%", "a", "a%", "a%%", "ab%", "a_", "a_%", "a%b", `a\%%`, `a\\%`, "a %", "%b"} {
		w.tests = append(w.tests, like(s, pattern))
	}
	return w
}

func booleans() world {
	a, b, both := column("a", expr.Boolean), column("b", expr.Boolean), values(expr.Boolean, "f,t")
	return world{
		name: "booleans", proved: 0.8,
		columns:  map[*expr.Expr][]flowtest.Value{a: both, b: both, x: values(expr.Integer, "0,1,2")},
		families: []family{{list(a, b), literals(expr.Boolean, "f,t")}},
		tests: list(a, b, is(x, expr.Less, 1), expr.Null(a.Type()), expr.Test(expr.IsNull, is(x, expr.Less, 1)),
			expr.Test(expr.Coalesce, a, expr.Bool(false)), expr.Test(expr.Coalesce, a, expr.Bool(true))),
	}
}

func dates() world {
	d, at := column("x", expr.Date), column("at", expr.Timestamp)
	days := "1993-06-01,1994-01-01,1994-12-25,1994-12-26,1994-12-31,1995-01-01,1995-01-02,1995-01-31,1995-02-01," +
		"1995-03-31,1995-04-01,1995-12-31,1996-01-01,9999-12-31"
	moments := "1994-12-31 23:59:59.9,1995-01-01 00:00:00.5,1995-01-01 12:00,1995-01-01 12:30,9999-12-31 12:00"
	return world{
		name: "dates", proved: 0.72,
		columns: map[*expr.Expr][]flowtest.Value{d: values(expr.Date, days), at: values(expr.Timestamp, days+","+moments)},
		families: []family{
			{list(d, d, cast(at, expr.Date)), literals(expr.Date, "1994-12-31,1995-01-01,1995-02-01,1996-01-01,9999-12-31")},
			{
				list(at, cast(d, expr.Timestamp), truncated("year", d), truncated("quarter", at), truncated("month", d),
					truncated("week", at), truncated("day", at), truncated("hour", at)),
				literals(expr.Timestamp, "1994-12-26,1995-01-01,1995-01-01 12:00,1995-02-01,1995-04-01,9999-12-31"),
			},
			{list(extract("year", d), extract("year", at)), literals(expr.Numeric, "0,1994,1994.5,1995,1996,9999,70000")},
			{list(cast(extract("year", d), expr.Double)), literals(expr.Double, "1994.5,1995")},
		},
	}
}

func (w world) atom(random *rand.Rand) *expr.Expr {
	pick := func(from []*expr.Expr) *expr.Expr { return from[random.IntN(len(from))] }
	f := w.families[random.IntN(len(w.families))]
	ops := []expr.Op{expr.Equal, expr.Equal, expr.NotEqual, expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual}
	switch op, n := ops[random.IntN(len(ops))], random.IntN(12); {
	case len(w.tests) > 0 && random.IntN(2) == 0:
		return pick(w.tests)
	case n == 0:
		return expr.Test(expr.IsNull, pick(f.terms))
	case n < 3:
		return expr.Test(expr.In, pick(f.terms), pick(f.constants), pick(f.constants), pick(f.constants))
	case n < 6:
		return expr.Test(op, pick(f.terms), pick(f.terms))
	default:
		return expr.Test(op, pick(f.terms), pick(f.constants))
	}
}

// judge evaluates predicates on every row of a world.
type judge struct {
	world
	t      *testing.T
	random *rand.Rand
	rows   []flowtest.Row
	atoms  map[string]*big.Int
}

func inEachWorld(t *testing.T, test func(judge)) {
	for _, w := range []world{integers(), numerics(), floats(), texts(), booleans(), dates()} {
		rows := []flowtest.Row{{}}
		for c, domain := range w.columns {
			var wider []flowtest.Row
			for _, row := range rows {
				for _, value := range domain {
					wider = append(wider, maps.Clone(row))
					wider[len(wider)-1][c.Column()] = value
				}
			}
			rows = wider
		}
		t.Run(w.name, func(t *testing.T) { test(judge{w, t, rand.New(rand.NewPCG(1, 2)), rows, map[string]*big.Int{}}) })
	}
}

func (j judge) predicate(depth int) *expr.Expr {
	switch n := j.random.IntN(8); {
	case n == 0:
		return expr.Negation(j.predicate(depth))
	case depth == 0 || n == 1:
		return j.atom(j.random)
	case n < 6:
		return expr.AllOf(j.predicate(depth-1), j.predicate(depth-1))
	default:
		return expr.AnyOf(j.predicate(depth-1), j.predicate(depth-1))
	}
}

// passing has a bit for each row on which a predicate is true.
func (j judge) passing(e *expr.Expr) *big.Int {
	merges := map[expr.Op]func(z, x, y *big.Int) *big.Int{expr.And: (*big.Int).And, expr.Or: (*big.Int).Or}
	if merge := merges[e.Op()]; merge != nil {
		rows := j.passing(e.Args()[0])
		for _, arg := range e.Args()[1:] {
			rows = merge(new(big.Int), rows, j.passing(arg))
		}
		return rows
	}
	if j.atoms[e.Key()] == nil {
		rows, interpreter := new(big.Int), flowtest.NewInterpreter(nil)
		for i, row := range j.rows {
			value, err := interpreter.Eval(e, row)
			if err != nil {
				j.t.Fatalf("%s on %v: %v", e, row, err)
			}
			if value == flowtest.Bool(true) {
				rows.SetBit(rows, i, 1)
			}
		}
		j.atoms[e.Key()] = rows
	}
	return j.atoms[e.Key()]
}

// counterexample returns a row on which only the premise is true, or nil.
func (j judge) counterexample(premise, conclusion *expr.Expr) flowtest.Row {
	if rows := new(big.Int).AndNot(j.passing(premise), j.passing(conclusion)); rows.Sign() != 0 {
		return j.rows[rows.BitLen()-1]
	}
	return nil
}

func (j judge) mustImply(premise, conclusion *expr.Expr) {
	j.t.Helper()
	if row := j.counterexample(premise, conclusion); row != nil {
		j.t.Fatalf("%s\ndoes not imply %s\non %v", premise, conclusion, row)
	}
}
