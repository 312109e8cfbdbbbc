# Dimensional requirements, each with its rows from the sources, and the same from the star by inner joins.
- name: by-continent
  spec:
    fact: orders
    dimensions: [{name: continent, expression: customer.country.continent}, {name: segment, expression: segment}]
    measures: [{name: gross, expression: sum(total * 1.21)}, {name: orders, expression: count(*)}]
  rows: >-
    select continent, segment, sum(total * 1.21) as gross, count(*) as orders from orders
    left join customer c on c.id = customer_id left join country on code = c.country group by 1, 2
  star: >-
    select country_continent as continent, segment, sum(gross) as gross, count(*) as orders
    from fact_orders join dim_customer using (customer_key) group by 1, 2
- name: roles
  spec:
    fact: orders
    dimensions: [{name: shipped, expression: ship_to.name}, {name: billed, expression: bill_to.code}]
    measures: [{name: per_item, expression: sum(total / items)}]
    filters: ["items > 0", "ship_to.continent is distinct from bill_to.continent"]
  rows: >-
    select s.name as shipped, b.code as billed, sum(total / items) as per_item from orders
    left join country s on s.code = ship_to left join country b on b.code = bill_to
    where items > 0 and s.continent is distinct from b.continent group by 1, 2
  star: >-
    select s.name as shipped, b.code as billed, sum(total / items) as per_item from fact_orders
    join dim_country s on s.country_key = ship_to_key join dim_country b on b.country_key = bill_to_key
    where items > 0 and s.continent is distinct from b.continent group by 1, 2
- name: not-additive
  spec:
    fact: orders
    dimensions: [{name: status, expression: status}, {name: year, expression: "extract(year from placed)::integer"}]
    measures:
      - {name: named, expression: count(distinct customer_id)}
      - {name: known, expression: count(distinct customer.id)}
      - {name: median, expression: percentile_disc(0.5) within group (order by total)}
    filters: [customer.vip is not true]
  rows: >-
    select status, extract(year from placed)::integer as year, count(distinct customer_id) as named,
      count(distinct c.id) as known, percentile_disc(0.5) within group (order by total) as median
    from orders left join customer c on c.id = customer_id where vip is not true group by 1, 2
  star: >-
    select status, year, count(distinct customer_id) as named, count(distinct c.id) as known,
      percentile_disc(0.5) within group (order by total) as median
    from fact_orders join dim_customer c using (customer_key) join dim_date on date_key = placed_key
    where vip is not true group by 1, 2
- name: paid-by-day
  spec:
    fact: orders
    dimensions: [{name: day, expression: "case when paid_at >= '2022-06-01' then paid_at::date end"}]
    measures: [{name: last, expression: max(paid_at)}]
  rows: select case when paid_at >= '2022-06-01' then paid_at::date end as day, max(paid_at) as last from orders group by 1
  star: >-
    select case when date >= '2022-06-01' then date end as day, max(paid_at) as last
    from fact_orders join dim_date on date_key = paid_at_key group by 1
- name: through-the-header
  spec:
    fact: line
    dimensions:
      - {name: customer, expression: customer.name}
      - {name: status, expression: status}
      - {name: category, expression: category}
    measures: [{name: margin, expression: "sum(quantity * (price - cost) * (1 - coalesce(discount, 0)))"}]
  rows: >-
    select c.name as customer, status, category, sum(quantity * (price - cost) * (1 - coalesce(discount, 0))) as margin
    from line left join orders o on o.id = order_id left join customer c on c.id = customer_id
    left join product p on p.id = product_id group by 1, 2, 3
  star: >-
    select name as customer, orders_status as status, category, sum(margin) as margin from fact_line
    join dim_customer on customer_key = orders_customer_key join dim_product using (product_key) group by 1, 2, 3
- name: no-key
  spec: {fact: visit, measures: [{name: visits, expression: count(*)}]}
  rows: select count(*) as visits from visit
  star: select sum(row_count) as visits from fact_visit
- name: fact-as-dimension
  spec:
    fact: refund
    dimensions: [{name: country, expression: orders.ship_to.name}]
    measures: [{name: amount, expression: sum(amount)}]
  rows: >-
    select name as country, sum(amount) as amount from refund
    left join orders o on o.id = order_id left join country on code = ship_to group by 1
  star: >-
    select ship_to_name as country, sum(amount) as amount from fact_refund join dim_orders using (orders_key) group by 1
- name: reader
  sql: select segment, count(*) from warehouse.fact_orders join warehouse.dim_customer using (customer_key) group by 1
  rows: select segment, count(*) from orders left join customer c on c.id = customer_id group by 1
  star: select segment, count(*) from fact_orders join dim_customer using (customer_key) group by 1
