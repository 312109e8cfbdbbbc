# User-defined functions, each beside its like in PostgreSQL, and requirements that call them.
functions:
  - name: with_vat
    arguments: [{name: net, type: "numeric(4,0)"}, {name: percent, type: integer}]
    result: numeric(12,2)
    deterministic: true
    body:
      sql: net * (100 + percent) * 0.01 -- a comment ends the body
      java: net.multiply(BigDecimal.valueOf(100 + percent, 2)) // so does this
  - name: shout
    arguments: [{name: words, type: text}]
    result: varchar(12)
    deterministic: true
    calledOnNull: true
    body:
      sql: |-
        coalesce(words, 'none') || '${HOME}
         "é\'
      java: '(words == null ? "none" : words) + "${HOME}\n \"é\\"'
  - name: same
    arguments: [{name: a, type: bigint}, {name: b, type: bigint}]
    result: boolean
    deterministic: true
    body: {sql: a = b, java: a == b}
  - name: or_zero
    arguments: [{name: a, type: integer}]
    result: integer
    deterministic: true
    calledOnNull: true
    body: {sql: "coalesce(a, 0)", java: "a == null ? 0L : a.longValue()"}
  - name: month_end
    arguments: [{name: day, type: date}]
    result: date
    deterministic: true
    body: {sql: last_day(day), java: day.withDayOfMonth(day.lengthOfMonth())}
  - name: later
    arguments: [{name: at, type: timestamptz}]
    result: timestamptz
    deterministic: true
    body: {sql: '"at" + interval 90 second', java: at.plusSeconds(90)}
  - name: noon
    arguments: [{name: moment, type: timestamp}]
    result: timestamp
    deterministic: true
    body: {sql: moment::date + time '12:00', java: "moment.toLocalDate().atTime(12, 0)"}
  - name: half
    arguments: [{name: x, type: double precision}]
    result: numeric
    deterministic: true
    body: {sql: x / 2, java: x / 2}
  - name: nearest
    arguments: [{name: x, type: double precision}]
    result: smallint
    deterministic: true
    body: {sql: x, java: x}
  - name: share
    arguments: [{name: parts, type: integer}]
    result: integer
    deterministic: true
    body: {sql: "case when parts = 0 then error('/ by zero') else 840 // parts end", java: 840 / parts}
  - name: add_ten
    arguments: [{name: x, type: integer}]
    result: bigint
    deterministic: true
    body: {sql: "list_transform([10], lambda items: items + x)[1]", java: x + 10}
  - name: token
    result: text
    body: {sql: uuid(), java: java.util.UUID.randomUUID().toString()}
  - name: tagged
    arguments: [{name: tag, type: text}]
    result: text
    body: {sql: tag || uuid(), java: tag + java.util.UUID.randomUUID()}
  - name: nosy
    arguments: [{name: x, type: integer}]
    result: integer
    body: {sql: x + items, java: x + items}
  - name: unfinished
    result: integer
    body: {sql: 1 +, java: 1 +}
postgres: |
  create function with_vat(numeric, integer) returns numeric return round($1 * (100 + $2) * 0.01, 2);
  create function shout(text) returns varchar return (coalesce($1, 'none') || E'${HOME}\n "é\\')::varchar(12);
  create function same(bigint, bigint) returns boolean return $1 = $2;
  create function or_zero(integer) returns integer return coalesce($1, 0);
  create function month_end(date) returns date return date_trunc('month', $1::timestamp) + interval '1 month -1 day';
  create function later(timestamptz) returns timestamptz return $1 + interval '90 seconds';
  create function noon(timestamp) returns timestamp return $1::date + time '12:00';
  create function half(float8) returns numeric return $1 / 2;
  create function nearest(float8) returns smallint return $1;
  create function share(integer) returns integer return 840 / $1;
  create function add_ten(integer) returns bigint return $1 + 10;
cases:
  - name: types
    sql: >-
      select id, with_vat(total, items) as gross, with_vat(items, '21') as each, shout(note), shout(null) as silent,
        same(id, 3000000007) as seventh, same(customer_id, null) as unknown, month_end(placed), later(paid_at),
        noon(placed), half(items), nearest(items * 0.5), add_ten(items)
      from orders
  - name: guarded-by-where
    sql: select id, share(items) from orders where items > 0
  - name: guarded-by-other-where
    sql: select id from orders where items > 3 and share(items) > 150
  - name: guarded-by-case
    sql: select id, case when items <> 0 then share(items) end as part, coalesce(items, share(items)) as items from orders
  - name: unmatched
    sql: >-
      select o.id, or_zero(c.id) as outside, c.inside from orders o
      left join (select id, or_zero(nullif(id % 2, 0)) as inside from customer) c on c.id = o.customer_id
      where or_zero(c.id) < 200
  - name: in-a-join
    sql: select c.id, p.id as product from customer c left join product p on p.id = c.id % 100 and same(c.id, p.id)
  - name: dimensional
    spec:
      fact: orders
      dimensions: [{name: month, expression: month_end(customer.joined)}]
      measures: [{name: gross, expression: "with_vat(sum(with_vat(total, 21)), 4)"}]
      filters: ["not same(items, 2)"]
    rows: >-
      select month_end(joined) as month, with_vat(sum(with_vat(total, 21)), 4) as gross
      from orders left join customer c on c.id = customer_id where not same(items, 2) group by 1
  - name: flow
    spec:
      flow:
        - {name: read, source: orders}
        - {name: some, filter: items > 0}
        - {name: shared, function: {name: share, arguments: [items], as: part}}
        - {name: out, select: [id, part, "with_vat(total, 21) as gross"]}
    rows: select id, share(items) as part, with_vat(total, 21) as gross from orders where items > 0
  - name: volatile
    sql: >-
      select count(distinct a) as a, count(distinct c) as c, count(*) filter (where a = b or c = d) as alike,
        count(*) filter (where a = a and shout(c) = shout(c)) as kept
      from (select token() as a, token() as b, tagged('t') as c, tagged('t') as d from customer) drawn
    rows: select count(*) as a, count(*) as c, 0::bigint as alike, count(*) as kept from customer
  - name: wrong-type
    sql: select month_end(paid_at) from orders
    refused: [month_end, (day date), (timestamp with time zone)]
  - name: misspelt
    sql: select with_vta(total, 21) from orders
    refused: [did you mean "with_vat"]
  - name: repeated
    sql: select nullif(token(), '') from orders
    refused: [token, not deterministic]
failures:
  - {name: throws, sql: select share(items) from orders, fails: [function share, / by zero]}
  - {name: sees-no-column, sql: "select nosy(items) from orders", fails: [function nosy does not compile, items]}
  - {name: bad-syntax, sql: select unfinished(), fails: [function unfinished does not compile]}
  - {name: too-large, sql: select nearest(id * 1000) from customer, fails: [function nearest]}
  - {name: bystander, sql: select share(items) from orders where items > 0}
