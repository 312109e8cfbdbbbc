# For European nations other than Germany, the shipped quantity of ordered parts.
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata:
  name: ir3
spec:
  designRef: {name: tpch}
  target: {table: quantity_by_customer_nation}
  fact: lineitem
  measures:
    - {name: quantity, expression: "sum(l_quantity)"}
  dimensions:
    - {name: nation, expression: orders.customer.nation.n_name}
  filters:
    - "orders.customer.nation.region.r_name = 'EUROPE'"
    - "orders.customer.nation.n_name <> 'GERMANY'"
