package warehouse_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/runner/warehouse"
)

// inMode is the table sales. The key, if the mode needs one, is the first column.
func inMode(mode warehouse.Mode, columns ...string) warehouse.Target {
	result := target("sales", columns...)
	if result.Mode = mode; mode == warehouse.Merge || mode == warehouse.History {
		result.Keys = []string{result.Columns[0].Name}
	}
	return result
}

// loader is a run on a database, which checks the preview of everything that it loads.
type loader struct {
	*database
	session session
}

func newLoader(t *testing.T) loader {
	t.Helper()
	d := newDatabase(t)
	return loader{d, open(d.WithT, d, shop)}
}

// load returns the rows that the run reports.
func (l loader) load(day int, target warehouse.Target, rows ...string) int64 {
	l.THelper()
	run := l.session.on(day)
	staged := run.stage(target, rows...)
	preview, err := run.Preview(context.Background(), run.run, staged)
	l.Expect(err).NotTo(HaveOccurred())
	foreseen := l.rows(preview)
	publication, err := run.Publish(context.Background(), run.run, []warehouse.Staged{staged})
	l.Expect(publication.Failed, err).To(BeEmpty())

	var names []string
	for _, column := range target.Columns {
		names = append(names, `"`+strings.ReplaceAll(column.Name, `"`, `""`)+`"`)
	}
	if target.Mode == warehouse.History {
		names = append(names, "valid_from", "valid_to")
	}
	l.Expect(l.query(fmt.Sprintf("select trim(row(%s)::text, '()') from %s order by 1",
		strings.Join(names, ", "), l.qualify(target.Table)))).To(Equal(foreseen), "the preview")
	return publication.Rows[target.Table]
}

// refusal is why a load fails, which must leave the table as it was.
func (l loader) refusal(day int, target warehouse.Target, rows ...string) string {
	l.THelper()
	before, run := l.rows(target.Table), l.session.on(day)
	failed := run.publish(run.stage(target, rows...))
	l.Expect(failed).To(HaveKey(target.Table))
	l.Expect(l.rows(target.Table)).To(Equal(before))
	return failed[target.Table].Error()
}

// sales has the table's rows, with only the day for a midnight in January 2030.
func (l loader) sales() string {
	return strings.NewReplacer(`"2030-01-`, "@", ` 00:00:00+00"`, "").Replace(strings.Join(l.rows("sales"), " "))
}

func TestARetryAppendsNothingEvenAfterOtherRuns(t *testing.T) {
	l, sales := newLoader(t), inMode(warehouse.Append)
	l.Expect(l.load(1, sales, "1", "1")).To(BeEquivalentTo(2))
	l.load(2, sales, "1")
	l.Expect(l.load(1, sales, "7")).To(BeEquivalentTo(2), "the rows of its first try")
	sales.RunID = "day-2"
	l.load(3, sales, "7")
	l.Expect(l.sales()).To(Equal("1 1 1"))

	l.exec("drop table marts.sales")
	l.load(1, inMode(warehouse.Append), "8")
	l.load(2, inMode(warehouse.Append), "9")
	l.Expect(l.sales()).To(Equal("8 9"))
}

func TestMergeRewritesOnlyWhatChanged(t *testing.T) {
	l, sales := newLoader(t), inMode(warehouse.Merge, "id", "n")
	l.load(1, sales, "1,10", "2,", "3,30", "4,40")
	l.exec("create table places as select id, ctid as place from marts.sales")
	l.Expect(l.load(2, sales, "1,11", "2,", "3,30", "5,")).To(BeEquivalentTo(2))
	l.Expect(l.sales()).To(Equal("1,11 2, 3,30 4,40 5,"))
	l.Expect(l.query("select id::text from marts.sales s join places using (id) where s.ctid = place")).
		To(ConsistOf("2", "3", "4"))
}

func TestABadKeyFailsAndIsShown(t *testing.T) {
	for _, mode := range []warehouse.Mode{warehouse.Merge, warehouse.History} {
		l, sales := newLoader(t), inMode(mode, "id", "city:text", "n")
		sales.Keys = []string{"city", "id"}
		l.Expect(l.session.publish(l.session.stage(sales, "1,a,1", "1,a,1"))).To(failing("sales", "is repeated"))
		l.load(1, sales, "1,a,1", "1,b,1")
		l.Expect(l.refusal(2, sales, "2,Oslo,1", "2,Oslo,2")).To(ContainSubstring("(city, id)=(Oslo, 2) is repeated"))
		l.Expect(l.refusal(2, sales, ",Oslo,1")).To(ContainSubstring("(city, id)=(Oslo, NULL) has a NULL"))
	}
}

func TestAHistoryStaysInOrderWhenTheClockGoesBack(t *testing.T) {
	l, sales := newLoader(t), inMode(warehouse.History, "id", "n")
	l.load(5, sales, "1,10")
	l.load(3, sales, "1,11")
	sales.RunID = "the same instant"
	l.load(5, sales, "1,12")
	l.Expect(l.query(`select concat_ws(' ', n, to_char(valid_from, 'DD.US'), to_char(valid_to, 'DD.US'))
		from marts.sales order by valid_from`)).
		To(Equal([]string{"10 05.000000 05.000001", "11 05.000001 05.000002", "12 05.000002"}))
}

// model is what each mode should make of runs whose rows are "KEY,VALUE".
type model struct {
	latest, open map[string]string
	all, closed  []string
}

func (m *model) load(day int, rows map[string]string) {
	at := fmt.Sprintf("@%02d", day)
	for key, version := range m.open {
		if !strings.HasPrefix(version, rows[key]+",@") {
			m.closed = append(m.closed, version+at)
			delete(m.open, key)
		}
	}
	for key, row := range rows {
		m.all, m.latest[key] = append(m.all, row), row
		if m.open[key] == "" {
			m.open[key] = row + "," + at + ","
		}
	}
}

func (m *model) rows(mode warehouse.Mode) []string {
	return map[warehouse.Mode][]string{
		warehouse.Append:  m.all,
		warehouse.Merge:   slices.Collect(maps.Values(m.latest)),
		warehouse.History: slices.AppendSeq(slices.Clone(m.closed), maps.Values(m.open)),
	}[mode]
}

func TestEachModeFollowsItsModelThroughRetriesAndRefreshes(t *testing.T) {
	for seed, mode := range []warehouse.Mode{warehouse.Append, warehouse.Merge, warehouse.History} {
		l, random := newLoader(t), rand.New(rand.NewPCG(uint64(seed), 0))
		var (
			want    model
			targets []warehouse.Target
		)
		sales := inMode(mode, "id", "n")
		for day := 1; day <= 20; day++ {
			rows := map[string]string{}
			for range random.IntN(7) {
				key := fmt.Sprint(random.IntN(4))
				rows[key] = key + "," + []string{"", "1", "2"}[random.IntN(3)]
			}
			if sales.Refresh = day == 8; day == 14 {
				sales.FullRefresh = "again"
			}
			if day == 1 || day == 8 || day == 14 {
				want = model{latest: map[string]string{}, open: map[string]string{}}
			}
			want.load(day, rows)
			l.load(day, sales, slices.Sorted(maps.Values(rows))...)
			targets = append(targets, sales)
			for _, retried := range []int{random.IntN(day), min(day-1, 7), min(day-1, 13)} {
				l.load(retried+1, targets[retried], "9,9")
			}
			l.Expect(strings.Fields(l.sales())).To(ConsistOf(want.rows(mode)), "%s on day %d", mode, day)
		}
	}
}

func TestARefreshUnderAUsedIDStillHappensOnce(t *testing.T) {
	l, sales := newLoader(t), inMode(warehouse.Append)
	l.load(1, sales, "1")
	sales.FullRefresh = "a"
	l.load(1, sales, "2")
	l.Expect(l.sales()).To(Equal("2"))
	sales.FullRefresh = "b"
	l.load(2, sales, "3")
	sales.FullRefresh = "a"
	l.load(1, sales, "4")
	l.Expect(l.sales()).To(Equal("3"))
	sales.FullRefresh = ""
	l.load(3, sales, "5")
	l.Expect(l.sales()).To(Equal("3 5"))
}

func TestARequirementsTablesArePublishedAllOrNone(t *testing.T) {
	onEachSite(t, func(g *WithT, s site) {
		run, rejected := open(g, s, shop), target("rejected")
		rejected.Requirement = target("sales").Requirement
		run.load(target("sales"), "1")
		short, reader := run.stage(rejected, "2"), run.stage(target("reader"), "2")
		short.Rows, reader.Reads = 2, []string{"sales"}
		g.Expect(run.publish(run.stage(target("sales"), "2"), short, reader, run.stage(target("other"), "2"))).To(And(
			HaveLen(3), HaveKey("reader"), HaveKeyWithValue("sales", MatchError(ContainSubstring(`table "rejected"`)))))
		g.Expect(s.rows("sales")).To(Equal([]string{"1"}))
		g.Expect(s.rows("other")).To(Equal([]string{"2"}))
	})
}

func TestARolledBackAppendCanBeRetried(t *testing.T) {
	l, sales, rejected := newLoader(t), inMode(warehouse.Append), target("rejected")
	rejected.Requirement = sales.Requirement
	l.load(1, sales, "1")
	run := l.session.on(2)
	short := run.stage(rejected)
	short.Rows = 1
	l.Expect(run.publish(run.stage(sales, "2"), short)).To(HaveLen(2))
	l.load(2, sales, "2")
	l.Expect(l.sales()).To(Equal("1 2"))
}

func TestOnlyReplacedTablesArePrunable(t *testing.T) {
	l := newLoader(t)
	l.load(1, inMode(warehouse.Append), "1")
	l.load(1, target("report"), "1")
	l.Expect(l.session.StageKeys(t.Context(), "keys")).Error().NotTo(HaveOccurred())
	l.Expect(l.session.Owned(t.Context())).To(HaveLen(3))
	l.Expect(l.session.Prunable(t.Context())).To(ConsistOf(target("report").Holding))
}

func TestAPreviewGoesWithItsRunOrTheNext(t *testing.T) {
	l := newLoader(t)
	const views = "select viewname::text from pg_views where schemaname = 'marts'"
	preview := func(run session) {
		l.Expect(run.Preview(t.Context(), run.run, run.stage(inMode(warehouse.Append), "1"))).NotTo(BeEmpty())
	}
	preview(l.session)
	preview(l.session)
	l.Expect(l.query(views)).To(HaveLen(1))
	l.exec(`select pg_terminate_backend(pid, 60000) from pg_stat_activity
		where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()`)
	next := open(l.WithT, l.database, shop)
	l.Expect(l.query(views)).To(BeEmpty())
	preview(next)
	l.Expect(next.Close(t.Context())).To(Succeed())
	l.Expect(append(l.query(views), l.stagingAreas()...)).To(BeEmpty())
}

func TestNamesStayTextInEveryMode(t *testing.T) {
	for _, mode := range []warehouse.Mode{warehouse.Append, warehouse.Merge, warehouse.History} {
		d := newDatabase(t)
		d.schema = `Märts "x"; %s --`
		l, table := loader{d, open(d.WithT, d, shop)}, inMode(mode, `a" %d '`, "t", "s", "c1", "place")
		table.Table, table.FullRefresh = `Sales'; "drop" $1 %s\`, `'\`
		l.load(1, table, "1,2,3,4,5")
		table.Columns = append(table.Columns, target("", "$1").Columns...)
		if mode == warehouse.Append {
			table.Overlap = &warehouse.Overlap{Column: table.Columns[0].Name, After: "0"}
		}
		l.load(2, table, "1,2,3,4,5,6")
		l.Expect(l.query(`select "$1"::text from ` + l.qualify(table.Table) + ` where "$1" > 0`)).To(ConsistOf("6"))
	}
}

func TestFilesOnlyReplace(t *testing.T) {
	f := newFolder(t)
	run, refused := open(f.WithT, f, shop), MatchError(ContainSubstring("needs a PostgreSQL warehouse"))
	f.Expect(run.Stage(t.Context(), inMode(warehouse.Append))).Error().To(refused)
	f.Expect(run.StageKeys(t.Context(), "keys")).Error().To(refused)
	f.Expect(run.Watermark(t.Context(), run.run, inMode(warehouse.Append), "n", "")).Error().To(refused)
}

func TestAnEmptyTableIsNotScannedForEachRowThatFillsIt(t *testing.T) {
	rows := make([]string, 1000)
	for i := range rows {
		rows[i] = fmt.Sprint(i)
	}
	for _, mode := range []warehouse.Mode{warehouse.Merge, warehouse.History} {
		l := newLoader(t)
		l.load(1, inMode(mode))
		l.exec(`create table scans (n bigint);
			create function count_scans() returns trigger language plpgsql as
				'begin insert into scans values (pg_stat_get_xact_numscans(tg_relid)); return null; end';
			create trigger counted after insert on marts.sales execute function count_scans()`)
		l.Expect(l.load(2, inMode(mode), rows...)).To(BeEquivalentTo(len(rows)))
		l.Expect(l.query("select (n between 1 and 20)::text from scans")).To(ConsistOf("true"), string(mode))
	}
}

func TestATableFromABackupIsNotRefreshedForAnOldValue(t *testing.T) {
	l, sales := newLoader(t), inMode(warehouse.Append)
	sales.FullRefresh = "long ago"
	l.load(1, sales, "1")
	l.replaceByHand("sales")
	sales.Adopt = true
	l.load(2, sales, "2")
	l.Expect(l.sales()).To(Equal("2 9"))
}
