DO $coal$
DECLARE
  source pg_class;
  declared record;
  actual pg_attribute;
  base pg_type;
  enforcing boolean;
  padded boolean := false;
  key_names text[];
  key_values text[];
  key_numbers smallint[];
  culprit text;
  rows_read text;
BEGIN
  SELECT * INTO source FROM pg_class WHERE oid = :table::regclass;
  rows_read := format('(SELECT %s FROM %s%s) source', :names, source.oid::regclass, :where);
  -- A view, a foreign table and a parent's children are bound by none of these constraints.
  enforcing := source.relkind = 'p' OR (source.relkind IN ('r', 'm') AND NOT source.relhassubclass);
  FOR declared IN SELECT * FROM (VALUES
      :columns
    ) AS columns (name, type, readable, misfit, not_null, in_key, ordered)
  LOOP
    SELECT * INTO actual FROM pg_attribute WHERE attrelid = source.oid AND attname = declared.name AND NOT attisdropped;
    IF NOT FOUND THEN
      RAISE 'table % has no column "%"', source.relname, declared.name;
    END IF;
    SELECT * INTO base FROM pg_type WHERE oid = actual.atttypid;
    WHILE base.typtype = 'd' LOOP
      actual.atttypmod := base.typtypmod;
      SELECT * INTO base FROM pg_type WHERE oid = base.typbasetype;
    END LOOP;
    IF cardinality(declared.readable) > 0 AND base.typname <> ALL (declared.readable) THEN
      RAISE 'column "%" of % is declared %, but is %', declared.name, source.relname, declared.type, format_type(base.oid, actual.atttypmod);
    END IF;
    IF declared.ordered AND base.typtype = 'e' THEN
      RAISE 'column "%" of % is an enum, which is read as text and may not be ordered', declared.name, source.relname;
    END IF;
    IF declared.misfit <> '' AND format_type(base.oid, actual.atttypmod) <> declared.type THEN
      EXECUTE format('SELECT %I::text FROM %s WHERE %s LIMIT 1', declared.name, rows_read, declared.misfit) INTO culprit;
      IF culprit IS NOT NULL THEN
        RAISE 'column "%" of % is declared %, but holds %', declared.name, source.relname, declared.type, to_json(culprit);
      END IF;
    END IF;
    IF declared.not_null AND NOT (enforcing AND actual.attnotnull) THEN
      EXECUTE format('SELECT true FROM %s WHERE %I IS NULL LIMIT 1', rows_read, declared.name) INTO culprit;
      IF culprit IS NOT NULL THEN
        RAISE 'column "%" of % is declared notNull, but holds NULL', declared.name, source.relname;
      END IF;
    END IF;
    IF declared.in_key THEN
      key_names := key_names || declared.name;
      key_values := key_values || format('%I::%s', declared.name, declared.type);
      key_numbers := key_numbers || actual.attnum;
      -- An index on text tells apart values that differ in trailing spaces; character(n) does not.
      padded := padded OR (declared.type ~ '^(bpchar|character[(])' AND base.typname <> 'bpchar');
    END IF;
  END LOOP;
  IF key_names IS NULL OR (enforcing AND NOT padded AND EXISTS (
    SELECT FROM pg_index WHERE indrelid = source.oid AND indisunique AND indisvalid AND indpred IS NULL
      AND (indkey::smallint[])[0:indnkeyatts - 1] <@ key_numbers)) THEN
    RETURN;
  END IF;
  EXECUTE format('SELECT row(%1$s)::text FROM %2$s GROUP BY %1$s HAVING count(*) > 1 LIMIT 1',
    array_to_string(key_values, ', '), rows_read) INTO culprit;
  IF culprit IS NOT NULL THEN
    RAISE 'the primary key of % is repeated: (%)=%', source.relname, array_to_string(key_names, ', '), culprit;
  END IF;
END
$coal$
