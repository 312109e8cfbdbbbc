package flows

import "fmt"

// Patterns has forks and primary flows in which one order of rows serves several steps, by keys with NULLs, ties
// and values that are equal but look different.
func Patterns() *Suite {
	s := newSuite()
	s.awkward(1500)
	s.table("dimension", `select k, s, row_number() over ()
		from unnest(array[-3, 2, 5, 7, null]) k, unnest(array['', 'a', E'\uFF5E', E'\U0001F600', null]) s`,
		"k integer", "s text", "label bigint")
	const byText = "(select s, max(n) as top from awkward group by s) g"
	for i, query := range []string{
		"select s, count(*) as c from awkward group by s",
		"select k, s, min(id) as first from awkward where p = 1 group by k, s",
		"select d, k, s, sum(n) as total from awkward where id > 10 group by d, k, s",
		"select id, max(big) over (partition by k, s) as top from awkward",
		"select z = 0 as zero, s, count(*) as c from awkward group by s, z",
		"select s, max(c) as most from (select p, s, count(distinct k) as c from awkward group by p, s) t group by s",
		"select s, sum(r) as ranks from (select s, rank() over (partition by b, s order by d desc) as r from awkward) t " +
			"group by s",

		"select id, top from awkward a join " + byText + " on g.s = a.s",
		"select a.id, b.id as other from awkward a join awkward b on a.s = b.s and a.k = b.k and a.id = b.id + 77",
		"select id, label from dimension m left join awkward a on m.k = a.k and m.s = a.s and id < 700",
		"select label, top, id from dimension m join " + byText + " on g.s = m.s join awkward a on a.s = g.s",
		`select a.s, a.b, count(label) as labels, min(top) as top from awkward a left join ` + byText + ` on g.s = a.s
			left join dimension m on m.k = a.k and m.s = a.s group by a.b, a.s`,
		"select m.s, count(*) as c from awkward a left join dimension m on m.s = a.s and m.k = 2 group by m.s",
		"select s, sum(top) as tops from " + byText + ", (select id from awkward where id < 4) few group by s",
	} {
		s.agree(fmt.Sprint("pattern", i), query)
	}
	return s
}
