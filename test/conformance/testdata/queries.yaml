# The shapes of query that coal translates. The format is that of basic.yaml.
- {name: stars, sql: "select c.*, n.continent from customer c join country n on n.code = c.country"}
- {name: using, sql: "select * from visit join old_visit using (page, customer_id)"}
- {name: natural-right, sql: "select * from visit natural right join old_visit"}
- {name: using-qualified, sql: "select customer_id, v.customer_id as mine, w.page from visit v left join old_visit w using (customer_id)"}
- {name: right-join, sql: "select n.code, count(c.id) as n from customer c right join country n on n.code = c.country and c.vip group by 1"}
- {name: cross-join, sql: "select a.code, b.code as other from country a cross join country b where a.name < b.name"}
- {name: left-without-keys, sql: "select a.code, b.code as other from country a left join country b on a.name < b.name and b.continent = 'Asia'"}
- {name: left-on-preserved, sql: "select c.id, n.name from customer c left join country n on n.code = c.country and c.vip"}
- {name: left-on-false, sql: "select c.id, n.name from customer c left join country n on false"}
- {name: left-of-empty, sql: "select o.id, r.amount from orders o left join refund r on r.order_id = o.id where o.total < 0"}
- name: chained-lefts
  sql: |
    select o.id, n.name from orders o left join customer c on c.id = o.customer_id
    left join country n on n.code = coalesce(c.country, 'ES') where n.continent = 'Europe' and o.items = 7
- name: inner-on-coalesce
  sql: |
    select n.name, count(*) as n from orders o left join customer c on c.id = o.customer_id, country n
    where n.code = coalesce(c.country, 'TV') group by 1
- {name: computed-key, sql: "select a.id, b.name from product a join product b on b.id = a.id + 1"}
- {name: numeric-key, sql: "select p.id, c.name from product p join customer c on c.id = p.cost"}
- name: guarded-key
  sql: |
    select c.segment, count(*) as n from orders o join customer c on c.id = cast(o.reference as integer)
    where o.reference not like 'R-%' group by 1
- {name: guarded-by-and, sql: "select count(*) as n from orders where items <> 0 and 100 / items > 20"}
- {name: guarded-by-or, sql: "select count(*) as n from orders where items = 0 or 100 / items > 20"}
- {name: guarded-by-case, sql: "select id, case when items > 0 then 100 / items end as share from orders where total < 0"}
- name: guarded-by-derived
  sql: select sum(r) as total from (select cast(reference as integer) as r from orders where reference not like 'R-%') t where r > 500
- name: condition-in-each-branch
  sql: |
    select count(*) as n from line l, product p
    where (p.id = l.product_id and p.category = 'toys' and l.quantity < 3) or (p.id = l.product_id and p.cost > 80)
- {name: transitive, sql: "select count(*) as n from visit v, old_visit w, customer c where v.customer_id = c.id and c.id = w.customer_id"}
- name: with-twice
  sql: |
    with spent (who, amount) as (select customer_id, sum(total) from orders group by 1)
    select a.who, b.who as next from spent a join spent b on b.who = a.who + 1 where a.amount > b.amount
- {name: histogram, sql: "select n, count(*) from (select count(*) as n from orders group by customer_id) t group by n"}
- {name: only-rows, sql: "select 1 as one from (select count(*) from visit) t, country"}
- {name: count-of-union, sql: "select count(*) from (select page from visit union all select page from visit) t"}
- {name: union-repeats, sql: "select page as a, page as b from visit union all select page, null from old_visit union all select 'x', code from country"}
- {name: union-of-types, sql: "select items as n, placed as at from orders where total < 0 union select cost, null from product"}
- {name: grouped-by-key, sql: "select c.id, c.name, count(o.id) from customer c left join orders o on o.customer_id = c.id group by c.id"}
- {name: grouped-by-alias, sql: "select upper(status) as loud, not (items > 3) as few, count(*) from orders group by loud, items > 3"}
- {name: grouped-by-constant, sql: "select 'all' as label, 2 as two, round(sum(amount), 2) from refund group by 1, 2"}
- {name: having-alone, sql: "select 1 as one from orders having max(total) > 0"}
- {name: having-none, sql: "select count(*) from refund having count(*) > 0"}
- {name: distinct-measures, sql: "select status, count(distinct ship_to), sum(distinct items), avg(distinct total) from orders group by 1"}
- {name: booleans, sql: "select segment, bool_and(vip), bool_or(vip), every(id > 3) from customer group by 1"}
- {name: filtered-measures, sql: "select count(*) filter (where vip) as vips, min(name) filter (where not vip) from customer"}
- {name: top-groups, sql: "select ship_to, sum(total) as total from orders group by 1 order by count(*) desc, 1 limit 3 offset 1"}
- {name: top-nulls, sql: "select distinct segment from customer order by segment nulls first limit 2"}
- {name: top-of-union, sql: "select code from country union all select status from orders order by 1 desc nulls last limit 3"}
- {name: top-none, sql: "select id from customer order by id limit 0"}
- {name: ordered, sql: "select name from customer order by joined desc, lower(name)"}
- name: default-names
  sql: |
    select id::text, 1::bigint, coalesce(segment, ''), nullif(id, 1), case when vip then name end, greatest(id, 5), -id,
           extract(day from joined), trim(name), case when vip then 'x' else country end
    from customer
- name: one-sample-for-both-readers
  sql: |
    with sample as (select id, random() as r from customer where random() < 2)
    select count(*) as n from sample a join sample b on b.id = a.id and b.r = a.r where a.id > 100
- {name: two-draws, sql: "select count(*) as n from (select random() as a, random() as b from customer) t where a <> b and a = a"}
- {name: guarded-by-ilike, sql: "select id from orders where reference::int > 500 and reference not ilike 'r%'"}
- name: guarded-above-union
  sql: select x from (select total / items as x, items from orders union all select amount, 1 from refund) t where items > 0
- name: guarded-by-tag
  sql: |
    select x from (select total / items as x, 'o' as tag from orders union all select cost, 'p' from product) t
    where tag = 'p'
- name: guarded-key-under-a-join
  sql: |
    select o.id from orders o join customer c on c.id = o.reference::int join country n on n.code = c.country
    where (o.id - 3000000000) % 3 = 0
- name: guarded-by-group
  sql: select b, x from (select items * 2 as b, sum(total / items) as x from orders group by 1) t where b > 0
- name: key-in-each-branch
  sql: |
    select count(*) from orders o, line l
    where (l.order_id = o.id and o.status = 'paid') or (l.order_id = o.id and l.number * 2 = 2)
- {name: left-on-computed, sql: "select count(p.id) from orders o left join orders p on p.id = o.id - 1 and p.items + 1 > o.items"}
- name: key-of-two-tables
  sql: select count(*) from orders o, customer c, line l where c.id = o.customer_id and l.order_id = o.id + c.id
- name: key-of-optional-table
  sql: |
    select count(*) from orders o left join customer c on c.id = o.customer_id, line l
    where l.order_id = c.id * 2 + 3000000000 and l.number = 1
- {name: grouped-by-folded, sql: "select rate * 100 as percent, sum(cost) from (select cost, 0.21 as rate from product) t group by rate * 100"}
- {name: grouped-in-parentheses, sql: "select status, ship_to, count(*) from orders group by (status, ship_to)"}
