package main

// shape is a design of one pattern, as queries by the names of their tables.
type shape struct {
	name    string
	queries map[string]string
}

var shapes = []shape{
	{"Primary flow", map[string]string{
		"facts": `select l_orderkey, l_linenumber, l_extendedprice, o_orderdate, p_size, ps_supplycost, s_nationkey
			from lineitem
			left join orders on o_orderkey = l_orderkey
			left join part on p_partkey = l_partkey
			left join partsupp on ps_partkey = l_partkey and ps_suppkey = l_suppkey
			left join supplier on s_suppkey = l_suppkey`,
	}},
	{"Fork", map[string]string{
		"by_part":  "select l_partkey, sum(l_extendedprice) as price from lineitem group by 1",
		"by_offer": "select l_partkey, l_suppkey, sum(l_quantity) as quantity from lineitem group by 1, 2",
		"by_offer_and_status": `select l_partkey, l_suppkey, l_linestatus, max(l_discount) as discount from lineitem
			where l_shipmode <> 'AIR' group by 1, 2, 3`,
		"by_supplier":          "select l_suppkey, count(*) as lines from lineitem where l_linenumber <> 7 group by 1",
		"by_supplier_and_flag": "select l_suppkey, l_returnflag, min(l_receiptdate) as first from lineitem group by 1, 2",
	}},
}
