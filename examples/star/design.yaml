# A small store. The Secret "store" holds a postgres:// URI under "uri".
apiVersion: etl.coal.dev/v1alpha1
kind: EtlDesign
metadata:
  name: store
spec:
  connections:
    - name: oltp
      postgres: {secretRef: {name: store}, schema: public}
    - name: dw
      postgres: {secretRef: {name: store}, schema: marts}
  warehouse: {connection: dw}
  schedule: "0 2 * * *"
  sources:
    - name: customer
      connection: oltp
      rows: 1000
      columns:
        - {name: email, type: text}
        - {name: name, type: text}
        - {name: city, type: text}
      primaryKey: [email]
    - name: product
      connection: oltp
      rows: 100
      columns:
        - {name: sku, type: text}
        - {name: name, type: text}
        - {name: category, type: text}
      primaryKey: [sku]
    - name: sale
      connection: oltp
      rows: 1000000
      columns:
        - {name: id, type: bigint}
        - {name: sold_at, type: timestamptz, notNull: true}
        - {name: email, type: text}
        - {name: sku, type: text}
        - {name: quantity, type: integer, notNull: true}
        - {name: price, type: "numeric(8,2)"}
      primaryKey: [id]
