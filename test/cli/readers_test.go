package cli_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAReaderIsNotPublishedWithoutItsUpstream(t *testing.T) {
	p := newProject(t)
	p.require("highest", "select max(id) as id from warehouse.ids")
	p.coal(0, "run")

	p.exec("alter table marts.ids add check (id < 3); insert into orders values (3, 1)")
	p.Expect(p.coal(1, "run")).To(complaining(`highest failed: warehouse.ids .*"ids" failed: .*check constraint`))
	p.Expect([]string{p.rows("ids"), p.rows("highest"), p.rows("total")}).To(Equal([]string{"1 2", "2", "6"}))

	p.remove("ids.yaml")
	p.edit("design.yaml", "{connection: dw}", "{connection: dw, prune: true}")
	p.Expect(p.coal(1, "run")).To(complaining(`highest was refused: .*warehouse.ids does not exist`))
	p.Expect(p.tables()).To(Equal("highest total"))
}

func TestARequirementThatBecomesEphemeralLosesItsTable(t *testing.T) {
	p := newProject(t)
	p.edit("design.yaml", "{connection: dw}", "{connection: dw, prune: true}")
	p.coal(0, "run")

	p.require("ids", "select id from orders", "mode: Ephemeral")
	p.require("highest", "select max(id) as id from warehouse.ids")
	p.Expect(p.coal(0, "plan").Stdout).To(MatchRegexp(`ids +ids +Ephemeral`))
	p.Expect(p.coal(0, "run", "--separate").Stdout).NotTo(ContainSubstring("ids"))
	p.Expect([]string{p.tables(), p.rows("highest")}).To(Equal([]string{"highest total", "2"}))

	p.coal(0, "export", "--format", "sql", "--out", p.path("out"))
	p.Expect(p.read("out/main.sql")).To(And(ContainSubstring(`"marts"."highest"`), Not(ContainSubstring(`"marts"."ids"`))))
}
