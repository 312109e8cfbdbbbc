# For European nations, the total revenue of supplied parts.
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata:
  name: ir1
spec:
  designRef: {name: tpch}
  target: {table: revenue_by_supplier_nation}
  fact: lineitem
  measures:
    - {name: revenue, expression: "sum(l_extendedprice * (1 - l_discount))"}
  dimensions:
    - {name: nation, expression: supplier.nation.n_name}
  filters:
    - "supplier.nation.region.r_name = 'EUROPE'"
