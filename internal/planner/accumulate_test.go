package planner_test

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/shop"
)

// declared returns a requirement of the shop, from the fields of its spec.
func declared(name, fields string) v1alpha1.InformationRequirement {
	requirement := shop.SQL(name, "")
	if err := yaml.UnmarshalStrict([]byte("{"+fields+"}"), &requirement.Spec); err != nil {
		panic(err)
	}
	return requirement
}

func appending(name, column, form string) v1alpha1.InformationRequirement {
	return declared(name, "target: {mode: Append, watermark: {column: "+column+"}}, "+form)
}

func TestATargetThatCannotBeLoadedIsRefused(t *testing.T) {
	const sql = `, sql: "select id, status, total / 3 as third, placed as valid_to from orders"`
	for target, cause := range map[string]string{
		"mode: Merge":                               "need keys",
		"mode: Append, keys: [id]":                  "no other mode takes them",
		"mode: Merge, keys: [idd]":                  `target.keys: the result has no column "idd"`,
		"mode: Merge, keys: [id, id]":               `"id" more than once`,
		"mode: History, keys: [id]":                 `adds a column "valid_to" itself`,
		"watermark: {column: id}":                   "needs the mode Append or Merge",
		"mode: Append, watermark: {column: placed}": `target.watermark: the result has no column "placed"`,
		"mode: Append, watermark: {column: status}": "has type text",
		"mode: Append, watermark: {column: third}":  "an exact number",
	} {
		checkRefused(t, declared("bad", "target: {"+target+"}"+sql), cause)
	}
	checkRefused(t, appending("bad", "id, lookback: 2 days", "sql: table refund"), "must be a number")
	checkRefused(t, declared("bad", "redundancy: 2"+sql), "not 1, 3 or 5")
	checkRefused(t, declared("bad", "target: {mode: Ephemeral}, "+quarantining("q")), `cannot load "q"`)
	checkRefused(t, declared("bad", keying("bad")), "also a table that the requirement loads")
}

func TestAWarehouseOfFilesOnlyReplaces(t *testing.T) {
	design := shop.Design(v1alpha1.EngineDuckDB)
	design.Spec.Connections[1] = v1alpha1.Connection{Name: "dw", Files: &v1alpha1.FilesConnection{Path: "out"}}
	planned, err := planner.Plan(design, requirements{
		appending("a", "id", "sql: table refund"), declared("b", keying("keys")), declared("c", quarantining("q")),
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, got := range planned.Requirements() {
		if refused := i < 2; got.Accepted == refused || strings.Contains(got.Message, "in PostgreSQL") != refused {
			t.Errorf("%+v", got)
		}
	}
}

// bounds returns what a run of all requirements asks of each source, when every watermark is the given one.
func bounds(t *testing.T, mark string, wanted ...v1alpha1.InformationRequirement) string {
	t.Helper()
	design, marks := plan(t, nil, wanted...), physical.Watermarks{}
	var names, asked []string
	for _, requirement := range design.Requirements() {
		if names = append(names, requirement.Name); !requirement.Accepted {
			t.Fatal(requirement.Message)
		}
		if requirement.Watermark != nil {
			value, err := requirement.Watermark.Parse(strings.ReplaceAll(mark, "N", fmt.Sprint(len(names))))
			if err != nil {
				t.Fatal(err)
			}
			marks[requirement.Table] = value
		}
	}
	for _, read := range design.Since(marks).Work(names).Plan.Reads() {
		for _, bound := range read.After {
			asked = append(asked, fmt.Sprintf("%s.%s > %s", read.Table.Name, bound.Column.Name, bound.Value.Value()))
		}
	}
	slices.Sort(asked)
	return strings.Join(asked, ", ")
}

func TestAWatermarkBoundsTheSourceWhereThatIsRight(t *testing.T) {
	for sql, want := range map[string]string{
		"select id as w from orders":                                                 "orders.id > 7",
		"select items::bigint as w from orders where total / items > 1":              "orders.items > 7",
		"select o.id as w, name from orders o join customer c on c.id = customer_id": "orders.id > 7",
		"select id as w from orders union all select order_id from line":             "line.order_id > 7, orders.id > 7",
		"select order_id as w, sum(price) from line group by 1":                      "line.order_id > 7",
		"select max(id) as w from orders group by status":                            "",
		"select id as w, rank() over (order by total) from orders":                   "",
		"select id as w from orders order by total limit 10":                         "",
		"select -id as w from orders":                                                "",
		"select id as w from orders where total > (select avg(total) from orders)":   "",
		"select coalesce(number, 9) as w from visit left join line on order_id = 1":  "",
	} {
		if got := bounds(t, "7", appending("a", "w", fmt.Sprintf("sql: %q", sql))); got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
}

func TestAWatermarkOnATimeBoundsTheColumnThatItIsCutFrom(t *testing.T) {
	for value, want := range map[string]string{
		"paid_at":                           "orders.paid_at > 2024-05-06 00:00:00",
		"paid_at::date":                     "orders.paid_at > 2024-05-06 23:59:59.999999",
		"date_trunc('month', paid_at)":      "orders.paid_at > 2024-05-06 00:00:00",
		"paid_at at time zone 'Asia/Tokyo'": "orders.paid_at > 2024-05-05 15:00:00",
		"placed::timestamp":                 "orders.placed > 2024-05-06",
		"paid_at + interval '1 day'":        "",
	} {
		got := bounds(t, "2024-05-06", appending("a", "w", fmt.Sprintf("sql: %q", "select "+value+" as w from orders")))
		if got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestAWatermarkLosesNoRowWhenTheClocksChange(t *testing.T) {
	// Madrid's went back from 03:00 to 02:00, at 01:00 UTC.
	for value, want := range map[string][2]string{
		"paid_at at time zone 'Europe/Madrid'":           {"2024-10-27 02:30:00", "paid_at > 2024-10-27 00:30:00"},
		"placed::timestamp at time zone 'Europe/Madrid'": {"2024-10-27 22:30:00", "placed > 2024-10-27"},
	} {
		got := bounds(t, want[0], appending("a", "w", fmt.Sprintf("sql: %q", "select "+value+" as w from orders")))
		if got != "orders."+want[1] {
			t.Errorf("%s: got %q, want %q", value, got, want[1])
		}
	}
}

func TestASharedSourceIsReadFromTheEarliestWatermark(t *testing.T) {
	a, b := appending("a", "id", `sql: "select id, total from orders"`), appending("b", "id", quarantining("q"))
	if got := bounds(t, "N0", a, b); got != "orders.id > 10" {
		t.Errorf("got %q", got)
	}
	if got := bounds(t, "N0", a, b, shop.SQL("c", "select count(*) from orders")); got != "" {
		t.Errorf("one requirement needs all rows, but got %q", got)
	}
}

func TestTheColumnsThatARunComputesAnewAreKnown(t *testing.T) {
	const stamped = `sql: "select id, total, now() as x from orders"`
	for sql, want := range map[string]string{
		"select id, total, now() as x, random() * items as y from orders":                                "x y",
		"select id, placed from orders where placed < now() and random() < 0.5":                          "",
		"select id, placed from orders union all select id, now()::date from customer":                   "placed",
		"select id, sum(total) as x, max(now()::date - placed) as y from orders group by id":             "y",
		"select id, total, rank() over (order by now()::date - placed) as x from orders":                 "x",
		"select o.id, name, x from orders o left join (select *, now() as x from customer) c using (id)": "x",
		"table warehouse.replaced": "x",
		"table warehouse.computed": "x",
		"table warehouse.voted":    "x",
		"table warehouse.logged":   "",
	} {
		got := plan(t, nil, appending("a", "id", fmt.Sprintf("sql: %q", sql)), declared("replaced", stamped),
			declared("computed", "target: {mode: Ephemeral}, sql: table warehouse.replaced"),
			declared("voted", "redundancy: 3, "+stamped), declared("logged", "target: {mode: Append}, "+stamped),
		).Requirements()[0]
		if !got.Accepted {
			t.Errorf("%s: %s", sql, got.Message)
		} else if columns := strings.Join(got.Watermark.Unsteady["a"], " "); columns != want {
			t.Errorf("%s: got %q, want %q", sql, columns, want)
		}
	}
}

func accumulating() requirements {
	return requirements{
		declared("a-versions", `target: {mode: History, keys: [id]}, sql: "select id, segment from customer"`),
		appending("b-log", "id", quarantining("rejected")),
		declared("c-keyed", "redundancy: 3, "+keying("customer_keys")),
		shop.SQL("d-reader", `select segment, count(*) from warehouse.a_versions, warehouse.rejected r
			where valid_to is null and r.customer_id = a_versions.id group by 1`),
		shop.SQL("e-plain", "select segment, count(*) from customer group by 1"),
	}
}

func TestATableThatAccumulatesIsScannedAndNeverComputedForItsReaders(t *testing.T) {
	design := plan(t, nil, accumulating()...)
	var scanned []string
	for _, step := range design.Work([]string{"a-versions", "b-log", "d-reader"}).Plan.Steps {
		if read, isRead := step.Action.(*physical.Read); isRead && slices.Contains(step.Requirements, "d-reader") {
			scanned = append(scanned, read.Table.Location)
		}
	}
	if slices.Sort(scanned); !slices.Equal(scanned, []string{"a_versions", "rejected"}) {
		t.Errorf("got %v in\n%s", scanned, design.Summary().Text())
	}
}

func TestADesignThatScansItsOwnTablesIsReadBackAsItWasMerged(t *testing.T) {
	var design *planner.Design
	for wanted, i := accumulating(), 4; i >= 0; i-- { // Not the order in which they would be merged afresh.
		design = plan(t, design, wanted[i:]...)
	}
	if stored := encode(t, design); !bytes.Equal(encode(t, decode(t, stored)), stored) {
		t.Error("the stored flow was not restored")
	}
	changed := accumulating()
	changed[0].Spec.SQL = "select id, length(name) as segment, vip from customer"
	after := plan(t, design, changed...)
	if got := after.Work([]string{"d-reader"}).Plan.Loads()[0].Columns[0].Type.String(); got != "integer" {
		t.Errorf("the reader takes the changed column for a %s", got)
	}
}

func TestOnlyAnEditToItsResultChangesTheOwnFingerprint(t *testing.T) {
	before, edited := plan(t, nil, accumulating()...), accumulating()
	edited[1].Spec.Flow[1].Check.Condition = "total > 1"
	edited[2].Spec.Target.FullRefresh, edited[2].Spec.Target.Adopt, edited[2].Spec.Redundancy = "today", true, 5
	var changes []string
	for i, after := range plan(t, before, edited...).Requirements() {
		was := before.Requirements()[i]
		changed, ownChanged := after.Fingerprint != was.Fingerprint, after.OwnFingerprint != was.OwnFingerprint
		changes = append(changes, fmt.Sprint(changed, ownChanged))
	}
	want := []string{"false false", "true true", "true false", "true false", "false false"}
	if !slices.Equal(changes, want) {
		t.Errorf("got %q", changes)
	}
}

func TestAnExportLeavesOutWhatNeedsCoal(t *testing.T) {
	files, err := plan(t, nil, accumulating()...).Standalone()
	text := string(bytes.Join(slices.Collect(maps.Values(files)), nil))
	if !strings.Contains(text, "e_plain") || strings.Contains(text, "b_log") || strings.Contains(text, "customer_keys") {
		t.Errorf("got %s", text)
	}
	for _, cause := range []string{"is History", "is Append", `the lookup "customer_keys"`, "d-reader is left out"} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
