# Neighbours that must share, each pair by another rule. The format is that of basic.yaml.

# One join in two orders, under different filters, and inside a larger one.
- name: lines-by-segment
  sql: |
    select c.segment, sum(l.quantity) as units from line l join orders o on o.id = l.order_id
    join customer c on c.id = o.customer_id where o.status = 'paid' group by c.segment
- name: lines-by-country
  sql: |
    select c.country, max(l.price) as dearest from customer c, orders o, line l
    where o.customer_id = c.id and l.order_id = o.id and l.quantity > 2 group by c.country
- name: lines-by-category
  sql: |
    select p.category, c.vip, count(*) as n from product p join line l on l.product_id = p.id
    join orders o on o.id = l.order_id join customer c on c.id = o.customer_id group by 1, 2
- name: lines-above-their-order
  sql: select count(*) as n from line l join orders o on o.id = l.order_id and l.price > o.total

# A filter that reads a weaker one, and two that only overlap.
- {name: over-900, sql: "select id from orders where total > 900 and status in ('paid')"}
- {name: over-500, sql: "select id, note from orders where total > 500 and status in ('paid', 'open')"}
- {name: over-500-void, sql: "select id from orders where total >= 500.5 and status = 'void'"}

# Roll-ups: of counts, of averages, to a function of a group, to nothing, and behind a filter on a group.
- {name: by-day, sql: "select placed, ship_to, count(*) as n, sum(items) as items from orders group by 1, 2"}
- {name: by-year, sql: "select extract(year from placed) as year, count(total) as priced, avg(total) as mean from orders group by 1"}
- {name: by-nothing, sql: "select count(*) as n, min(note) as first, max(paid_at) as last, sum(id) as ids from orders"}
- {name: by-nothing-of-none, sql: "select count(*) as n, sum(items) as items from orders where ship_to = 'nowhere'"}
- {name: to-spain, sql: "select placed, sum(total) as total from orders where ship_to = 'ES' group by 1"}
- {name: busy-days, sql: "select placed, ship_to from orders group by 1, 2 having count(*) > 10 and ship_to <> 'FR'"}

# Unions with branches in common, and other columns.
- {name: every-page, sql: "select page, count(*) as n from (select page from visit union all select page from old_visit) v group by 1"}
- name: every-visitor
  sql: |
    select page, customer_id, count(*) as n
    from (select customer_id, page from old_visit union all select customer_id, page from visit) v group by 1, 2
- name: every-homecomer
  sql: |
    select customer_id, count(*) as n
    from (select * from visit union all select * from old_visit) v where page = 'home' group by 1
- name: lately-home
  sql: select page, count(*) as n from (select page from visit where page = 'home' union all select page from old_visit) v group by 1
- {name: every-number, sql: "select customer_id from visit union all select customer_id from old_visit union all select id from customer"}

# Functions with a computed column in common.
- {name: loud-names, sql: "select id, upper(name) as loud, length(name) as size from customer"}
- {name: loud-years, sql: "select upper(name) as loud, extract(year from joined) as year from customer"}

# Dimensions reached by the same left joins.
- name: by-continent
  spec:
    fact: orders
    measures: [{name: total, expression: "sum(total)"}]
    dimensions: [{name: continent, expression: customer.country.continent}, {name: to, expression: ship_to.name}]
  rows: |
    select n.continent, s.name as to, sum(total) as total from orders o left join customer c on c.id = o.customer_id
    left join country n on n.code = c.country left join country s on s.code = o.ship_to group by 1, 2
- name: by-billed
  spec:
    fact: orders
    measures: [{name: mean, expression: "avg(items)"}]
    dimensions: [{name: country, expression: customer.country.name}, {name: billed, expression: bill_to.name}]
    filters: ["status <> 'void'", "customer.vip is not true"]
  rows: |
    select n.name as country, b.name as billed, avg(items) as mean from orders o left join customer c on c.id = o.customer_id
    left join country n on n.code = c.country left join country b on b.code = o.bill_to
    where status <> 'void' and c.vip is not true group by 1, 2

# 0 and -0 are one group, but not one argument of atan2.
- {name: by-zero, sql: "select (total - 500)::float8 * 0 as zero, count(*) as n from orders group by 1"}
- {name: below-zero, sql: "select count(*) as n from orders where atan2((total - 500)::float8 * 0, -1) < 0"}

# A sum of floats that two parts of a query read.
- name: floats-read-twice
  sql: |
    with t as (select product_id, sum(sqrt(price::float8)) as s from line group by 1)
    select count(*) as n from t where product_id < 40 and s in (select s from t)

# A window under a filter on its partition, and a limit inside a longer one.
- {name: ranks, sql: "select id, rank() over (partition by status order by total) as place from orders"}
- {name: paid-ranks, sql: "select id, dense_rank() over (partition by status order by total) as place from orders where status <> 'void'"}
- {name: top-100, sql: "select id, total from orders order by id desc limit 100"}
- {name: second-10, sql: "select note from orders order by id desc limit 10 offset 10"}
