package planner_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/shop"
)

func ephemeral(requirement v1alpha1.InformationRequirement) v1alpha1.InformationRequirement {
	requirement.Spec.Target.Mode = v1alpha1.ModeEphemeral
	return requirement
}

// chain has each reader before its upstream by name.
func chain() requirements {
	return requirements{
		shop.SQL("a-top", "select status, total from warehouse.b_big order by total desc limit 2"),
		ephemeral(shop.SQL("b-big", "select status, total, n from warehouse.c_totals where n > 1")),
		shop.SQL("c-totals", "select status, items, sum(total) as total, count(*) as n from orders group by 1, 2"),
		shop.SQL("d-apart", "select segment, count(*) from customer group by 1"),
	}
}

func TestAReaderStandsOnItsUpstreamHoweverThatIsReordered(t *testing.T) {
	wanted := requirements{
		shop.SQL("coarse", "select status, count(*) as n, sum(total) as total from orders group by 1"),
		shop.SQL("fine", "select status, items, count(*), sum(total) from orders group by 1, 2"),
		shop.SQL("a", "select status from warehouse.coarse where n > 1"),
		shop.SQL("b", "select c.total, o.id from warehouse.coarse c join orders o using (status) where n > 1"),
	}
	for _, order := range permutations(wanted) {
		var design *planner.Design
		for i := range order {
			design = decode(t, encode(t, plan(t, design, order[:i+1]...)))
		}
		v := view{Design: design, summary: design.Summary()}
		result, target := v.only(t, flow.KindResult, "a", "b"), v.only(t, flow.KindTarget, "coarse")
		v.only(t, flow.KindFilter, "a", "b")
		if !slices.Equal(result.Inputs, target.Inputs) || design.Cost().Consolidated > design.Cost().Separate {
			t.Fatalf("the readers are not on the rows that are loaded, or are dearer:\n%s", v.summary.Text())
		}
	}
}

func TestADesignWithReadersIsStoredAndPlannedAgainAsItWas(t *testing.T) {
	want := encode(t, plan(t, nil, chain()...))
	if again := encode(t, plan(t, decode(t, want), chain()...)); !bytes.Equal(again, want) {
		t.Errorf("got %s, want %s", again, want)
	}
}

func TestARefusalReachesEveryReaderAndNoOther(t *testing.T) {
	const blocked = `because requirement "c-totals" is refused: `
	stored := plan(t, nil, chain()...)
	for sql, want := range map[string][3]string{
		"select totl from orders":       {blocked, blocked, `"totl"`},
		"table warehouse.a_top":         thrice("a-top -> b-big -> c-totals -> a-top"),
		"table warehouse.c_totals":      thrice(`"c-totals" reads its own table`),
		"table warehouse.d_aprt":        thrice(`did you mean "d_apart"?`),
		"select 1 as total from orders": {`"b-big" is refused`, `"n" does not exist`, ""},
	} {
		wanted := chain()
		wanted[2].Spec.SQL = sql
		got := decode(t, encode(t, plan(t, stored, wanted...))).Requirements()
		for i, words := range append(want[:], "") {
			kept := got[i].Table == strings.ReplaceAll(got[i].Name, "-", "_")
			if got[i].Accepted != (words == "") || !strings.Contains(got[i].Message, words) || !kept {
				t.Errorf("%s: got %+v, want %q", sql, got[i], words)
			}
		}
	}
	for _, reader := range plan(t, stored, chain()[:2]...).Requirements() {
		if reader.Accepted || !strings.Contains(reader.Message, "warehouse.c_totals does not exist") {
			t.Errorf("once its upstream is removed: %+v", reader)
		}
	}
}

func thrice(words string) [3]string { return [3]string{words, words, words} }

func TestAReaderGetsTheTableOfWhoeverHoldsIt(t *testing.T) {
	holder, rival := shop.SQL("t", "select id from orders"), shop.SQL("a", "select id as other from orders")
	rival.Spec.Target.Table = "t"
	reader := shop.SQL("reader", "table warehouse.t")
	stored := plan(t, nil, holder)
	if got := plan(t, stored, holder, rival, reader).Requirements()[1]; !slices.Equal(got.Reads, []string{"t"}) {
		t.Errorf("got %+v", got)
	}
	holder.Spec.Target.Table, holder.Spec.SQL = "elsewhere", "table none"
	if got := plan(t, stored, holder, rival, reader).Requirements()[1]; got.Accepted || got.Table != "reader" {
		t.Errorf("while the holder cannot move: %+v", got)
	}
}

func TestAChangeGivesNewFingerprintsToItsReadersAndNoOthers(t *testing.T) {
	stored := plan(t, nil, chain()...)
	for changed, want := range [][]string{{"a-top"}, {"a-top", "b-big"}, {"a-top", "b-big", "c-totals"}, {"d-apart"}} {
		wanted := chain()
		wanted[changed].Spec.SQL += " -- edited"
		var got []string
		for i, after := range plan(t, stored, wanted...).Requirements() {
			if after.Fingerprint != stored.Requirements()[i].Fingerprint {
				got = append(got, after.Name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestWorkScansTheTablesThatItDoesNotLoad(t *testing.T) {
	design := plan(t, nil, chain()...)
	for _, c := range []struct {
		work engine.Work
		want string
	}{
		{design.Work([]string{"a-top", "b-big", "c-totals"}), "orders > a_top c_totals"},
		{design.Work([]string{"a-top"}), "c_totals > a_top"},
		{design.WorkAlone("a-top"), "c_totals > a_top"},
		{design.After(planner.Staged{"c_totals": "area"}).Work([]string{"a-top"}), "area > a_top"},
	} {
		var got []string
		for _, read := range c.work.Plan.Reads() {
			got = append(got, read.Table.Location)
		}
		got = append(got, ">")
		for _, load := range c.work.Plan.Loads() {
			got = append(got, load.Table)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("got %v, want %s", got, c.want)
		}
	}
}

func TestADesignOfEphemeralsAloneHasNothingToRun(t *testing.T) {
	files, err := plan(t, nil, ephemeral(shop.SQL("name", "select id as xmin from orders"))).Files()
	if err != nil || len(files) > 0 {
		t.Errorf("got %d files (%v)", len(files), err)
	}
}
