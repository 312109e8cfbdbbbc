# Each run reads only the sales since the last one that it loaded.
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata:
  name: fact-sale
spec:
  designRef: {name: store}
  target:
    mode: Append
    watermark: {column: sold_at}
  flow:
    - {name: read, source: sale}
    - {name: priced, check: {condition: "price > 0", quarantine: sale_rejected}}
    - {name: buyer, surrogateKey: {columns: [email], as: customer_key, lookup: customer_keys}}
    - {name: item, surrogateKey: {columns: [sku], as: product_key, lookup: product_keys}}
    - name: out
      select: [id, sold_at, "sold_at::date as day", customer_key, product_key, quantity, "quantity * price as amount"]
---
# A report over all that the star holds, by the cities that customers are in now.
apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata:
  name: revenue-by-city
spec:
  designRef: {name: store}
  sql: |
    select c.city, sum(s.amount) as revenue
    from warehouse.fact_sale s
    join warehouse.dim_customer c on c.customer_key = s.customer_key and c.valid_to is null
    group by c.city
