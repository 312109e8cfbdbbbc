package duckdb_test

import "testing"

func TestQuotientsAgreeWithPostgres(t *testing.T) {
	r := newRig(t)
	r.create("sale", "select i % 400, (i::bigint * i * 7919 % 1000003) / 100.0, 9223372036854775807 - i, "+
		"i % 9 + 1 from generate_series(1, 2400) i",
		"shop integer", "price numeric(12,2)", "stamp bigint", "units integer")
	for _, query := range []string{
		"select shop, round(avg(price), 2) as v from sale group by shop",
		"select shop, round(avg(stamp), 0) as v from sale group by shop",
		"select shop, round(100 * sum(price) / sum(stamp) * 1e18, 12) as v from sale group by shop",
		"select shop, round(avg(price) * avg(units), 30) as v from sale group by shop",
		"select shop, round(avg(price * price) - avg(price) * avg(price), 24) as v from sale group by shop",
		"select round(sum(price / units), 20) as s, round(min(- price / units), 20) as m, " +
			"count(distinct price / units) as n from sale",
		"select count(*) as n from (select sum((units - 5) / 2.0) as s from sale group by shop) t group by s",
		"select count(*) as n from sale group by (shop % 12 - 6.0) / units",
		"select shop, units from sale order by (price - 5000) / units, stamp limit 9",
		"select count(*) as n from sale a join (select avg(units) as mean from sale group by shop) b on a.units = b.mean",
	} {
		r.agree(query)
	}
}

func TestDigitsAreNeverLostInSilence(t *testing.T) {
	r := newRig(t)
	r.create("t", "select 9e37, 1e-30, 0.12345678901 from generate_series(1, 2)",
		"huge numeric(38,0)", "tiny numeric(38,30)", "free numeric")
	for query, word := range map[string]string{
		"huge + huge":             "38 digits",
		"huge * 2":                "38 digits",
		"sum(huge)":               "38 digits",
		"huge + 0.5":              "38 digits",
		"huge > tiny":             "38 digits",
		"huge % tiny":             "38 digits",
		"round(huge / tiny)":      "38 digits",
		"tiny / huge":             "smaller than 1e-44",
		"(tiny / 3) * (tiny / 7)": "smaller than 1e-44",
		"free":                    "declare numeric(p,s)",
	} {
		r.fail("select "+query+" as v from t", word)
	}
	r.agree("select huge / tiny > huge as v from t")
}
