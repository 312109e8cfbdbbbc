# Every version of each customer, under a key that never changes.
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata:
  name: dim-customer
spec:
  designRef: {name: store}
  target: {mode: History, keys: [customer_key]}
  flow:
    - {name: read, source: customer}
    - {name: keyed, surrogateKey: {columns: [email], as: customer_key, lookup: customer_keys}}
    - {name: out, select: [customer_key, email, name, city]}
---
# Each product as it was last seen. One that is withdrawn stays, for the sales that it had.
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata:
  name: dim-product
spec:
  designRef: {name: store}
  target: {mode: Merge, keys: [product_key]}
  flow:
    - {name: read, source: product}
    - {name: keyed, surrogateKey: {columns: [sku], as: product_key, lookup: product_keys}}
    - {name: out, select: [product_key, sku, name, category]}
---
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata:
  name: dim-date
spec:
  designRef: {name: store}
  flow:
    - {name: days, generate: {as: day, from: "2026-01-01", to: "2026-12-31"}}
    - name: described
      derive:
        - {name: month, expression: "to_char(day, 'YYYY-MM')"}
        - {name: weekend, expression: "extract(isodow from day) > 5"}
