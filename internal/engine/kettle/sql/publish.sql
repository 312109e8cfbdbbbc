DO $coal$
DECLARE
  target record;
  existing regclass;
  types text := 'SELECT array_agg(format_type(atttypid, atttypmod) ORDER BY attnum)::text
    FROM pg_attribute WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped';
  old_types text;
  new_types text;
BEGIN
  FOR target IN SELECT * FROM (VALUES
      :targets
    ) AS targets (name, columns, definition, staging)
  LOOP
    existing := to_regclass(target.name);
    IF existing IS NULL THEN
      EXECUTE format('CREATE TABLE %s (%s)', target.name, target.definition);
      EXECUTE format('COMMENT ON TABLE %s IS %L', target.name, :owner);
      existing := target.name::regclass;
    END IF;
    EXECUTE format('LOCK TABLE %s IN EXCLUSIVE MODE', existing);
    EXECUTE types INTO old_types USING existing::oid;
    EXECUTE types INTO new_types USING target.staging::regclass::oid;
    IF obj_description(existing, 'pg_class') IS DISTINCT FROM :owner THEN
      RAISE 'table % exists, and this job did not make it', existing;
    ELSIF old_types <> new_types THEN
      RAISE 'table % has the column types %, not %; drop it first', existing, old_types, new_types;
    ELSIF EXISTS (SELECT FROM pg_constraint WHERE confrelid = existing) THEN
      RAISE 'a foreign key references table %, so its rows cannot be replaced', existing;
    END IF;
    EXECUTE format('DELETE FROM %s', existing);
    EXECUTE format('INSERT INTO %s (%s) SELECT * FROM %s', existing, target.columns, target.staging);
    EXECUTE format('DROP TABLE %s', target.staging);
  END LOOP;
END
$coal$
