package warehouse_test

import (
	"context"
	"io"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/runner/warehouse"
)

func TestReplacesRowsOnlyWhenPublishing(t *testing.T) {
	onEachSite(t, func(g *WithT, s site) {
		run := open(g, s, shop)
		run.load(target("sales"), "1", "2")
		run.stage(target("sales"), "3")
		again := run.stage(target("sales"), "4")
		g.Expect(s.stagingAreas()).To(HaveLen(1))
		g.Expect(s.rows("sales")).To(Equal([]string{"1", "2"}))

		g.Expect(run.publish(again, run.stage(target("empty")))).To(BeEmpty())
		g.Expect(s.rows("sales")).To(Equal([]string{"4"}))
		g.Expect(s.rows("empty")).To(BeEmpty())
		g.Expect(run.Close(t.Context())).To(Succeed())
		g.Expect(s.stagingAreas()).To(BeEmpty())
	})
}

func TestAShortStagingAreaFailsOnlyItsTable(t *testing.T) {
	onEachSite(t, func(g *WithT, s site) {
		run := open(g, s, shop)
		run.load(target("short"), "1")
		short := run.stage(target("short"), "2")
		short.Rows = 2
		g.Expect(run.publish(short, run.stage(target("whole"), "3"))).To(failing("short", "wrote 2 rows, but 1 arrived"))
		g.Expect(s.rows("short")).To(Equal([]string{"1"}))
		g.Expect(s.rows("whole")).To(Equal([]string{"3"}))
	})
}

func TestPublishesNoTableWithoutThoseThatItReads(t *testing.T) {
	onEachSite(t, func(g *WithT, s site) {
		run := open(g, s, shop)
		run.load(target("far"), "1")
		short, near, far := run.stage(target("short"), "2"), run.stage(target("near"), "2"), run.stage(target("far"), "2")
		short.Rows, near.Reads, far.Reads = 2, []string{"short"}, []string{"near"}
		g.Expect(run.publish(short, near, far)).To(And(HaveLen(3), HaveKey("far")))
		g.Expect(s.rows("far")).To(Equal([]string{"1"}))
	})
}

func TestAdoptsOnlyATableWithNoOwner(t *testing.T) {
	onEachSite(t, func(g *WithT, s site) {
		run, adopting := open(g, s, shop), target("sales")
		adopting.Adopt = true
		s.replaceByHand("sales")
		g.Expect(run.Stage(t.Context(), target("sales"))).Error().To(MatchError(ContainSubstring("has no owner")))
		g.Expect(run.Drop(t.Context(), "sales")).To(MatchError(ContainSubstring("does not belong")))
		g.Expect(s.rows("sales")).To(Equal([]string{"9"}))

		run.load(adopting, "1")
		run.load(target("sales"), "2")
		other := open(g, s, rival)
		g.Expect(other.Stage(t.Context(), adopting)).Error().To(MatchError(ContainSubstring("belongs to the design " + shop)))
		g.Expect(other.Drop(t.Context(), "sales")).To(MatchError(ContainSubstring("does not belong")))
		g.Expect(s.rows("sales")).To(Equal([]string{"2"}))
	})
}

func TestTheFirstDesignToPublishATableKeepsIt(t *testing.T) {
	onEachSite(t, func(g *WithT, s site) {
		slow := open(g, s, shop)
		staged := slow.stage(target("sales"), "1")
		quick := open(g, s, rival)
		quick.load(target("sales"), "2")
		g.Expect(quick.Close(t.Context())).To(Succeed())
		g.Expect(s.stagingAreas()).To(HaveLen(1))
		g.Expect(slow.publish(staged)).To(failing("sales", "belongs to the design "+rival))
		g.Expect(s.rows("sales")).To(Equal([]string{"2"}))
	})
}

func TestListsAndDropsItsOwnTables(t *testing.T) {
	onEachSite(t, func(g *WithT, s site) {
		run, other := open(g, s, shop), open(g, s, rival)
		run.load(target("a"), "1")
		run.load(target("b"), "1")
		other.load(target("c"), "1")
		g.Expect(run.Owned(t.Context())).To(Equal([]warehouse.Holding{target("a").Holding, target("b").Holding}))
		g.Expect(run.Drop(t.Context(), "a")).To(Succeed())
		g.Expect(run.Owned(t.Context())).To(Equal([]warehouse.Holding{target("b").Holding}))
		other.load(target("a"), "2")
	})
}

// cancelOnWrite gives up as soon as a run says that it waits.
type cancelOnWrite context.CancelFunc

func (cancel cancelOnWrite) Write(line []byte) (int, error) {
	cancel()
	return len(line), nil
}

func TestASecondRunWaitsForTheFirst(t *testing.T) {
	onEachSite(t, func(g *WithT, s site) {
		first := open(g, s, shop)
		ctx, cancel := context.WithCancel(t.Context())
		g.Expect(s.open(ctx, shop, cancelOnWrite(cancel))).Error().To(MatchError(context.Canceled))
		g.Expect(first.Close(t.Context())).To(Succeed())
		open(g, s, shop).load(target("sales"), "1")
	})
}

func TestReadsFormatVersion1(t *testing.T) {
	onEachSite(t, func(g *WithT, s site) {
		s.restore(1)
		run := open(g, s, shop)
		g.Expect(run.Owned(t.Context())).To(Equal([]warehouse.Holding{target("sales").Holding}))
		run.load(target("sales"), "2")
		g.Expect(s.rows("sales")).To(Equal([]string{"2"}))
	})
}

func TestRefusesALaterFormat(t *testing.T) {
	onEachSite(t, func(g *WithT, s site) {
		s.restore(99)
		g.Expect(s.open(t.Context(), shop, io.Discard)).Error().To(MatchError(ContainSubstring("format version 99")))
	})
}
