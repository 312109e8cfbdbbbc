package cli_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestATableWithNoOwnerNeedsAdopting(t *testing.T) {
	p := newProject(t)
	p.exec("create schema marts; create table marts.ids as select 9 as id")
	p.Expect(p.coal(1, "run")).To(complaining(`ids failed: table "ids" exists and has no owner`))
	p.Expect([]string{p.rows("ids"), p.rows("total")}).To(Equal([]string{"9", "5"}))

	p.require("ids", "select id from orders", "adopt: true")
	p.coal(0, "run")
	p.Expect(p.rows("ids")).To(Equal("1 2"))
}

func TestAnotherDesignNeitherAdoptsNorPrunes(t *testing.T) {
	p := newProject(t)
	p.coal(0, "run")

	p.edit("design.yaml", "{name: shop}", "{name: shop, namespace: rival}")
	p.edit("design.yaml", "{connection: dw}", "{connection: dw, prune: true}")
	p.require("ids", "select items from orders", "adopt: true")
	p.remove("total.yaml")
	p.Expect(p.coal(1, "run")).To(complaining(`ids failed: table "ids" belongs to the design default/shop`))
	p.Expect([]string{p.rows("ids"), p.rows("total")}).To(Equal([]string{"1 2", "5"}))
}

func TestPruneDropsOnlyWhatNoRequirementNeeds(t *testing.T) {
	p := newProject(t)
	p.require("moved", "select id from orders")
	p.coal(0, "run")
	p.exec("create table marts.mine ()")

	p.remove("total.yaml")
	p.coal(0, "run")
	p.Expect(p.tables()).To(Equal("ids mine moved total"))

	p.edit("design.yaml", "{connection: dw}", "{connection: dw, prune: true}")
	p.require("ids", "select typo from orders", "table: elsewhere")
	p.require("moved", "select 1 / items as id from orders", "table: new")
	p.Expect(p.coal(1, "run")).To(complaining(`pruned table "total"`))
	p.Expect(p.tables()).To(Equal("ids mine moved"))

	p.require("moved", "select id from orders", "table: new")
	p.coal(1, "run")
	p.Expect(p.tables()).To(Equal("ids mine new"))

	p.remove("ids.yaml")
	p.remove("moved.yaml")
	p.exec("create view dashboard as table marts.ids")
	p.Expect(p.coal(1, "run")).To(complaining(`prune table "ids": .*view dashboard`))
	p.Expect(p.tables()).To(Equal("ids mine"))
}
