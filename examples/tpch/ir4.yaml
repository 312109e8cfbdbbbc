# For parts, the shipped quantity ordered by Customer#000000001.
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata:
  name: ir4
spec:
  designRef: {name: tpch}
  target: {table: quantity_by_part}
  fact: lineitem
  measures:
    - {name: quantity, expression: "sum(l_quantity)"}
  dimensions:
    - {name: part, expression: part.p_name}
  filters:
    - "orders.customer.c_name = 'Customer#000000001'"
