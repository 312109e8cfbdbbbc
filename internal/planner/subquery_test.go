package planner_test

import (
	"testing"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/test/shop"
)

func TestSubqueriesTiedByEqualitiesShareAnAggregateWithAReport(t *testing.T) {
	inEveryOrder(t, requirements{
		shop.SQL("counted", "select id, (select count(*) from orders where customer_id = c.id) from customer c"),
		shop.SQL("idle", "select id from customer c where not exists (select from orders where customer_id = c.id)"),
		shop.SQL("spent", "select customer_id, sum(total) from orders group by 1"),
	}, func(t *testing.T, design view) {
		design.only(t, flow.KindAggregate, "counted", "idle", "spent")
	})
}

func TestExistsAndInAreTheJoinThatTheyMean(t *testing.T) {
	inEveryOrder(t, requirements{
		shop.SQL("exists", "select name from customer c where exists (select from orders where customer_id = c.id)"),
		shop.SQL("in", "select segment from customer where id in (select customer_id from orders)"),
		shop.SQL("join", "select vip from customer join (select distinct customer_id from orders) o on customer_id = id"),
	}, func(t *testing.T, design view) {
		design.only(t, flow.KindJoin, "exists", "in", "join")
	})
}
