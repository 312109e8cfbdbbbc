package flows

import (
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
	"coal.dev/coal/internal/translate"
)

// fault corrupts the rows of the table "awkward" on their way into a replica.
type fault func(rows flow.Operation) flow.Rewrite

func awkwardColumn(rows flow.Operation, name string) *expr.Expr {
	return rows.Schema().Ref((&flow.Table{Name: "awkward"}).ColumnID(name))
}

func isRow(rows flow.Operation, id int64) *expr.Expr {
	return expr.Test(expr.Equal, awkwardColumn(rows, "id"), expr.Int(id))
}

func losing(id int64) fault {
	return func(rows flow.Operation) flow.Rewrite {
		return flow.Keep(flow.NewFilter(rows, expr.Negation(isRow(rows, id))))
	}
}

func repeating(id int64) fault {
	return func(rows flow.Operation) flow.Rewrite {
		bigint := expr.Of(expr.BigInt)
		copies := expr.Call(expr.Case, bigint, isRow(rows, id), constant(bigint, "2"), constant(bigint, "1"))
		return flow.Keep(flow.NewSeries(rows, copies))
	}
}

// changing puts a value that no row has in the column k of one row.
func changing(id int64) fault {
	return func(rows flow.Operation) flow.Rewrite {
		k := awkwardColumn(rows, "k")
		changed := expr.Call(expr.Case, k.Type(), isRow(rows, id), expr.Int(77), k)
		return flow.NewRewrite(rows, flow.NewFunction(rows, changed), func(column expr.ColumnID) expr.ColumnID {
			if column == k.Column() {
				return flow.ColumnOf(changed)
			}
			return column
		})
	}
}

// replicated adds a query with a replica for each fault. A nil one leaves its replica sound.
func (s *Suite) replicated(name, query string, faults ...fault) {
	own := rules.Normalize(must(s.catalog.SQL(translate.Destination{Requirement: name, Table: name}, query)))
	corrupt := flow.Transform(func(op flow.Operation, _ func(flow.Operation) flow.Rewrite) (flow.Rewrite, bool) {
		if splitter, splits := op.(*flow.Splitter); splits && faults[splitter.Replica-1] != nil {
			return faults[splitter.Replica-1](splitter), true
		}
		return flow.Rewrite{}, false
	})
	s.Graph.Add(flow.AsTarget(corrupt(must(flow.Replicate([]*flow.Target{own}, len(faults)))[0])))
	s.Queries[name] = query
}

// outvoted has requirements of which a minority of the replicas is corrupt.
func outvoted() *Suite {
	s := newSuite()
	s.awkward(60)
	s.replicated("changed", "select p, k, big, n, f, z, r, s, b, d from awkward", changing(5), nil, nil)
	s.replicated("lost", "select p, sum(k::bigint), round(avg(n), 4) from awkward group by p", nil, losing(5), nil)
	// Only the number of copies tells the bags apart.
	s.replicated("extra", "select b from awkward", repeating(5), nil, nil)
	s.replicated("emptied", "select k from awkward where id = 5", losing(5), nil, nil)
	s.replicated("empty", "select id from awkward where k = 77", changing(5), nil, nil)
	s.replicated("two_of_five", "select k, k / 4.0::float8 as q from awkward", losing(5), losing(5), nil, nil, nil)
	// Any of the rows that tie would be right, but all replicas must take the same.
	s.replicated("tied", "select id, s from awkward order by p limit 7", nil, nil, losing(1))
	s.Queries["tied"] = "select id, s from awkward order by p, id limit 7"
	return s
}

// Undecided returns a design whose replicas have no majority, and the message that it must fail with. On each row, two
// of the three agree.
func Undecided() (suite *Suite, message string) {
	s := newSuite()
	s.awkward(60)
	s.replicated("undecided", "select id, k, k / 4.0 as q from awkward", changing(5), nil, losing(6))
	return s, "no 2 of the 3 replicas agree on the rows of undecided"
}
