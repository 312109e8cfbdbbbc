package conformance_test

import (
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/internal/report"
	"coal.dev/coal/internal/runner"
	"coal.dev/coal/test/shop"
)

// starCase has SQL that computes its table from the star schema.
type starCase struct {
	testCase
	Star string `json:"star"`
}

func readStarCases(t *testing.T) (stars []starCase, cases []testCase) {
	t.Helper()
	content, err := os.ReadFile("testdata/star.yaml")
	must(t, err)
	must(t, yaml.UnmarshalStrict(content, &stars))
	for _, c := range stars {
		cases = append(cases, c.testCase)
	}
	return stars, cases
}

func newSmallShop(t *testing.T) database {
	t.Helper()
	db := newShop(t)
	db.exec(t, `delete from orders where id > 3000002000; delete from line where order_id > 3000002050;
		insert into refund select i, nullif(3000001990 + i, 3000001995), i from generate_series(1, 20) i;
		set search_path = public, marts; set time zone 'Asia/Tokyo'`)
	return db
}

func starDesign(engine v1alpha1.Engine, options v1alpha1.StarSchema) *v1alpha1.EtlDesign {
	design := shop.Design(engine)
	options.Calendar = &v1alpha1.StarCalendar{FirstYear: 2022, LastYear: 2024}
	design.Spec.StarSchema, design.Spec.TimeZone = &options, "Asia/Tokyo"
	return design
}

// holds checks that queries are true.
func (db database) holds(t *testing.T, queries ...string) {
	t.Helper()
	for _, query := range queries {
		var holds bool
		if err := db.QueryRow(t.Context(), query).Scan(&holds); err != nil || !holds {
			t.Errorf("not true (%v): %s", err, query)
		}
	}
}

func TestEachDimensionalRequirementFollowsFromTheStar(t *testing.T) {
	db := newSmallShop(t)
	stars, cases := readStarCases(t)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		facts := []v1alpha1.StarFact{{Source: "line", Headers: []string{"orders"}}}
		db.check(t, starDesign(engine, v1alpha1.StarSchema{Facts: facts}), cases)
		for _, c := range stars {
			if fault := db.difference(t, c.table(), c.Star); fault != "" {
				t.Errorf("%s from the star: %s", c.Name, fault)
			}
		}
		if fault := db.difference(t, "dim_date", `
			select to_char(d, 'YYYYMMDD')::integer as date_key, d::date as date, to_char(d, 'YYYY')::integer as year,
				to_char(d, 'Q')::integer as quarter, to_char(d, 'MM')::integer as month, to_char(d, 'FMMonth') as month_name,
				to_char(d, 'DD')::integer as day, to_char(d, 'IYYY')::integer as iso_year, to_char(d, 'IW')::integer as iso_week,
				to_char(d, 'ID')::integer as weekday, to_char(d, 'FMDay') as weekday_name
			from generate_series(timestamp '2022-01-01', '2024-12-31', '1 day') d
			union all select 0, null, null, null, null, null, null, null, null, null, null`); fault != "" {
			t.Errorf("dim_date: %s", fault)
		}
	})
}

// reload runs a design into the warehouse as it stands, and returns outcomes by table.
func (db database) reload(t *testing.T, planned *planner.Design) map[string]report.Requirement {
	t.Helper()
	var log strings.Builder
	secret := func(_, _ string) (string, error) { return db.uri, nil }
	result := runner.Run(t.Context(), planned, runner.Options{Secret: secret, Log: &log})
	if result.Error != "" {
		t.Fatalf("the run failed: %s\n%s", result.Error, log.String())
	}
	outcomes := map[string]report.Requirement{}
	for _, outcome := range result.Requirements {
		outcomes[outcome.Table] = outcome
	}
	return outcomes
}

func TestAStarGrowsByItsNewFactsAndKeepsItsKeysAndHistory(t *testing.T) {
	_, cases := readStarCases(t)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		db := newSmallShop(t)
		// The table that this makes has too few columns to be merged into.
		db.reload(t, plan(t, starDesign(v1alpha1.EngineDuckDB, v1alpha1.StarSchema{}), cases[:1]))
		db.exec(t, "create table first_keys as select id, customer_key from dim_customer")
		growing := v1alpha1.StarSchema{
			Facts:      []v1alpha1.StarFact{{Source: "orders", Watermark: &v1alpha1.Watermark{Column: "id"}}},
			Dimensions: []v1alpha1.StarDimension{{Source: "customer", Mode: v1alpha1.ModeHistory}},
		}
		db.reload(t, plan(t, starDesign(v1alpha1.EngineDuckDB, growing), nil))
		db.exec(t, `create table first_orders as table orders; update orders set items = -1;
			delete from country where code = 'TV';
			update customer set segment = 'moved' where id = 7;
			insert into customer values (0, 'New', 'FR', null, '2024-01-01', null);
			insert into orders (id, customer_id, ship_to, placed, items)
			values (4000000001, 0, 'ES', '2024-05-05', 1), (4000000002, 7, 'TV', '2031-01-01', 2)`)
		outcome := db.reload(t, plan(t, starDesign(engine, growing), nil))["fact_orders"]
		if !outcome.Published || outcome.Rows != 2 {
			t.Errorf("the second load of the facts: %+v, want 2 rows", outcome)
		}
		db.holds(t,
			`select not exists (select id, customer_key from first_keys except select id, customer_key from dim_customer)`,
			`select count(distinct customer_key) = count(distinct id) + 1 from dim_customer`,
			`select array_agg(segment is not distinct from 'moved' order by valid_from) = '{false,true}'
			from dim_customer where id = 7 and name is not null`,
			`select count(*) = 1 from dim_country where code = 'TV'`,
			`select array(select (o.id, items, o.placed, c.name) from first_orders o
				left join customer c on c.id = customer_id order by o.id)
			= array(select (f.id, items, date, c.name) from fact_orders f join dim_date on date_key = placed_key
				join dim_customer c on c.customer_key = f.customer_key and valid_to is null
				where f.id < 4000000000 order by f.id)`,
			`select array_agg(concat_ws(' ', c.id, c.country_name is null, placed_key) order by f.id) = array[
				'0 f 20240505', (select concat_ws(' ', 7, n.name is null, 0) from customer c
					left join country n on n.code = c.country where c.id = 7)]
			from fact_orders f join dim_customer c on c.customer_key = f.customer_key and valid_to is null
			where f.id > 4000000000`)
	})
}

func TestAFactTableWaitsForADimensionThatFails(t *testing.T) {
	db := newSmallShop(t)
	db.exec(t, "alter table country drop constraint country_pkey; insert into country values ('ES', 'Spain', 'Europe')")
	_, cases := readStarCases(t)
	design := starDesign(v1alpha1.EngineDuckDB, v1alpha1.StarSchema{})
	if outcome := db.reload(t, plan(t, design, cases[1:2]))["dim_country"]; !strings.Contains(outcome.Message, "ES") {
		t.Errorf("a dimension with a member twice: %+v", outcome)
	}

	db.exec(t, `delete from country where name = 'Spain'; create table marts.dim_country (theirs text)`)
	outcomes := db.reload(t, plan(t, design, cases[1:2]))
	if facts := outcomes["fact_orders"]; facts.Published || !strings.Contains(facts.Message, "dim_country") {
		t.Errorf("facts without their dimension: %+v", facts)
	}
	if own := outcomes["roles"]; !own.Published {
		t.Errorf("the requirement's own table: %+v", own)
	}
}

func TestAStarOfAwkwardSources(t *testing.T) {
	design := shop.Design(v1alpha1.EngineDuckDB)
	var sources v1alpha1.EtlDesignSpec
	must(t, yaml.UnmarshalStrict([]byte(`
sources:
  - name: staff
    connection: origin
    columns:
      - {name: site, type: char(3)}
      - {name: number, type: "numeric(5,1)"}
      - {name: nick, type: varchar(8)}
      - {name: boss, type: integer}
      - {name: extra, type: jsonb}
    primaryKey: [site, number]
    foreignKeys: [{name: chief, columns: [site, boss], references: staff}]
  - name: shift
    connection: origin
    columns:
      - {name: site, type: text}
      - {name: worker, type: bigint}
      - {name: began, type: timestamp}
    foreignKeys: [{columns: [site, worker], references: staff}]
starSchema:
  calendar: {firstYear: 2024, lastYear: 2024}
  facts: [{source: shift, watermark: {column: began}}]`), &sources))
	design.Spec.Sources, design.Spec.StarSchema = sources.Sources, sources.StarSchema
	db := newDatabase(t)
	db.exec(t, shop.CreateTables(design.Spec.Sources)+`set search_path = public, marts;
		insert into staff values ('a', 1, 'Ann', null), ('a', 2, 'Bo', 1), ('b', 2, 'Cy', 2), ('a', 2.5, 'Di', 2);
		insert into shift values ('a', 2, '2024-01-01'), ('a', 2, '2024-01-01'), ('a', null, '2024-01-02'),
			('b', 1, '2024-01-02'), ('b', 2, '-infinity')`)
	planned := plan(t, design, nil)
	db.reload(t, planned)
	db.exec(t, "insert into shift values ('a', 1, '2024-12-31 23:59:59.9')")
	if outcome := db.reload(t, planned)["fact_shift"]; outcome.Rows != 1 {
		t.Errorf("the second load of the facts: %+v, want 1 row", outcome)
	}
	db.exec(t, `create table marts.answer as select nick, d.site, number, chief_nick, date, sum(row_count) as shifts
		from fact_shift join dim_staff d using (staff_key) join dim_date on date_key = began_key group by 1, 2, 3, 4, 5`)
	if fault := db.difference(t, "answer", `select s.nick, s.site, s.number, c.nick as chief_nick,
			nullif(began, '-infinity')::date as date, count(*) as shifts
		from shift left join staff s on (s.site, s.number) = (shift.site, worker)
		left join staff c on (c.site, c.number) = (s.site, s.boss) group by 1, 2, 3, 4, 5`); fault != "" {
		t.Error(fault)
	}
}
