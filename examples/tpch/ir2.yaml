# For French suppliers, the total revenue of supplied parts.
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata:
  name: ir2
spec:
  designRef: {name: tpch}
  target: {table: revenue_by_french_supplier}
  fact: lineitem
  measures:
    - {name: revenue, expression: "sum(l_extendedprice * (1 - l_discount))"}
  dimensions:
    - {name: supplier, expression: supplier.s_name}
  filters:
    - "supplier.nation.n_name = 'FRANCE'"
