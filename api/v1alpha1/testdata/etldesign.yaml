# Every field of the spec in the first release. Later releases must read it whole, so it never changes.
apiVersion: etl.coal.dev/v1alpha1
kind: EtlDesign
metadata: {name: shop, namespace: sales}
spec:
  engine: DuckDB
  connections:
    - name: oltp
      postgres: {secretRef: {name: oltp, key: url}, schema: shop}
    - name: landing
      files: {path: data, format: CSV, claimName: landing, delimiter: ";", header: false, encoding: windows-1252}
  sources:
    - name: country
      connection: landing
      file: "countries-*.csv"
      columns: [{name: code, type: text, notNull: true}]
      primaryKey: [code]
    - name: orders
      connection: oltp
      table: sales_orders
      rows: 1500000
      columns: [{name: ship_to, type: text}, {name: total, type: "numeric(12,2)"}]
      foreignKeys: [{name: ship_to, columns: [ship_to], references: country}]
  warehouse: {connection: oltp, prune: true}
  schedule: "0 2 * * *"
  runOnChange: false
  timeZone: Europe/Madrid
  suspend: true
