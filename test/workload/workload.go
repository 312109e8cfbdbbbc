// Package workload makes seeded dashboard reports over TPC-H, which overlap the way that a company's do: each has one
// to three measures of lineitem, by one to three dimensions, under up to two filters.
package workload

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// table is joined to the one whose alias is its parent.
type table struct{ alias, parent, join string }

var tables = []table{
	{"o", "l", "orders o on o.o_orderkey = l.l_orderkey"},
	{"c", "o", "customer c on c.c_custkey = o.o_custkey"},
	{"cn", "c", "nation cn on cn.n_nationkey = c.c_nationkey"},
	{"cr", "cn", "region cr on cr.r_regionkey = cn.n_regionkey"},
	{"s", "l", "supplier s on s.s_suppkey = l.l_suppkey"},
	{"sn", "s", "nation sn on sn.n_nationkey = s.s_nationkey"},
	{"sr", "sn", "region sr on sr.r_regionkey = sn.n_regionkey"},
	{"p", "l", "part p on p.p_partkey = l.l_partkey"},
}

var dimensions = []string{
	"extract(year from o.o_orderdate)", "extract(month from o.o_orderdate)", "o.o_orderpriority", "c.c_mktsegment",
	"cn.n_name", "cr.r_name", "sn.n_name", "sr.r_name", "p.p_brand", "p.p_mfgr", "l.l_shipmode", "l.l_returnflag",
}

var measures = []string{
	"sum(l.l_extendedprice * (1 - l.l_discount))", "sum(l.l_quantity)", "count(*)", "avg(l.l_discount)",
	"max(l.l_extendedprice)", "sum(l.l_extendedprice * l.l_tax)",
}

var regions = []string{"'AFRICA'", "'AMERICA'", "'ASIA'", "'EUROPE'", "'MIDDLE EAST'"}

// filter is a condition, to be completed by one of its endings.
type filter struct {
	start   string
	endings []string
}

var filters = []filter{
	{"o.o_orderdate >= date ", []string{"'1994-01-01'", "'1995-01-01'", "'1996-01-01'", "'1997-01-01'"}},
	{"cr.r_name = ", regions},
	{"sr.r_name = ", regions},
	{"c.c_mktsegment = ", []string{"'BUILDING'", "'MACHINERY'", "'HOUSEHOLD'"}},
	{"l.l_", []string{"returnflag <> 'R'", "shipmode in ('AIR', 'REG AIR')"}},
	{"p.p_size <= ", []string{"10", "25"}},
}

// Reports returns the SQL of some reports. With one seed, a longer list starts with a shorter one.
func Reports(count int, seed uint64) []string {
	random, reports := rand.New(rand.NewPCG(seed, 0)), make([]string, count)
	for i := range reports {
		reports[i] = report(random)
	}
	return reports
}

func report(random *rand.Rand) string {
	var groups, columns, conditions []string
	for _, i := range random.Perm(len(dimensions))[:1+random.IntN(3)] {
		groups, columns = append(groups, dimensions[i]), append(columns, fmt.Sprintf("%s as d%d", dimensions[i], i))
	}
	for _, i := range random.Perm(len(measures))[:1+random.IntN(3)] {
		columns = append(columns, fmt.Sprintf("%s as m%d", measures[i], i))
	}
	for _, i := range random.Perm(len(filters))[:random.IntN(3)] {
		conditions = append(conditions, filters[i].start+filters[i].endings[random.IntN(len(filters[i].endings))])
	}
	sql := "select " + strings.Join(columns, ", ") + " from lineitem l" + joinsFor(slices.Concat(groups, conditions))
	if len(conditions) > 0 {
		sql += " where " + strings.Join(conditions, " and ")
	}
	return sql + " group by " + strings.Join(groups, ", ")
}

// joinsFor joins the tables that some expressions read, and those on the way to them.
func joinsFor(expressions []string) (joins string) {
	text, needed := " "+strings.Join(expressions, " "), map[string]bool{}
	for _, t := range slices.Backward(tables) {
		if needed[t.alias] || strings.Contains(text, " "+t.alias+".") {
			needed[t.parent], joins = true, " join "+t.join+joins
		}
	}
	return joins
}
