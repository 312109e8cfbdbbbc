# For European nations other than Germany, the total revenue of ordered parts.
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata:
  name: ir5
spec:
  designRef: {name: tpch}
  target: {table: revenue_by_customer_nation}
  fact: lineitem
  measures:
    - {name: revenue, expression: "sum(l_extendedprice * (1 - l_discount))"}
  dimensions:
    - {name: nation, expression: orders.customer.nation.n_name}
  filters:
    - "orders.customer.nation.region.r_name = 'EUROPE'"
    - "orders.customer.nation.n_name <> 'GERMANY'"
