package warehouse_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/runner/warehouse"
)

// watermark is empty if none is found.
func (l loader) watermark(target warehouse.Target, column, lookback string) (string, error) {
	return l.session.Watermark(context.Background(), l.session.on(9).run, target, column, lookback)
}

func TestAWatermarkIsTheGreatestValueLessTheLookback(t *testing.T) {
	d := newDatabase(t)
	d.uri += "&timezone=Europe/Madrid&datestyle=German"
	l := loader{d, open(d.WithT, d, shop)}
	for _, c := range []struct{ typ, greatest, other, lookback, want string }{
		{"integer", "10", "9", "", "10"},
		{"integer", "10", "", "2.5", "7"},
		{"smallint", "-32000", "", "1000", "-32768"},
		{"bigint", "9223372036854775807", "", "1", "9223372036854775806"},
		{"numeric(6,2)", "10.25", "NaN", "0.5", "9.75"},
		{"date", "2024-03-01", "infinity", "", "2024-03-01"},
		{"date", "2024-03-01", "", "2 hours", "2024-02-29"},
		{"timestamp", "2024-03-01 10:00:00.000001", "", "1 month", "2024-02-01 10:00:00.000001"},
		{"timestamptz", "2024-03-31 12:00+02", "", "1 day", "2024-03-30 10:00:00+00"},
		{"date", "", "", "1 day", ""},
	} {
		sales := inMode(warehouse.Append, "id", "v:"+c.typ)
		l.exec("drop table if exists marts.sales")
		l.load(1, sales, "1,"+c.greatest, "2,"+c.other)
		l.Expect(l.watermark(sales, "v", c.lookback)).To(Equal(c.want), "%v", c)
	}
	for lookback, cause := range map[string]string{"-1 day": "negative", "'; select": "invalid input"} {
		l.Expect(l.watermark(inMode(warehouse.Append), "v", lookback)).Error().To(MatchError(ContainSubstring(cause)))
	}
}

func TestThereIsNoWatermarkInRowsThatWillNotStay(t *testing.T) {
	l, sales := newLoader(t), inMode(warehouse.Append)
	l.Expect(l.watermark(sales, "n", "")).To(BeEmpty())
	sales.FullRefresh = "first"
	l.load(1, sales, "5")
	l.Expect(l.watermark(sales, "n", "")).To(Equal("5"))
	l.Expect(l.watermark(sales, "absent", "")).To(BeEmpty())

	byRun, bySpec := sales, sales
	byRun.Refresh, bySpec.FullRefresh = true, "second"
	l.Expect(l.watermark(byRun, "n", "")).To(BeEmpty())
	l.Expect(l.watermark(bySpec, "n", "")).To(BeEmpty())
	l.Expect(loader{l.database, open(l.WithT, l.database, rival)}.watermark(sales, "n", "")).To(BeEmpty())
}

func TestAnOverlapAddsOnlyTheRowsThatCameLate(t *testing.T) {
	l, sales := newLoader(t), inMode(warehouse.Append, "at", "n")
	sales.Overlap = &warehouse.Overlap{Column: "at"}
	l.load(1, sales, "1,1", "2,", "3,1", "3,1")
	sales.Overlap.After = "1"
	l.Expect(l.load(2, sales, "2,", "2,2", "3,1", "3,1", "3,1", "4,1")).To(BeEquivalentTo(3))
	l.Expect(l.sales()).To(Equal("1,1 2, 2,2 3,1 3,1 3,1 4,1"))
}

func TestANewColumnDoesNotRepeatTheRowsThatAreReadAgain(t *testing.T) {
	l := newLoader(t)
	l.load(1, inMode(warehouse.Append, "at", "n"), "1,1", "2,", "3,1", "3,1", "4,1")
	wider := inMode(warehouse.Append, "at", "n:bigint", "new")
	wider.Overlap = &warehouse.Overlap{Column: "at", After: "1"}
	for day, added := range []int64{2, 0} {
		l.Expect(l.load(day+2, wider, "2,,7", "3,1,7", "4,1,7", "4,1,8", "5,1,7")).To(Equal(added))
		l.Expect(l.sales()).To(Equal("1,1, 2,,7 3,1, 3,1,7 4,1,7 4,1,8 5,1,7"))
	}
}

func TestANewWatermarkColumnDoesNotDoubleTheTable(t *testing.T) {
	l := newLoader(t)
	l.load(1, inMode(warehouse.Append, "id"), "1", "2")
	marked := inMode(warehouse.Append, "id", "at")
	marked.Overlap = &warehouse.Overlap{Column: "at"}
	l.load(2, marked, "2,20", "3,30")
	l.Expect(l.sales()).To(Equal("1, 2,20 3,30"))
}

func TestAnOverlapRecognizesRowsWhateverTheirUnsteadyColumnsHold(t *testing.T) {
	l, sales := newLoader(t), inMode(warehouse.Append, "at", "stamp", "n")
	sales.Overlap = &warehouse.Overlap{Column: "at", Unsteady: []string{"at", "stamp"}}
	l.load(1, sales, "1,7,1", "2,7,1", "2,7,")
	sales.Overlap.After = "1"
	l.Expect(l.load(2, sales, "2,8,1", "2,9,1", "2,8,", "2,8,2", "3,8,1")).To(BeEquivalentTo(3))
	l.Expect(l.sales()).To(Equal("1,7,1 2,7, 2,7,1 2,8,2 2,9,1 3,8,1"))

	wider := inMode(warehouse.Append, "at", "stamp", "n", "new")
	wider.Overlap = &warehouse.Overlap{Column: "at", After: "2", Unsteady: []string{"stamp"}}
	l.Expect(l.load(3, wider, "3,9,1,5")).To(BeZero())
	l.Expect(l.sales()).To(HaveSuffix("2,9,1, 3,9,1,5"))
}
