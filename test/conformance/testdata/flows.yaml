# The flow form. The format is that of basic.yaml; `tables` has the SQL for each side table, and `holds` queries that
# must give true.

# Filters, checks and routers.
- name: taxed
  flow:
    - {name: read, source: orders}
    - {name: sound, check: {condition: "total >= 0", quarantine: unsound_orders}}
    - {name: tax, derive: [{name: gross, expression: "total * 1.21"}]}
    - {name: out, select: [id, gross]}
  rows: select id, total * 1.21 as gross from orders where total >= 0
  tables:
    unsound_orders: select *, 'sound' as failed_check from orders where (total >= 0) is not true
- {name: taxed-in-sql, sql: "select status, sum(total * 1.21) as gross from orders where total >= 0 group by status"}
- name: screened
  flow:
    - {name: read, source: customer}
    - {name: narrow, select: [id, country, segment]}
    - {name: placed, check: {condition: "country <> 'XX'", quarantine: screened_out}}
    - {name: measure, derive: [{name: letters, expression: length(segment)}]}
    - {name: forget, drop: [country]}
    - {name: described, check: {condition: letters > 0, quarantine: screened_out}}
  rows: select id, segment, length(segment) as letters from customer where country <> 'XX' and segment <> ''
  tables:
    screened_out: |
      select id, country, segment, 'placed' as failed_check, null::int as letters
      from customer where (country <> 'XX') is not true
      union all
      select id, null, segment, 'described', length(segment)
      from customer where country <> 'XX' and (segment <> '') is not true
- name: asserted
  flow: [{name: read, source: product}, {name: priced, check: {condition: cost > 0}}]
  rows: table product
- name: asserted-in-vain
  flow: [{name: read, source: product}, {name: sorted, check: {condition: "category <> 'weapons'"}}]
  fails: [sorted, fails the check]
- name: guarded
  flow:
    - {name: read, source: customer}
    - {name: rest, derive: [{name: r, expression: id % 4}]}
    - {name: some, filter: r <> 0}
    - {name: more, check: {condition: r <> 1, quarantine: guarded_out}}
    - {name: both, check: {condition: 12 / (r - 2) > 0 and (r <> 2 or vip and not vip), quarantine: guarded_out}}
    - {name: ratio, select: [id, 12 / r + 12 / (r - 1) as q]}
    - {name: large, filter: q > 5}
  rows: select id, 10 as q from customer where id % 4 = 3
  holds:
    - select count(*) = 1000 and count(*) filter (where failed_check = 'both') = 500 from marts.guarded_out
- name: routed
  flow:
    - {name: read, source: product}
    - name: by-cost
      route:
        - {name: dear, condition: cost > 60, table: dear_products}
        - {name: toys, condition: "lower(category) = 'toys'"}
        - {name: tools, condition: "category = 'tools'", table: tools}
        - {name: others, otherwise: true, table: other_products}
    - {name: counted, inputs: [tools], aggregate: {measures: [{name: tools, expression: count(*)}]}}
    - {name: keep, load: tool_count}
    - {name: out, inputs: [toys], select: [id]}
  rows: select id from product where cost <= 60 and lower(category) = 'toys'
  tables:
    dear_products: select * from product where cost > 60
    tools: select * from product where cost <= 60 and category = 'tools'
    tool_count: select count(*) as tools from product where cost <= 60 and category = 'tools'
    other_products: select * from product where cost <= 60 and (category = 'food' or category is null)
- name: unrouted
  flow:
    - {name: read, source: product}
    - {name: edible, route: [{name: food, condition: "category = 'food'", table: food}]}
  rows: select * from product where category is distinct from 'food'
  tables: {food: "select * from product where category = 'food'"}

# What may come out in more than one way comes out in one, for all who read it.
- name: sampled
  flow:
    - {name: read, source: customer}
    - {name: lucky, check: {condition: random() < 0.5, quarantine: unsampled}}
    - {name: halves, route: [{name: heads, condition: random() < 0.5, table: heads}]}
  holds:
    - |
      select count(*) = 2000 and count(distinct id) = 2000 and count(distinct part) = 3
      from (select id, 1 as part from marts.sampled union all select id, 2 from marts.unsampled
            union all select id, 3 from marts.heads) parts
- name: drawn
  flow:
    - {name: read, source: product}
    - {name: draw, derive: [{name: r, expression: random()}, {name: again, expression: r}]}
    - {name: low, check: {condition: r < 0.5, quarantine: drawn_high}}
    - {name: early, filter: id > 0}
  holds:
    - select bool_and(r < 0.5 and r = again) from marts.drawn
    - select bool_and(r >= 0.5) and count(*) + (select count(*) from marts.drawn) = 200 from marts.drawn_high
- name: any-visit
  flow:
    - {name: read, source: visit}
    - {name: one, deduplicate: {keys: [customer_id]}}
    - {name: home, check: {condition: "page = 'home'", quarantine: other_visit}}
  holds:
    - |
      select array(select customer_id from marts.any_visit union all select customer_id from marts.other_visit order by 1)
           = array(select distinct customer_id from visit order by 1)

# One row from one.
- name: derived
  flow:
    - {name: read, source: product}
    - name: compute
      derive:
        - {name: name, expression: upper(name)}
        - {name: Label, expression: "name || '!'"}
        - {name: cost, expression: cost * 2}
    - {name: call, function: {name: right, arguments: [Label, "3"], as: short}}
    - {name: all, select: ["*", "id as \"order\""]}
    - {name: out, drop: [id]}
  rows: |
    select upper(name) as name, category, cost * 2 as cost, upper(name) || '!' as "Label",
           right(upper(name) || '!', 3) as short, id as "order"
    from product
- name: dropped-too-early
  flow: [{name: read, source: orders}, {name: narrow, select: [id]}, {name: late, filter: total > 0}]
  refused: [late, total, narrow]
- name: read-again
  flow:
    - {name: read, source: warehouse.derived}
    - {name: some, filter: '"order" < 5'}
    - {name: out, select: [order]}
  rows: select id as "order" from product where id < 5

# Many rows from one, and from none.
- name: words
  flow:
    - {name: read, source: orders}
    - {name: few, filter: id < 3000000200}
    - {name: cut, split: {column: note, delimiter: " ", as: word, positionAs: place}}
    - {name: out, select: [id, word, place]}
  rows: select id, word, place from orders, string_to_table(note, ' ') with ordinality w(word, place) where id < 3000000200
- name: pieces
  flow:
    - {name: read, source: customer}
    - {name: double, select: [id, "segment || segment || segment as segment"]}
    - {name: cut, split: {column: segment, delimiter: ail, positionAs: place, keepEmpty: true}}
  rows: |
    select id, piece as segment, place
    from customer left join string_to_table(repeat(segment, 3), 'ail') with ordinality p(piece, place) on true
- name: amounts
  flow:
    - {name: read, source: line}
    - {name: few, filter: order_id < 3000000100}
    - {name: long, unpivot: {columns: [quantity, price, discount], nameAs: what, valueAs: amount}}
  rows: |
    select order_id, number, product_id, what, amount
    from line, lateral (values ('quantity', quantity), ('price', price), ('discount', discount)) v(what, amount)
    where order_id < 3000000100 and amount is not null
- name: attributes
  flow:
    - {name: read, source: country}
    - {name: long, unpivot: {columns: [name, continent], nameAs: name, valueAs: value, keepNulls: true}}
  rows: select code, v.* from country, lateral (values ('name', name), ('continent', continent)) v(name, value)
- name: calendar
  flow:
    - {name: days, generate: {as: day, from: 2024-02-20, to: 2024-03-05}}
    - {name: parts, derive: [{name: weekday, expression: extract(isodow from day)}]}
  rows: |
    select day::date, extract(isodow from day) as weekday from generate_series(date '2024-02-20', '2024-03-05', '1 day') day
- name: months
  flow: [{name: months, generate: {as: month, from: "date '2024-01-31'", to: "'2024-06-01'", step: 1 month}}]
  rows: select month::date from generate_series(date '2024-01-31', '2024-06-01', '1 month') month
- name: last-weeks
  flow: [{name: weeks, generate: {as: ago, from: current_date, to: current_date - 21, step: -7}},
         {name: count, select: [current_date - ago as days]}]
  rows: select generate_series(0, 21, 7) as days
- name: hours
  flow: [{name: hours, generate: {as: hour, from: 2024-01-01, to: "2024-01-02 01:30", step: 90 minutes}}]
  rows: select generate_series(timestamp '2024-01-01', '2024-01-02 01:30', '90 minutes') as hour
- name: instants
  flow: [{name: hours, generate: {as: at, from: "2024-01-01T00:00+02", to: "2024-01-01T03:00Z", step: 1 hour}}]
  rows: select generate_series(timestamptz '2024-01-01 00:00+02', '2024-01-01 03:00+00', '1 hour') as at
- name: fractions
  flow: [{name: count, generate: {as: share, from: 0, to: 1, step: 0.25}}]
  rows: select generate_series(0, 1, 0.25) as share
- name: large-numbers
  flow: [{name: count, generate: {as: id, from: 3000000000, to: 3000000009}}]
  rows: select generate_series(3000000000, 3000000009) as id

# One row from many.
- name: grouped
  flow:
    - {name: read, source: customer}
    - name: count
      aggregate:
        groupBy: [segment, extract(year from joined) as year]
        measures:
          - {name: customers, expression: count(*)}
          - {name: label, expression: "segment || count(distinct country)"}
    - {name: many, filter: customers > 20}
  rows: |
    select segment, extract(year from joined) as year, count(*) as customers, segment || count(distinct country) as label
    from customer group by 1, 2 having count(*) > 20
- name: total-of-none
  flow:
    - {name: read, source: refund}
    - {name: sum, aggregate: {measures: [{name: refunds, expression: count(*)}, {name: total, expression: sum(amount)}]}}
  rows: select count(*) as refunds, sum(amount) as total from refund
- name: distinct-visits
  flow: [{name: read, source: visit}, {name: once, deduplicate: {}}]
  rows: select distinct * from visit
- name: newest
  flow:
    - {name: read, source: customer}
    - {name: once, deduplicate: {keys: [country, vip], orderBy: [joined desc, id]}}
  rows: select distinct on (country, vip) * from customer order by country, vip, joined desc, id
- name: oldest
  flow:
    - {name: read, source: customer}
    - {name: order, sort: {by: [joined, id desc]}}
    - {name: narrow, select: [name, country]}
    - {name: where, lookup: {source: country, condition: code = narrow.country, columns: [continent]}}
    - {name: once, deduplicate: {keys: [continent]}}
  rows: |
    select distinct on (continent) c.name, c.country, continent
    from customer c left join country on code = c.country order by continent, joined, id desc
- name: by-segment
  flow:
    - {name: read, source: customer}
    - name: wide
      pivot:
        groupBy: [country]
        column: segment
        values: [retail, Retail, "it's"]
        measure: count(*) filter (where vip) + coalesce(max(id), 0)
  rows: |
    select country, count(*) filter (where vip and segment = 'retail') + coalesce(max(id) filter (where segment = 'retail'), 0) as retail,
           count(*) filter (where vip and segment = 'Retail') + coalesce(max(id) filter (where segment = 'Retail'), 0) as "Retail",
           0::bigint as "it's"
    from customer group by 1
- name: by-year
  flow:
    - {name: read, source: customer}
    - {name: year, derive: [{name: year, expression: extract(year from joined)}]}
    - {name: wide, pivot: {column: year, values: [2019, 2031], measure: sum(id)}}
  rows: select sum(id) as "2019", null::bigint as "2031" from customer where joined < '2020-01-01'
- name: named-like-constants
  flow:
    - {name: read, source: customer}
    - {name: wide, pivot: {groupBy: [id % 2 as "1"], column: vip, values: [true, false], measure: count(*)}}
    - {name: dashed, derive: [{name: no-vip, expression: '"false"'}]}
    - {name: more, derive: [{name: one, expression: "1"}, {name: flag, expression: "true"}, {name: same, expression: no-vip}]}
  rows: |
    select *, "false" as "no-vip", 1 as one, true as flag, "false" as same
    from (select id % 2 as "1", count(*) filter (where vip) as "true", count(*) filter (where not vip) as "false"
          from customer group by 1) wide

# Many rows from many.
- name: dearest
  flow:
    - {name: read, source: product}
    - {name: top, sort: {by: [category desc nulls last, cost * 2 desc, id], limit: 7, positionAs: place}}
  rows: |
    select *, row_number() over (order by category desc nulls last, cost desc, id) as place
    from product order by place limit 7
- name: running
  flow:
    - {name: read, source: product}
    - name: so-far
      window:
        partitionBy: [category]
        orderBy: [cost, id]
        columns: [{name: place, expression: row_number()}, {name: cost, expression: sum(cost) - cost}]
    - name: near
      window:
        orderBy: [id]
        frame: rows between 1 preceding and 1 following
        columns: [{name: most, expression: max(place) - min(place) over ()}]
  rows: |
    select *, max(place) over (order by id rows between 1 preceding and 1 following) - 1 as most
    from (select id, name, category, sum(cost) over w - cost as cost, row_number() over w as place
          from product window w as (partition by category order by cost, id)) p
- name: after-a-sort
  flow:
    - {name: read, source: product}
    - {name: order, sort: {by: [cost desc, id]}}
    - {name: over, window: {columns: [{name: before, expression: lag(id)}, {name: whole, expression: sum(cost)}]}}
    - {name: framed, window: {frame: rows 1 preceding, columns: [{name: pair, expression: sum(cost)}]}}
  rows: |
    select *, lag(id) over w as before, sum(cost) over () as whole, sum(cost) over (w rows 1 preceding) as pair
    from product window w as (order by cost desc, id)

# Primary flows.
- name: looked-up
  flow:
    - {name: read, source: visit}
    - {name: who, lookup: {source: customer, condition: id = customer_id, columns: [country as code, 1 as found]}}
    - {name: where, lookup: {source: country, using: [code], columns: [name, "coalesce(continent, '?') as continent"]}}
  rows: |
    select v.*, c.country as code, found, n.name, n.continent
    from visit v left join (select *, 1 as found from customer) c on id = customer_id
    left join (select code, name, coalesce(continent, '?') as continent from country) n on code = c.country
- name: looked-up-without-a-key
  flow:
    - {name: countries, source: country}
    - {name: read, source: visit}
    - {name: initial, derive: [{name: name, expression: "case page when 'home' then 'France' when 'cart' then 'Peru' end"}]}
    - {name: code, inputs: [initial, countries], lookup: {using: [name], columns: ["*"]}}
  rows: |
    select *, case page when 'home' then 'France' when 'cart' then 'Peru' end as name,
           case page when 'home' then 'FR' end as code, case page when 'home' then 'Europe' end as continent
    from visit
- name: looked-up-by-range
  flow:
    - {name: bands, generate: {as: low, from: 10, to: 60, step: 25}}
    - {name: read, source: product}
    - {name: band, inputs: [read, bands], lookup: {condition: cost >= low and cost < low + 25, columns: [low]}}
  rows: select product.*, low from product left join generate_series(10, 60, 25) low on cost >= low and cost < low + 25
- name: looked-up-twice
  flow:
    - {name: read, source: country}
    - {name: african, filter: "continent = 'Africa'"}
    - {name: other, lookup: {source: country, using: [continent], columns: [code as other]}}
  fails: [other, more than one match, Africa]
- name: keyed-visits
  flow:
    - {name: read, source: visit}
    - {name: keyed, surrogateKey: {columns: [customer_id], as: customer_key, lookup: customer_keys}}
  holds:
    - select count(*) = 3000 and bool_and((customer_id is null) = (customer_key is null)) from marts.keyed_visits
- name: keyed-old-visits
  flow:
    - {name: read, source: old_visit}
    - {name: wider, derive: [{name: customer_id, expression: customer_id * 1.0}]}
    - {name: same, surrogateKey: {columns: [customer_id], as: customer_key, lookup: customer_keys}}
    - {name: apart, surrogateKey: {columns: [customer_id], as: old_key, lookup: customer_keys, origin: old}}
  holds:
    - |
      select count(distinct customer_id) = count(distinct customer_key)
         and count(distinct customer_id) = count(distinct (customer_id, customer_key))
      from (select customer_id, customer_key from marts.keyed_visits
            union all select customer_id, customer_key from marts.keyed_old_visits) pairs
      where customer_id is not null
    - select not exists (select from marts.keyed_old_visits where old_key in (select customer_key from marts.keyed_visits))

# Combinators.
- name: joined
  flow:
    - {name: people, source: customer}
    - {name: visits, source: visit}
    - {name: places, source: country}
    - {name: who, inputs: [visits, people], join: {condition: customer_id = id}}
    - {name: where, inputs: [who, places], join: {type: Left, condition: code = country and not vip}}
    - {name: out, select: [visits.*, people.name, country.name as country]}
  rows: |
    select v.*, c.name, n.name as country
    from visit v join customer c on customer_id = id left join country n on code = country and not vip
- name: joined-fully
  flow:
    - {name: new, source: visit}
    - {name: now, aggregate: {groupBy: [page], measures: [{name: now, expression: "coalesce(count(*), 0)"}]}}
    - {name: old, source: old_visit}
    - {name: then, aggregate: {groupBy: [page], measures: [{name: before, expression: count(*)}]}}
    - {name: both, inputs: [now, then], join: {type: Full, using: [page]}}
  rows: |
    select * from (select page, count(*) as now from visit group by 1) n
    full join (select page, count(*) as before from old_visit group by 1) o using (page)
- name: joined-to-itself
  flow:
    - {name: read, source: country}
    - {name: marked, inputs: [read], select: [code as neighbour, continent, "true as found"]}
    - {name: pairs, inputs: [marked, read], join: {type: Right, using: [continent]}}
  rows: select * from (select code as neighbour, continent, true as found from country) m right join country using (continent)
- name: united
  flow:
    - {name: new, source: visit}
    - {name: old, source: old_visit}
    - {name: turned, select: [page, customer_id::bigint as customer_id]}
    - {name: nobody, select: [page, null as customer_id]}
    - {name: all, inputs: [new, turned, nobody], union: {}}
  rows: table visit union all select customer_id::bigint, page from old_visit union all select null, page from old_visit
- name: united-once
  flow: [{name: new, source: visit}, {name: old, source: old_visit}, {name: all, inputs: [new, old], union: {distinct: true}}]
  rows: table visit union table old_visit
- name: only-new
  flow:
    - {name: new, source: visit}
    - {name: old, source: old_visit}
    - {name: set, inputs: [new, old], difference: {}}
    - {name: keep-set, load: new_set}
    - {name: bag, inputs: [new, old], difference: {all: true}}
    - {name: keep-bag, load: new_bag}
    - {name: higher, inputs: [new, old], difference: {condition: old.page = new.page and old.customer_id < new.customer_id}}
    - {name: keep-lowest, load: new_lowest}
    - {name: by-key, inputs: [new, old], difference: {using: [customer_id]}}
  rows: select * from visit v where not exists (select from old_visit o where o.customer_id = v.customer_id)
  tables:
    new_set: table visit except table old_visit
    new_bag: table visit except all table old_visit
    new_lowest: |
      select * from visit v where not exists (select from old_visit o where o.page = v.page and o.customer_id < v.customer_id)
