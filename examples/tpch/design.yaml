# The eight TPC-H tables, with their sizes at scale 0.1. The Secret "tpch" holds a postgres:// URI under "uri".
apiVersion: etl.coal.dev/v1alpha1
kind: EtlDesign
metadata:
  name: tpch
spec:
  connections:
    - name: oltp
      postgres: {secretRef: {name: tpch}, schema: public}
    - name: dw
      postgres: {secretRef: {name: tpch}, schema: marts}
  warehouse: {connection: dw}
  sources:
    - name: region
      connection: oltp
      rows: 5
      columns:
        - {name: r_regionkey, type: integer, notNull: true}
        - {name: r_name, type: text, notNull: true}
        - {name: r_comment, type: text, notNull: true}
      primaryKey: [r_regionkey]
    - name: nation
      connection: oltp
      rows: 25
      columns:
        - {name: n_nationkey, type: integer, notNull: true}
        - {name: n_name, type: text, notNull: true}
        - {name: n_regionkey, type: integer, notNull: true}
        - {name: n_comment, type: text, notNull: true}
      primaryKey: [n_nationkey]
      foreignKeys:
        - {columns: [n_regionkey], references: region}
    - name: supplier
      connection: oltp
      rows: 1000
      columns:
        - {name: s_suppkey, type: bigint, notNull: true}
        - {name: s_name, type: text, notNull: true}
        - {name: s_address, type: text, notNull: true}
        - {name: s_nationkey, type: integer, notNull: true}
        - {name: s_phone, type: text, notNull: true}
        - {name: s_acctbal, type: "numeric(15,2)", notNull: true}
        - {name: s_comment, type: text, notNull: true}
      primaryKey: [s_suppkey]
      foreignKeys:
        - {columns: [s_nationkey], references: nation}
    - name: customer
      connection: oltp
      rows: 15000
      columns:
        - {name: c_custkey, type: bigint, notNull: true}
        - {name: c_name, type: text, notNull: true}
        - {name: c_address, type: text, notNull: true}
        - {name: c_nationkey, type: integer, notNull: true}
        - {name: c_phone, type: text, notNull: true}
        - {name: c_acctbal, type: "numeric(15,2)", notNull: true}
        - {name: c_mktsegment, type: text, notNull: true}
        - {name: c_comment, type: text, notNull: true}
      primaryKey: [c_custkey]
      foreignKeys:
        - {columns: [c_nationkey], references: nation}
    - name: part
      connection: oltp
      rows: 20000
      columns:
        - {name: p_partkey, type: bigint, notNull: true}
        - {name: p_name, type: text, notNull: true}
        - {name: p_mfgr, type: text, notNull: true}
        - {name: p_brand, type: text, notNull: true}
        - {name: p_type, type: text, notNull: true}
        - {name: p_size, type: integer, notNull: true}
        - {name: p_container, type: text, notNull: true}
        - {name: p_retailprice, type: "numeric(15,2)", notNull: true}
        - {name: p_comment, type: text, notNull: true}
      primaryKey: [p_partkey]
    - name: partsupp
      connection: oltp
      rows: 80000
      columns:
        - {name: ps_partkey, type: bigint, notNull: true}
        - {name: ps_suppkey, type: bigint, notNull: true}
        - {name: ps_availqty, type: bigint, notNull: true}
        - {name: ps_supplycost, type: "numeric(15,2)", notNull: true}
        - {name: ps_comment, type: text, notNull: true}
      primaryKey: [ps_partkey, ps_suppkey]
      foreignKeys:
        - {columns: [ps_partkey], references: part}
        - {columns: [ps_suppkey], references: supplier}
    - name: orders
      connection: oltp
      rows: 150000
      columns:
        - {name: o_orderkey, type: bigint, notNull: true}
        - {name: o_custkey, type: bigint, notNull: true}
        - {name: o_orderstatus, type: text, notNull: true}
        - {name: o_totalprice, type: "numeric(15,2)", notNull: true}
        - {name: o_orderdate, type: date, notNull: true}
        - {name: o_orderpriority, type: text, notNull: true}
        - {name: o_clerk, type: text, notNull: true}
        - {name: o_shippriority, type: integer, notNull: true}
        - {name: o_comment, type: text, notNull: true}
      primaryKey: [o_orderkey]
      foreignKeys:
        - {columns: [o_custkey], references: customer}
    - name: lineitem
      connection: oltp
      rows: 600572
      columns:
        - {name: l_orderkey, type: bigint, notNull: true}
        - {name: l_partkey, type: bigint, notNull: true}
        - {name: l_suppkey, type: bigint, notNull: true}
        - {name: l_linenumber, type: bigint, notNull: true}
        - {name: l_quantity, type: "numeric(15,2)", notNull: true}
        - {name: l_extendedprice, type: "numeric(15,2)", notNull: true}
        - {name: l_discount, type: "numeric(15,2)", notNull: true}
        - {name: l_tax, type: "numeric(15,2)", notNull: true}
        - {name: l_returnflag, type: text, notNull: true}
        - {name: l_linestatus, type: text, notNull: true}
        - {name: l_shipdate, type: date, notNull: true}
        - {name: l_commitdate, type: date, notNull: true}
        - {name: l_receiptdate, type: date, notNull: true}
        - {name: l_shipinstruct, type: text, notNull: true}
        - {name: l_shipmode, type: text, notNull: true}
        - {name: l_comment, type: text, notNull: true}
      primaryKey: [l_orderkey, l_linenumber]
      foreignKeys:
        - {columns: [l_orderkey], references: orders}
        - {columns: [l_partkey], references: part}
        - {columns: [l_suppkey], references: supplier}
        - {columns: [l_partkey, l_suppkey], references: partsupp}
