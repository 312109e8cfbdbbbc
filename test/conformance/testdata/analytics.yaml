# Windows, grouping sets, sets and series, on NULLs, ties and the empty table refund. The format is that of basic.yaml.

# Windows
- name: rankings
  sql: |
    select id, row_number() over (partition by country order by joined, id), rank() over w, dense_rank() over w, percent_rank() over w,
      cume_dist() over w, ntile(7) over (partition by country order by id) from customer window w as (partition by country order by segment desc)
- name: few-rows
  sql: select code, ntile(2) over w as two, ntile(20) over w as many, percent_rank() over w from country window w as (partition by continent order by code)
- name: neighbours
  sql: |
    select id, lag(segment) over w, lead(cost, 2) over w, lag(segment, 1, 'none') over w as or_none, lead(id, -3, cost) over w as back, lag(id, 0) over w as own
    from customer join product using (id) window w as (partition by category order by id)
- name: picks
  sql: |
    select id, first_value(segment) over w, last_value(segment) over (w rows between 1 preceding and 2 following), nth_value(joined, 3) over w
    from customer window w as (partition by country order by id desc)
- name: running
  sql: |
    select id, sum(cost) over (order by category nulls first) as peers, sum(id) over (order by id rows 2 preceding) as three,
      avg(cost) over (partition by category) as mean, count(*) over () as n, count(category) over (order by id rows between 1 following and unbounded following) as rest,
      max(name) filter (where cost > 50) over (order by category groups between 1 preceding and 1 preceding) as before,
      bool_or(cost > 85) over (order by id rows between 3 preceding and 1 preceding) as dear, stddev(cost) over (partition by category) from product
- name: ranges
  sql: |
    select id, count(*) over (order by customer_id desc range between 5 preceding and 1 following) as by_integer,
      sum(items) over (order by placed range interval '6 days' preceding) as by_date,
      count(*) over (order by total range between 10.5 preceding and current row) as by_numeric,
      count(*) over (order by paid_at range between '12 hours' preceding and '30 minutes' following) as by_instant from orders where id < 3000000600
- name: windows-over-groups
  sql: |
    select status, ship_to, sum(total) / sum(sum(total)) over (partition by status) as share, rank() over (order by count(*) desc)
    from orders group by 1, 2 having count(*) > 950
- {name: window-makes-grouped, sql: "select rank() over w, count(*) over () from product window w as (order by max(id))"}
- {name: window-of-nothing, sql: "select id, sum(amount) over (order by id), row_number() over () from refund"}
- {name: window-then-distinct, sql: "select distinct page, count(*) over (partition by page) from visit"}
- {name: window-in-order, sql: "select id from product order by rank() over (order by category) desc, id limit 7"}
- name: windows-and-subqueries
  sql: |
    select code, sum((select count(*) from customer where country = n.code)) over (order by code),
      rank() over (order by code) in (select id from product where cost > 40) as dear from country n
- {name: window-under-left-join, sql: "select p.id, t.r from product p left join (select length(name) as k, rank() over (order by code) as r from country) t on t.k = p.id"}

# Grouping sets
- {name: cube, sql: "select country, vip, grouping(country, vip), grouping(vip) as g, count(*), avg(id), min(joined) from customer group by cube (country, vip)"}
- name: mixed-sets
  sql: |
    select country, upper(segment), vip, count(distinct name) from customer
    group by country, grouping sets ((upper(segment), vip), rollup (vip), ()) having grouping(vip) = 1 or vip
- {name: distinct-sets, sql: "select vip, count(*) from customer group by distinct rollup (vip), rollup (vip)"}
- {name: rollup-of-nothing, sql: "select order_id, count(*), sum(amount) from refund group by rollup (order_id)"}
- {name: rollup-without-measures, sql: "select page from visit group by rollup (page)"}
- {name: empty-set, sql: "select count(*) from refund group by ()"}
- {name: empty-sets, sql: "select 1 as one from refund group by grouping sets ((), ())"}
- {name: rollup-filtered, sql: "select * from (select page, count(*) from visit group by rollup (1)) t where page is null"}
- name: rollup-of-equal-columns
  sql: |
    select kind, a, b, 'visit' as word, upper(a), count(*) from (select 'visit' as kind, page as a, page as b, upper(page) as c from visit) t
    group by rollup (kind, a, b, c)
- {name: rollup-by-key, sql: "select n.code, n.name, vip, count(*) from country n join customer on country = code group by n.code, rollup (vip)"}
- name: rollup-ranked
  sql: |
    select category, id % 2 as odd, sum(cost), rank() over (partition by grouping(category) + grouping(id % 2) order by sum(cost))
    from product group by rollup (category, id % 2) order by grouping(category) desc, 3 limit 9

# Full joins
- {name: full-using, sql: "select * from visit full join old_visit using (customer_id, page)"}
- {name: full-natural, sql: "select page, v.page as mine, w.page as theirs from (select distinct page from visit) v natural full join (select distinct page from old_visit) w"}
- {name: full-of-empty, sql: "select p.id, r.amount, s.id as other from refund r full join product p on p.id = r.id full join refund s on s.id = p.id"}
- name: full-of-constants
  sql: select * from (select id, 1 as a from product where id < 9) x full join (select id, 'b' as b from customer where id between 5 and 12) y using (id)
- {name: full-filtered, sql: "select n.code, c.id from country n full join customer c on c.country = n.code where c.id is null or n.code is null and c.vip"}
- {name: full-on-false, sql: "select a.code, b.name from country a full join country b on false"}

# Sets
- {name: intersect-all, sql: "select * from visit intersect all select * from old_visit"}
- {name: except-all, sql: "select * from visit except all select * from old_visit"}
- {name: set-precedence, sql: "select page from visit except select 'cart' union select page from old_visit intersect select null order by 1 limit 2"}
- {name: sets-of-types, sql: "select id from product intersect select cost from product except select amount from refund"}
- {name: empty-except, sql: "select id from refund except all select id from product"}

# Rows from nowhere
- {name: no-from, sql: "select 1 + 1 as two, null as nothing, count(*), (select max(id) from product)"}
- {name: no-from-no-row, sql: "select 1 as one where false"}
- {name: values, sql: "values (1, 'a', date '2024-01-01'), (2.5, null, '2024-02-29'), (1, 'a', '2024-01-01') order by 1 desc limit 5"}
- {name: values-computed, sql: "select * from (values (1, upper('a')), ((select count(*) from country), 'b'), (3, 'c')) t (n, s)"}
- {name: values-joined, sql: "select label, count(*) from orders join (values ('open', 'Open'), ('paid', 'Paid'), (null, '?')) s (status, label) using (status) group by 1"}
- {name: series, sql: "select * from generate_series(1, 10, 4) a, generate_series(3, -2, -2) b (down), generate_series(0.5, 1.3, 0.25) c, generate_series(3000000000, 3000000001)"}
- {name: series-empty, sql: "select * from generate_series(2, 1, 5) union all select * from generate_series(1, null) union all select * from generate_series(1, 2, -3)"}
- {name: series-per-row, sql: "select id, n from orders left join generate_series(2, items) n on true where id < 3000000100"}
- {name: series-selected, sql: "select code, generate_series(5, length(name)) * 2 as n from country"}
- name: calendar
  sql: |
    select day::date, count(o.id) from generate_series((select min(placed) from orders), date '2022-02-10', '1 day') day
    left join orders o on o.placed = day::date and o.items = 0 group by 1
- {name: month-ends, sql: "select * from generate_series(timestamp '2023-10-31 10:00', '2024-05-29 10:00', interval '1 month')"}
- {name: quarters-back, sql: "select id, q from customer, generate_series(joined, date '2021-01-01', '-3 months') q where id < 200"}
- {name: hours, sql: "select generate_series(timestamptz '2024-03-30 22:00+00', '2024-03-31 04:00+00', '90 minutes')"}
- {name: days-over-a-gap, sql: "select * from generate_series(timestamptz '2024-03-29 02:30', '2024-04-02 03:00', '1 day')"}

# Ordered and statistical aggregates
- name: joined-texts
  sql: |
    select category, string_agg(name, ', ' order by cost desc, id) filter (where id < 30) as names, string_agg(distinct left(name, 9), null) as starts,
      string_agg(distinct category, '|' order by category desc) filter (where id > 9) as own from product group by rollup (1)
- name: percentiles
  sql: |
    select status, percentile_cont(0.5) within group (order by total) as median, percentile_disc(0.25) within group (order by placed desc) as day,
      percentile_cont(0.9) within group (order by items desc) filter (where total > 0) as items, percentile_disc(1) within group (order by note) as note from orders group by 1
- name: spreads
  sql: |
    select customer_id, stddev(total), stddev_pop(items), variance(id), var_pop(total), var_samp(total::float8), stddev((total / 7)::real) as of_reals, stddev_samp(items / 3.0)
    from orders where customer_id < 400 and id < 3000005000 group by 1
- name: summaries-of-nothing
  sql: select string_agg(id::text, ','), percentile_cont(0.5) within group (order by amount), stddev(amount), var_pop(id) from refund

# DISTINCT ON, OFFSET, WITH TIES and rows
- {name: distinct-on, sql: "select distinct on (customer_id) customer_id, id, total from orders order by customer_id, total desc nulls last, id"}
- {name: distinct-on-limited, sql: "select distinct on (2, upper(segment)) id, vip from customer order by upper(segment) desc, vip, id limit 5"}
- {name: distinct-on-unordered, sql: "select distinct on (page) page from visit"}
- {name: offset-alone, sql: "select id from product order by cost, id offset 190"}
- {name: with-ties, sql: "select id, category from product order by category desc fetch first 50 rows with ties"}
- {name: with-ties-after, sql: "select category from product order by category offset 45 fetch first 2 rows with ties"}
- name: rows-compared
  sql: |
    select distinct v.*, (customer_id, page) = (3, 'home') as a, (customer_id, page) <> (3, 'home') as b, (customer_id, page) < (3, 'help') as c,
      (page, customer_id) >= ('help', 3) as d, (customer_id, page) in ((1, 'cart'), (2, null)) as e, (customer_id, page) is null as f,
      (customer_id, page) is not null as g, (customer_id, page) is distinct from (null, 'home') as h from visit v where coalesce(customer_id, 0) < 6
