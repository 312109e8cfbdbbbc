# Flows over the shop, and what the refusal of each must say. Their table is bad.

# The shape of a flow.
- flow: [{name: read, source: orders}, {name: visits, source: visit}, {name: a, inputs: [read, visits], join: {condition: customer_id > 0}}]
  refused: '"customer_id" is ambiguous'
- flow: [{name: read, source: orders}, {name: visits, source: visit}, {name: a, inputs: [read, visits], join: {using: [id]}}]
  refused: '"id" does not exist in visits'
- flow: [{name: read, source: orders}, {name: visits, source: visit}, {name: a, inputs: [read, visits], join: {type: outer, using: [id]}}]
  refused: 'and not "outer"'
- flow: [{name: read, source: orders}, {name: a, route: [{name: r, otherwise: true}, {name: s, condition: 'true', table: s}]}]
  refused: 'only the last route'
- flow: [{name: read, source: orders}, {name: visits, source: visit}, {name: a, inputs: [read, visits], union: {}}]
  refused: 'step "a": "read" has the column "id", and "visits" does not'
- flow: [{name: read, source: orders}, {name: a, drop: [id], filter: 'true'}]
  refused: 'step "a": a step needs exactly one verb, and this has filter and drop'
- flow: [{name: read, source: orders}, {name: a}]
  refused: 'step "a": a step needs exactly one verb, and this has none'
- flow: [{name: read, source: orders}, {name: visits, source: visit}, {name: a, inputs: [read, visits], join: {condition: 'true'}}]
  refused: 'step "a": column "customer_id" is named'
- flow: [{name: a, filter: 'true'}]
  refused: 'step "a": filter needs an input, and no step is before it'
- flow: [{name: read, source: orders}, {name: a, inputs: [raed], drop: [id]}]
  refused: 'step "a": input "raed" is no step or route of the flow; did you mean'
- flow: [{name: a, inputs: [r], route: [{name: r, condition: 'true'}]}]
  refused: 'step "a": it is in a cycle: a reads a'
- flow: [{name: a, inputs: [b], filter: 'true'}, {name: b, filter: 'true'}]
  refused: 'step "a": it is in a cycle: a reads b reads a'
- flow: [{name: read, source: orders}, {name: a, check: {condition: id > 0, quarantine: q}}, {name: b, inputs: [read], load: x}]
  refused: 'step "a": it leads nowhere'
- flow: [{name: read, source: orders}, {name: a, drop: [id]}, {name: b, inputs: [read], drop: [id]}]
  refused: 'step "a": it leads nowhere'
- flow: [{name: read, source: orders}, {name: visits, source: visit}, {name: a, inputs: [read, visits], join: {}}]
  refused: 'step "a": join needs exactly one of using and condition'
- flow: [{name: read, source: orders}, {name: a, route: [{name: r, condition: 'true'}]}]
  refused: 'step "a": route "r" leads nowhere'
- flow: [{name: read, source: orders}, {name: a, route: [{name: r, table: r}]}]
  refused: 'step "a": route "r": a route needs exactly one'
- flow: [{name: a, source: order}]
  refused: 'step "a": source "order" does not exist; did you mean "orders"?'
- flow: [{name: read, source: orders}, {name: a, load: bad}]
  refused: 'step "a": table "bad" is the requirement''s main table'
- flow: [{name: read, source: orders}, {name: a, load: x.z}]
  refused: 'step "a": table name "x.z" must have'
- flow: [{name: read, source: orders}, {name: a, surrogateKey: {columns: [id], as: k, lookup: bad}}]
  refused: 'step "a": the lookup "bad" is also a table'
- flow: [{name: read, source: orders}, {name: a, route: [{name: read, otherwise: true}]}]
  refused: 'step "a": the name "read" is repeated'
- flow: [{name: read, source: orders}, {name: a, inputs: [read, read], drop: [id]}]
  refused: 'step "a": this drop takes one input'
- flow: [{name: read, source: orders}, {name: a, join: {using: [id]}}]
  refused: 'step "a": this join takes two inputs, and the step names 0'
- flow: [{name: read, source: orders}, {name: a, inputs: [read], source: line}]
  refused: 'step "a": this source takes no inputs, and the step names 1'
- flow: [{name: read, source: orders}, {name: a, inputs: [read], union: {}}]
  refused: 'step "a": this union takes from 2 to 64 inputs'
- flow: [{name: read, source: orders}, {name: a, aggregate: {groupBy: [id]}}, {name: b, sort: {by: [total]}}]
  refused: 'step "b": column "total" is gone: step "a"'
- flow: [{name: read, source: orders}, {name: a, select: [total as sum]}, {name: b, filter: total > 0}]
  refused: 'step "b": column "total" is gone: step "a" renamed it to "sum"'
- flow: [{name: read, source: orders}, {name: visits, source: visit}, {name: a, inputs: [read, visits], join: {type: Left, using: [customer_id]}}, {name: b, filter: visits.customer_id is null}]
  refused: 'step "b": no column "customer_id" has come here from "visits"'
- flow: [{name: read, source: orders}, {name: a, load: x}, {name: b, load: x}]
  refused: 'step "b": step "a" loads table "x" already'
- flow: [{name: read, source: orders}, {name: a, select: [id]}, {name: b, load: x}, {name: c, drop: [total]}]
  refused: 'step "c": column "total" is gone: step "a" dropped it'
- flow: [{name: read, source: orders}, {name: a, source: visit}]
  refused: 'step "read": it leads nowhere'
- flow: [{name: read, source: orders}, {name: read, drop: [id]}]
  refused: 'step "read": the name "read" is repeated'
- flow: [{name: '', source: orders}]
  refused: 'step 1 has no name'

# One verb.
- flow: [{name: read, source: orders}, {name: a, pivot: {column: ship_to, values: [ES, NO], measure: count(*)}}]
  refused: 'step "a": column "ship_to" is text, and YAML has read one of the values as false; quote it'
- flow: [{name: read, source: orders}, {name: a, pivot: {column: reference, values: [010], measure: count(*)}}]
  refused: 'one of the values as 8'
- flow: [{name: read, source: orders}, {name: a, pivot: {column: items, values: [1, null], measure: count(*)}}]
  refused: 'step "a": column "null": invalid input syntax for type integer'
- flow: [{name: a, generate: {as: i, from: {at: 1}, to: [2]}}]
  refused: 'step "a": from: '
- flow: [{name: a, generate: {as: d, from: 1, to: 2, step: 0}}]
  refused: 'cannot be zero'
- flow: [{name: read, source: orders}, {name: a, sort: {by: ['1']}}]
  refused: 'step "a": "1" orders by a constant'
- flow: [{name: read, source: orders}, {name: a, select: [id + 1]}]
  refused: 'step "a": "id + 1" is no column, and has no name'
- flow: [{name: read, source: orders}, {name: a, filter: id > 0 order by 1}]
  refused: 'step "a": "id > 0 order by 1" is not one expression'
- flow: [{name: read, source: orders}, {name: a, select: [id from line]}]
  refused: 'step "a": "id from line" is not one expression'
- flow: [{name: read, source: orders}, {name: a, sort: {by: [id limit 1]}}]
  refused: 'step "a": "id limit 1" is not one item of an ORDER BY'
- flow: [{name: read, source: orders}, {name: a, filter: id in (select 1)}]
  refused: 'step "a": a subquery in this filter step is not supported'
- flow: [{name: read, source: orders}, {name: a, aggregate: {}}]
  refused: 'step "a": aggregate needs groupBy or measures'
- flow: [{name: read, source: orders}, {name: a, check: {quarantine: q}}]
  refused: 'step "a": check needs a condition'
- flow: [{name: read, source: orders}, {name: a, pivot: {column: items, values: [1, 1], measure: count(*)}}]
  refused: 'step "a": column "1" is named more than once'
- flow: [{name: read, source: orders}, {name: f, select: ['id::float8 as f']}, {name: a, surrogateKey: {columns: [f], as: k, lookup: l}}]
  refused: 'step "a": column "f": a float or a quotient is not exact enough'
- flow: [{name: read, source: orders}, {name: a, pivot: {column: items, values: [few], measure: count(*)}}]
  refused: 'step "a": column "few": invalid input syntax for type integer'
- flow: [{name: read, source: orders}, {name: a, lookup: {source: line, using: [id], columns: [price]}}]
  refused: 'step "a": column "id" does not exist in line'
- flow: [{name: read, source: orders}, {name: a, split: {column: id, delimiter: ','}}]
  refused: 'step "a": column "id" has type bigint, and only text can be split'
- flow: [{name: read, source: orders}, {name: a, select: [id, total as id]}]
  refused: 'step "a": column "id" is named more than once'
- flow: [{name: read, source: orders}, {name: a, aggregate: {measures: [{name: m, expression: total}]}}]
  refused: 'step "a": column "m": column "total" must be grouped by'
- flow: [{name: read, source: orders}, {name: a, derive: [{name: s, expression: sum(id)}]}]
  refused: 'step "a": column "s": aggregate function sum is not allowed in this derive step'
- flow: [{name: read, source: orders}, {name: a, filter: totl > 0}]
  refused: 'step "a": column "totl" does not exist in read; did you mean "total"?'
- flow: [{name: read, source: orders}, {name: a, deduplicate: {orderBy: [id]}}]
  refused: 'step "a": deduplicate needs keys'
- flow: [{name: read, source: orders}, {name: a, derive: []}]
  refused: 'step "a": derive needs a column'
- flow: [{name: read, source: orders}, {name: a, window: {frame: order by id, columns: [{name: r, expression: rank()}]}}]
  refused: 'step "a": frame: "order by id" is not a frame'
- flow: [{name: a, generate: {as: d, from: 2024-02-30, to: 2024-03-01}}]
  refused: 'step "a": from: invalid input for type date'
- flow: [{name: read, source: orders}, {name: a, function: {name: lengt, as: l}}]
  refused: 'step "a": function lengt is not supported; did you mean "length"?'
- flow: [{name: a, generate: {as: d, from: 1, to: 2024-03-01}}]
  refused: 'step "a": generate cannot count from integer to date'
- flow: [{name: a, generate: {as: d, from: -5}}]
  refused: 'step "a": generate needs as, from and to'
- flow: [{name: read, source: orders}, {name: a, select: []}]
  refused: 'step "a": it must give from 1 to 1600 columns'
- flow: [{name: read, source: orders}, {name: a, lookup: {source: line, condition: random() < 1, columns: [price]}}]
  refused: 'step "a": random() in the condition of a lookup'
- flow: [{name: read, source: orders}, {name: a, sort: {by: [id], limit: -1}}]
  refused: 'step "a": sort needs a limit that is not negative'
- flow: [{name: read, source: orders}, {name: a, split: {column: note}}]
  refused: 'step "a": split needs a column and a delimiter'
- flow: [{name: read, source: orders}, {name: a, filter: total}]
  refused: 'step "a": the argument of the condition must be a boolean'
- flow: [{name: read, source: orders}, {name: a, pivot: {column: status, values: [open], measure: total}}]
  refused: 'step "a": the measure "total" calls no aggregate function'
- flow: [{name: read, source: orders}, {name: f, select: [id as failed_check]}, {name: a, check: {condition: 'true', quarantine: q}}]
  refused: 'step "a": the quarantine needs the column "failed_check"'
- flow: [{name: read, source: orders}, {name: a, lookup: {source: product, using: [id], columns: [id]}}]
  refused: 'step "a": there is a column "id" already'
- flow: [{name: read, source: orders}, {name: a, unpivot: {columns: [items], nameAs: id, valueAs: v}}]
  refused: 'step "a": there is a column "id" already'
- flow: [{name: read, source: orders}, {name: a, unpivot: {columns: [id, note], nameAs: k, valueAs: v}}]
  refused: 'step "a": unpivot types bigint and text cannot be matched'
- flow: [{name: read, source: orders}, {name: a, check: {condition: id > 0, quarantine: q}}, {name: t, select: [note as id]}, {name: b, check: {condition: 'true', quarantine: q}}]
  refused: 'step "b": table "q": column "id": the types bigint and text'
