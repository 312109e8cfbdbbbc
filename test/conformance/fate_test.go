package conformance_test

import (
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/shop"
)

func TestAFailureOnTheDataStopsNoNeighbour(t *testing.T) {
	db := newShop(t)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		db.check(t, shop.Design(engine), readCases(t, "failures"))
	})
}

func TestABrokenDeclarationFailsOnlyThoseWhoRelyOnIt(t *testing.T) {
	db := newShop(t)
	db.exec(t, `alter table country drop constraint country_pkey; insert into country values ('ES', 'Spain', 'Europe');
		alter table customer alter joined drop not null; update customer set joined = null where id = 7`)
	byCountry := &v1alpha1.InformationRequirementSpec{
		Fact: "orders", Dimensions: []v1alpha1.NamedExpression{{Name: "country", Expression: "ship_to.name"}},
	}
	cases := []testCase{
		{Name: "by-key", Spec: byCountry, Fails: []string{"country", "ES"}},
		{Name: "by-join", SQL: "select n.name, count(*) from orders o left join country n on n.code = o.ship_to group by 1"},
		// Merged, the first reads a join that looks countries up for the second.
		{Name: "lacks-it", SQL: "select o.status, count(*) from line join orders o on o.id = order_id group by 1"},
		{Name: "has-it", SQL: `select n.name, count(*) from line join orders o on o.id = order_id
			join country n on n.code = o.bill_to group by 1`},
		// The coarse one is merged to read the fine one, and so the column that it never asked for.
		{Name: "fine", SQL: "select vip, extract(year from joined) from customer group by 1, 2", Fails: []string{"joined"}},
		{Name: "coarse", SQL: "select vip, count(*) from customer group by 1"},
	}
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) { db.check(t, shop.Design(engine), cases) })
}
