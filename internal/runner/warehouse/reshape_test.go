package warehouse_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/runner/warehouse"
)

func needingRefresh(cause string) OmegaMatcher {
	return And(ContainSubstring(cause), ContainSubstring("target.fullRefresh"))
}

func TestANewColumnGoesAtTheEndAndSparesViews(t *testing.T) {
	for mode, want := range map[warehouse.Mode]string{
		warehouse.Append:  "1,10, 1,10,5 2,20,",
		warehouse.Merge:   "1,10,5 2,20,",
		warehouse.History: "1,10,@01,@02, 1,10,@02,,5 2,20,@01,@02,",
	} {
		l := newLoader(t)
		l.load(1, inMode(mode, "id", "n"), "1,10", "2,20")
		l.exec("create view dashboard as select n from marts.sales; create index by_n on marts.sales (n)")
		wider := inMode(mode, "id", "between", "n")
		l.load(2, wider, "1,5,10")
		l.Expect(l.sales()).To(Equal(want))

		wider.Refresh = true
		l.load(3, wider, "3,6,30")
		l.Expect(l.query("select n::text from dashboard")).To(ConsistOf("30"))
		l.Expect(l.query("select indexname::text from pg_indexes where tablename = 'sales'")).To(ConsistOf("by_n"))
	}
}

func TestATypeChangesOnlyIfNoValueDoes(t *testing.T) {
	l := newLoader(t)
	for _, c := range []struct{ from, value, to, becomes string }{
		{"integer", "7", "bigint", "7"},
		{"bigint", "7", "numeric(12,2)", "7.00"},
		{"bigint", "7", "smallint", "7"},
		{"numeric(4,1)", "1.5", "numeric", "1.5"},
		{"varchar(3)", "abc", "text", "abc"},
		{"date", "2024-01-02", "timestamp", `"2024-01-02 00:00:00"`},
		{"real", "0.5", "double precision", "0.5"},
		{"boolean", "", "date", ""},
		{"bigint", "3000000000", "integer", "refused"},
		{"bigint", "9007199254740993", "double precision", "refused"},
		{"numeric", "1.25", "numeric(4,1)", "refused"},
		{"text", "abcd", "varchar(3)", "refused"},
		{"text", "a ", "character(3)", "refused"},
		{"text", "07", "integer", "refused"},
		{"boolean", "true", "date", "refused"},
		{"timestamp", "2024-01-02 10:00", "date", "refused"},
		{"timestamp", "2024-01-02 10:00", "timestamptz", "refused"},
	} {
		l.exec("drop table if exists marts.sales")
		l.load(1, inMode(warehouse.Append, "id", "v:"+c.from), "1,"+c.value)
		changed := inMode(warehouse.Append, "id", "v")
		changed.Columns[1].Type = expr.Type{Kind: expr.Kind(c.to)}
		if c.becomes == "refused" {
			l.Expect(l.refusal(2, changed)).To(needingRefresh(`column "v" cannot change`), "%v", c)
			changed.FullRefresh = "now"
			l.load(2, changed, "2,")
			l.Expect(l.sales()).To(Equal("2,"))
		} else {
			l.load(2, changed)
			l.Expect(l.sales()).To(Equal("1,"+c.becomes), "%v", c)
		}
	}
}

func TestOnlyAColumnWithNoValuesIsDropped(t *testing.T) {
	l := newLoader(t)
	l.load(1, inMode(warehouse.Append, "id", "unused", "n"), "1,,10")
	l.Expect(l.refusal(2, inMode(warehouse.Append, "id", "renamed"), "2,20")).To(needingRefresh(`column "n"`))
	l.load(2, inMode(warehouse.Append, "n", "id"), "20,2")
	l.Expect(l.sales()).To(Equal("1,10 2,20"))
}

func TestAChangeOfModeLosesNothing(t *testing.T) {
	for change, want := range map[string]string{
		"Replace Append":  "1,10 1,11 2,20",
		"Replace Merge":   "1,11 2,20",
		"Replace History": "1,10,@01,@03 1,11,@03, 2,20,@01,@03",
		"Append Merge":    "1,11 2,20",
		"Append History":  "1,10,@01,@03 1,11,@03, 2,20,@01,@03",
		"Merge Append":    "1,10 1,11 2,20",
		"Append Replace":  "",
		"Merge Replace":   "",
		"History Replace": "",
		"History Merge":   "",
	} {
		from, to, _ := strings.Cut(change, " ")
		l, changed := newLoader(t), inMode(warehouse.Mode(to), "id", "n")
		l.load(1, inMode(warehouse.Mode(from), "id", "n"), "1,10", "2,20")
		if want == "" {
			l.Expect(l.refusal(3, changed, "1,11")).To(needingRefresh("the mode "+from), change)
			changed.FullRefresh, want = "now", "1,11"
		}
		l.load(3, changed, "1,11")
		l.Expect(l.sales()).To(Equal(want), change)
	}
}

func TestNewKeysMustFitTheRowsThatAreHeld(t *testing.T) {
	for _, mode := range []warehouse.Mode{warehouse.Merge, warehouse.History} {
		l, sales := newLoader(t), inMode(mode, "id", "n", "code")
		l.load(1, sales, "1,9,100")
		l.load(2, sales, "1,10,100", "2,10,200")
		sales.Keys = []string{"n"}
		l.Expect(l.refusal(3, sales)).To(needingRefresh("(n)=(10) is repeated"))
		l.Expect(l.refusal(3, inMode(mode, "new", "id", "n", "code"))).To(needingRefresh("(new)=(NULL)"))
		sales.Keys = []string{"code"}
		l.Expect(l.load(3, sales, "1,10,100", "3,10,200")).To(BeEquivalentTo(1))
	}
}

func TestAnAdoptedTableKeepsItsRowsIfItAccumulates(t *testing.T) {
	l, sales := newLoader(t), inMode(warehouse.Append)
	l.replaceByHand("sales")
	l.Expect(l.watermark(sales, "n", "")).To(BeEmpty())
	sales.Adopt = true
	l.Expect(l.watermark(sales, "n", "")).To(Equal("9"))
	l.load(1, sales, "10")
	l.Expect(l.sales()).To(Equal("10 9"))

	l.exec(`drop table marts.sales; create table marts.sales (n integer, valid_from timestamptz, valid_to timestamptz);
		insert into marts.sales values (1, '2030-01-01', '2030-01-02'), (1, '2030-01-02', '9999-12-31')`)
	sales = inMode(warehouse.History)
	sales.Adopt = true
	l.Expect(l.refusal(3, sales, "1")).To(needingRefresh("a NULL valid_to"))
	l.exec("update marts.sales set valid_to = null where valid_to = '9999-12-31'")
	l.load(3, sales, "1", "2")
	l.Expect(l.sales()).To(Equal("1,@01,@02 1,@02, 2,@03,"))
}
