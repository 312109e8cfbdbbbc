# Subqueries and LATERAL, on NULLs, duplicates and the empty table refund. The format is that of failures.yaml.

# EXISTS
- {name: exists, sql: "select id from customer c where exists (select * from visit v where v.customer_id = c.id and page = 'cart')"}
- {name: exists-two-keys, sql: "select * from visit v where exists (select from old_visit w where w.customer_id = v.customer_id and w.page = v.page)"}
- {name: exists-as-value, sql: "select page, exists (select from old_visit w where w.customer_id = v.customer_id) from visit v"}
- {name: exists-uncorrelated, sql: "select code, exists (select from refund) as a, not exists (select from visit) as b from country"}
- {name: exists-outer-only, sql: "select code, exists (select from visit where n.continent = 'Europe') as a from country n"}
- name: exists-under-or
  sql: |
    select id from customer c where vip or exists (select from visit where customer_id = c.id)
    and not exists (select from old_visit where customer_id = c.id)
- name: exists-with-inequality
  sql: |
    select v.*, exists (select from old_visit w where w.page = v.page and w.customer_id > v.customer_id + 0.5 * 1790) as above,
      exists (select from old_visit w where w.page = v.page and v.customer_id >= w.customer_id * 100.0) as below,
      exists (select from old_visit w where w.customer_id = v.customer_id and w.page <> v.page) as other_page
    from visit v where coalesce(customer_id, 0) < 60
- name: exists-another
  sql: select number, count(*) from line l where not exists (select from line m where m.order_id = l.order_id and m.quantity <> l.quantity) group by 1
- name: exists-null-outer
  sql: select code, exists (select from country m where m.code <> n.code and (m.continent = n.continent or n.continent is null)) from country n
- name: exists-of-aggregate
  sql: |
    select code, exists (select count(*) from refund where id = length(n.name)) as always,
      exists (select from customer where country = n.code having count(*) = 0) as unpeopled from country n
- name: exists-linked-by-outer
  sql: select id from customer c where exists (select from visit v, old_visit w where v.customer_id = c.id and w.customer_id = c.id)

# IN, ANY and ALL
- name: in-three-valued
  sql: |
    select distinct customer_id, customer_id in (select customer_id from old_visit) as with_null,
      customer_id in (select id from product) as without, customer_id in (select id from refund) as empty,
      customer_id not in (select id from refund) as not_empty, null in (select id from product) as of_null from visit
- {name: not-in, sql: "select * from visit where customer_id not in (select id from product)"}
- {name: not-in-empty, sql: "select * from visit where customer_id not in (select order_id from refund)"}
- name: in-correlated
  sql: select v.*, page in (select w.page from old_visit w where w.customer_id = v.customer_id) as seen from visit v
- name: not-in-correlated-by-range
  sql: select id from product p where 'sale' not in (select page from old_visit w where w.customer_id between p.id and p.id + 1)
- name: in-grouped
  sql: select id from orders where id in (select order_id from line group by order_id having sum(quantity) > 32)
- {name: in-other-type, sql: "select id from product where cost in (select id from customer) or '7' in (select items from orders where items > id)"}
- {name: in-guarded-cast, sql: "select id from customer where id in (select reference::integer from orders where reference not like 'R-%')"}
- name: cast-guarded-in
  sql: |
    select count(*) filter (where case when reference not like 'R-%' then reference::integer in (select id from product) end) as a,
      count(*) filter (where reference like 'R-%' or exists (select from product where id = reference::integer)) as b from orders
- name: rows-in
  sql: |
    select v.*, (customer_id, page) in (select customer_id, page from old_visit where customer_id < 50 and page is not null or page = 'sale') as seen
    from visit v where coalesce(customer_id, 0) < 80
- name: rows-not-in
  sql: select * from visit where (customer_id, page) not in (select customer_id, page from old_visit where customer_id > 0)
- name: any-and-all
  sql: |
    select distinct customer_id, customer_id > all (select id from product) as a, customer_id <= any (select id from product) as b,
      customer_id >= all (select customer_id from old_visit where page = 'sale') as c, customer_id < all (select id from refund) as d,
      customer_id <> any (select 7) as e, customer_id = all (select 7 from country) as f, page like any (select 'h%') as g from visit
- {name: all-correlated, sql: "select id from product p where cost >= all (select cost from product q where q.category = p.category)"}
- name: in-of-in
  sql: select id from customer where (id in (select customer_id from visit)) in (select vip from customer where id < 3)

# Scalar subqueries
- {name: above-average, sql: "select id from product where cost > (select avg(cost) from product)"}
- {name: above-own-kind, sql: "select id from product p where cost > (select 1.5 * avg(cost) from product q where q.category = p.category)"}
- {name: none-counted, sql: "select id from customer c where (select count(*) from visit where customer_id = c.id) = 0"}
- name: values-for-no-rows
  sql: |
    select code, (select count(*) + 1 from customer where country = n.code), (select coalesce(max(id), -1) from customer where country = n.code),
      (select count(*) from customer where country = n.code group by country) as grouped,
      (select count(*) from customer where country = n.code having count(*) < 220) as few,
      (select sum(amount) from refund), (select amount from refund), (select 'x') as x, (select n.name) from country n
- {name: looked-up, sql: "select id, (select name from country where code = c.country), (select vip from customer where id = c.id + 1) from customer c"}
- name: counted-by-range
  sql: select id, (select count(*) from product q where q.cost > p.cost or q.category = p.category) as n from product p
- name: counted-null-safe
  sql: select code, (select count(*) from country m where m.continent is not distinct from n.continent) as n from country n
- name: counted-below-null
  sql: select code, (select count(*) from country m where m.continent < n.continent having count(*) < 4) as n from country n
- name: outer-in-measure
  sql: select id, (select sum(q.cost - p.cost) from product q where q.category = p.category) as gap from product p
- name: latest
  sql: select id, (select total from orders where customer_id = c.id order by placed desc, id limit 1 offset 1) from customer c where id < 150
- name: two-rows
  sql: select id, (select page from visit where customer_id = c.id) from customer c
  fails: [more than one row]
- name: two-equal-rows
  sql: select code from country where 1 = (select 1 from country where continent = 'Africa')
  fails: [more than one row]
- name: two-rows-unreached
  sql: select code, case when continent = 'Asia' then (select name from country m where m.continent = n.continent) end as name from country n
- name: fails-for-no-outer-row
  sql: select id, (select sum(100 / items) from orders where items = p.id) as n from product p where id < 5
- name: fails-for-no-reached-row
  sql: select id, case when id > 1 then (select sum(100 / items) from orders where items + 1 = p.id) end as n from product p where id < 5
- name: row-of-subquery
  sql: select id from product p where (cost, category) = (select max(cost), min(category) from product q where q.category = p.category)

- name: outer-values-of-each-type
  sql: |
    with t as (
      select distinct total, total / 3 as third, total::real as single, total::float8 as wide, status::char(6) as fixed, items::smallint as small,
        status::varchar(9) as varying, paid_at, paid_at::timestamp as local, paid_at::date as day, total > 500 as large from orders where id < 3000000040)
    select (select count(*) from t u where (u.total, u.third, u.single, u.wide, u.fixed, u.small, u.varying, u.paid_at, u.local, u.day, u.large)
      is distinct from (t.total, t.third, t.single, t.wide, t.fixed, t.small, t.varying, t.paid_at, t.local, t.day, t.large)),
      (select fixed from t u where u.total = t.total), (select varying from t u where u.wide = t.wide), (select third from t u where u.third = t.third) from t
- name: one-sample-for-both-readers
  sql: |
    with s as (select id, random() as r from product)
    select count(*) from s where (select count(*) from s t where t.r <= s.r or t.id < 0) > 0 and r in (select r from s)

# Other places
- name: in-having
  sql: |
    select country, count(*) from customer c group by country
    having count(*) > (select count(*) / 9 from customer) or exists (select from country where code = c.country and continent = 'Asia')
- name: outer-measure-in-where
  sql: |
    select category, (select name from product where cost = max(p.cost) and id >= min(p.id) order by id limit 1) from product p
    group by 1 having exists (select from customer where id in (select id from product where id = count(p.id) + 150))
- name: of-groups
  sql: select country, (select name from country where code = c.country), max(id) in (select id from customer where vip) as vip from customer c group by 1
- name: in-groups-and-measures
  sql: |
    select (select continent from country where code = c.country), sum((select count(*) from visit where customer_id = c.id))
    from customer c group by (select continent from country where code = c.country)
- name: in-order
  sql: select id from product p order by (select count(*) from visit where customer_id = p.id) desc, id limit 5
- name: in-inner-on
  sql: select c.id, n.name from customer c join country n on n.code = c.country and c.id in (select customer_id from old_visit)
- name: in-left-on
  sql: |
    select n.code, c.id from country n left join customer c
    on c.country = n.code and c.id = (select min(id) from customer d where d.country = n.code and d.segment = c.segment)
- name: in-right-on
  sql: |
    select n.code, c.id from customer c right join country n
    on c.country = n.code and c.id < 30 and exists (select from country m where m.continent = n.continent and m.code <> c.country)
- name: in-full-on
  sql: select n.code, p.id from country n full join product p on p.id = length(n.name) and p.id in (select customer_id from old_visit)

# Correlation through other operations
- name: two-levels
  sql: |
    select code, (select count(*) from customer c where c.country = n.code and c.id < 200 and exists (
      select from visit v where v.customer_id = c.id and length(v.page) + 2 >= length(n.continent))) from country n
- name: skips-a-level
  sql: select code from country n where exists (select from product where id in (select id from customer where country = n.code and id < 9))
- name: same-names-inside
  sql: select code, (select count(*) from country where code > (select min(code) from country where continent = n.continent)) from country n
- name: through-union
  sql: |
    select code, (select count(*) from (select code from country where continent = n.continent union select n.continent union all select 'x') u)
    from country n
- name: through-except
  sql: |
    select id from product p where exists (select page from visit where customer_id = p.id except select page from old_visit where customer_id = p.id)
- name: through-with
  sql: |
    select code, (with own as (select id from customer where country = n.code) select count(*) from product where id in (select id from own))
    from country n
- name: through-left-join
  sql: |
    select code, (select count(c.id) || '/' || count(*) from product p left join customer c on c.id = p.id and c.country = n.code) as share,
      (select count(k.one) from product p left join (select id, 1 as one from customer where country = n.code) k using (id)) as ones from country n
- name: through-full-join
  sql: |
    select code, (select count(*) from (select id from customer where country = n.code and id < 300) c full join product using (id)) from country n
- name: through-window
  sql: select code, (select max(r) from (select dense_rank() over (order by segment) as r from customer where country = n.code and id < 40) t) from country n
- name: through-rollup
  sql: select code, (select sum(k + 1) from (select count(*) as k from customer where country = n.code group by rollup (vip)) t) from country n
- name: through-two-aggregates
  sql: select code, (select min(k) from (select count(*) as k from customer where country = n.code) t) from country n

# LATERAL
- name: lateral-top
  sql: select n.code, c.id from country n, lateral (select id from customer where country = n.code order by joined, id limit 2) c
- name: lateral-left
  sql: |
    select n.code, c.* from country n left join lateral (
      select id, n.name, 1 as one from customer where country = n.code order by id limit 3) c on c.id > 10
- name: lateral-aggregate
  sql: select v.*, t.* from visit v cross join lateral (select count(*), max(page) from old_visit where customer_id = v.customer_id) t
- {name: lateral-names, sql: "select id, b from product, lateral (select cost * 2 as a) x, lateral (select a + id as b) y where a > 100"}
- {name: lateral-values, sql: "select code, k.* from country, lateral (values ('name', name), ('continent', continent), ('none', null)) k (key, value)"}
- name: lateral-past-a-join
  sql: select n.code, p.id, c.k from country n, product p left join lateral (select id as k from customer where country = n.code and id = p.id) c on true
- name: in-padded-column
  sql: |
    select n.code, p.id not in (select id from customer where id > 100) as low, (select count(*) from country where p.id is null or code = 'ES')
    from country n left join product p on p.id = length(n.name) and p.id > 6
