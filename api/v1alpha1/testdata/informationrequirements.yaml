# Every field of the spec in the first release. Later releases must read it whole, so it never changes.
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirementList
metadata: {}
items:
  - metadata: {name: sales}
    spec:
      designRef: {name: shop}
      target: {table: sales_by_country, mode: Replace, adopt: true}
      fact: orders
      measures: [{name: sales, expression: "sum(total)"}]
      dimensions: [{name: country, expression: ship_to.code}]
      filters: ["total > 0"]
  - metadata: {name: large}
    spec:
      designRef: {name: shop}
      sql: select total from orders where total > 1000
