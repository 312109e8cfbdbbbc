package cli_test

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
)

const starExample = "../../examples/star/"

func TestTheExampleLoadsAStarTwice(t *testing.T) {
	onEachEngine(t, func(p *project, run func(int, ...string) output) {
		for _, own := range []string{"design.yaml", "ids.yaml", "total.yaml"} {
			p.remove(own)
		}
		p.secret("store", p.uri)
		load := func(status int, at string, arguments ...string) output {
			p.THelper()
			return run(status, append(arguments, "--at", at, "-f", starExample)...)
		}
		change := func(file string) {
			script, err := os.ReadFile(starExample + file)
			p.Expect(err).NotTo(HaveOccurred())
			p.exec(string(script))
		}
		const keys = "select distinct customer_key, name from marts.dim_customer"
		const revenue = "select city, revenue::numeric(9, 3) from marts.revenue_by_city"

		change("first.sql")
		p.Expect(load(0, "2026-03-02T02:00:00Z").Stdout).To(MatchRegexp(`fact-sale +sale_rejected +published +1\n`))
		p.Expect(p.query(keys)).To(Equal("1,Bakery 2,Diner 3,Hotel"))
		p.Expect(p.query(revenue)).To(Equal("Graz,14.000 Lyon,7.000 Porto,4.000"))

		change("second.sql")
		// The design declares quantity notNull, so a run that reads one of the loaded sales fails.
		p.exec("update sale set quantity = null where id <= 3")
		load(0, "2026-03-04T02:00:00Z")

		p.Expect(p.query(keys)).To(Equal("1,Bakery 2,Diner 3,Hotel 4,Arcade"))
		p.Expect(p.query(`select customer_key, city, to_char(valid_from at time zone 'UTC', 'DD'),
			to_char(valid_to at time zone 'UTC', 'DD') from marts.dim_customer`)).
			To(Equal("1,Lyon,02,04 1,Nice,04, 2,Porto,02, 3,Graz,02,04 4,Turku,04,"))
		p.Expect(p.rows("dim_product")).To(Equal(`1,jam,Jam,food 2,tea,"Green tea",drinks 3,fig,Figs,food`))
		p.Expect(p.query(`select id, month, customer_key, product_key, amount
			from marts.fact_sale join marts.dim_date using (day)`)).To(Equal("1,2026-03,1,2,7.00 2,2026-03,2,1,4.00 " +
			"3,2026-03,3,2,14.00 5,2026-03,1,2,3.50 6,2026-03,1,3,6.00 7,2026-03,4,3,2.00"))
		p.Expect(p.query("select id, failed_check from marts.sale_rejected")).To(Equal("4,priced 8,priced"))
		p.Expect(p.query(revenue)).To(Equal("Nice,16.500 Porto,4.000 Turku,2.000"))

		p.Expect(load(1, "2026-03-05T02:00:00Z", "--full-refresh", "fact-sale")).
			To(complaining("fact-sale failed: .*quantity"))
		p.Expect(p.query("select count(*) from marts.fact_sale")).To(Equal("6"))
	})
}
