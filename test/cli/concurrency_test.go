package cli_test

import (
	"os"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

// The locks that stall a run: while it reads, and when it has replaced the rows of ids but not committed.
const (
	whileReading    = "orders in access exclusive mode"
	whilePublishing = "marts.total in share mode"
)

// stalledRun publishes once, adds an order, and starts a second run that waits on a lock until it is released.
func (p *project) stalledRun(lock string, arguments ...string) (run *process, release func()) {
	p.coal(0, "run")
	p.exec("insert into orders values (3, 1)")
	holder := p.connect()
	p.Expect(holder.Exec(p.t.Context(), "begin; lock table "+lock)).Error().NotTo(HaveOccurred())
	run = p.start(append([]string{"run", "-f", p.folder}, arguments...)...)
	p.Eventually(p.query).
		WithArguments("select pid from pg_stat_activity where datname = current_database() and wait_event = 'relation'").
		ShouldNot(BeEmpty())
	return run, func() { p.Expect(holder.Close(p.t.Context())).To(Succeed()) }
}

func (p *project) bothTables() string { return p.rows("ids") + " / " + p.rows("total") }

const (
	oldRows = "1 2 / 5"
	newRows = "1 2 3 / 6"
)

func TestReadersSeeTheOldRowsUntilAllTablesArePublished(t *testing.T) {
	p := newProject(t)
	run, release := p.stalledRun(whilePublishing)
	p.exec("begin isolation level repeatable read")
	p.Expect(p.bothTables()).To(Equal(oldRows))

	release()
	run.exits(0)
	p.Expect(p.bothTables()).To(Equal(oldRows))
	p.exec("commit")
	p.Expect(p.bothTables()).To(Equal(newRows))
}

func TestASecondRunWaitsAndThenReadsAfresh(t *testing.T) {
	p := newProject(t)
	first, release := p.stalledRun(whilePublishing)
	second := p.start("run", "-f", p.folder)
	p.Eventually(second.stderr).Should(gbytes.Say("waiting for another run of default/shop"))
	p.exec("insert into orders values (4, 1)")

	release()
	first.exits(0)
	second.exits(0)
	p.Expect(p.bothTables()).To(Equal("1 2 3 4 / 7"))
}

func TestAKilledRunLosesNothingAndTheNextTidiesUp(t *testing.T) {
	for _, moment := range []string{whileReading, whilePublishing} {
		t.Run(moment, func(t *testing.T) {
			p := newProject(t)
			run, release := p.stalledRun(moment)
			p.Expect(run.command.Process.Kill()).To(Succeed())
			run.exits(-1)
			release()
			p.Expect(p.bothTables()).To(Equal(oldRows))
			p.Expect(p.tables()).To(ContainSubstring("_coal_stage_"))

			p.coal(0, "run")
			p.Expect(p.bothTables()).To(Equal(newRows))
			p.Expect(p.tables()).To(Equal("ids total"))
		})
	}
}

func TestASignalEndsARunCleanly(t *testing.T) {
	for moment, signal := range map[string]os.Signal{whileReading: os.Interrupt, whilePublishing: syscall.SIGTERM} {
		t.Run(moment, func(t *testing.T) {
			p := newProject(t)
			run, release := p.stalledRun(moment)
			p.Expect(run.command.Process.Signal(signal)).To(Succeed())
			p.Expect(run.exits(1)).To(complaining("the run was interrupted"))
			release()
			p.Expect(p.bothTables()).To(Equal(oldRows))
			p.Expect(p.tables()).To(Equal("ids total"))
		})
	}
}
