package flows

import (
	"fmt"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// keys has surrogate keys side by side and on top of each other, also over two lookups in either order. Its lookups
// are tables of the connection "origin".
func keys() *Suite {
	s := newSuite()
	rows := s.awkward(200)
	s.Setup += `create table names (origin text, natural_key text, surrogate_key bigint);
		insert into names values ('', 'a', 7), ('', 'unused', 4000000000), ('b', 'A', 2);
		create table numbers (like names);`
	text, p, k := rows.columns["s"], rows.columns["p"], rows.columns["k"]
	number := func(key *flow.SurrogateKey) *expr.Expr { return key.Schema().Ref(key.Generated()) }

	// The first round.
	named, foreign := flow.NewSurrogateKey(rows.op, "names", "", text), flow.NewSurrogateKey(rows.op, "names", "b", text)
	few := flow.NewSurrogateKey(flow.NewFilter(rows.op, expr.Test(expr.Greater, k, expr.Int(5))), "numbers", "", k)
	// The second.
	numbered, renamed := flow.NewSurrogateKey(named, "numbers", "", p), flow.NewSurrogateKey(few, "names", "", number(few))
	// The third, with keys that the first has minted, and with others.
	again := flow.NewSurrogateKey(numbered, "numbers", "", k)

	const lookups = `with
		n0 as (table names), m0 as (table numbers),
		n1 as (%s), m1 as (%s), n2 as (%s), m2 as (%s), m3 as (%s) `
	with := fmt.Sprintf(lookups,
		round("n0", "select o, s from awkward, (values (''), ('b')) v (o)"),
		round("m0", "select '', k::text from awkward where k > 5"),
		round("n1", "select '', surrogate_key::text from m1"),
		round("m1", "select '', p::text from awkward"),
		round("m2", "select '', k::text from awkward"))
	keyOf := func(lookup, origin, key string) string {
		const query = "(select surrogate_key from %s where origin = '%s' and natural_key = %s::text)"
		return fmt.Sprintf(query, lookup, origin, key)
	}
	id := rows.columns["id"].Column()
	s.expect("foreign_names", with+"select id, s, "+keyOf("n2", "b", "s")+" from awkward",
		foreign, id, text.Column(), foreign.Generated())
	s.expect("thrice", with+"select id, "+keyOf("n2", "", "s")+" a, "+keyOf("m3", "", "p")+" b, "+keyOf("m3", "", "k")+
		" c from awkward", again, id, named.Generated(), numbered.Generated(), again.Generated())
	s.expect("keys_of_keys", with+"select "+keyOf("n2", "", "a")+" from (select "+keyOf("m3", "", "k")+
		" a from awkward where k > 5) f", renamed, renamed.Generated())
	s.counted("unread_key", "select 200", flow.NewSurrogateKey(rows.op, "missing", "", text))
	s.Queries["names"], s.Queries["numbers"] = with+"table n2 except table n0", with+"table m3"
	return s
}

// round returns a lookup with the keys that a query gives, as the origin and the natural key.
func round(known, query string) string {
	return fmt.Sprintf(`table %[1]s union all
		select o, k, (select coalesce(max(surrogate_key), 0) from %[1]s)
			+ row_number() over (order by o collate "C", k collate "C")
		from (%[2]s except select origin, natural_key from %[1]s) new (o, k) where k is not null`, known, query)
}
