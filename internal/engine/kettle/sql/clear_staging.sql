DO $coal$
DECLARE
  leftover regclass;
BEGIN
  -- CREATE SCHEMA IF NOT EXISTS would need the right to create one.
  IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = :schema) THEN
    EXECUTE format('CREATE SCHEMA %I', :schema);
  END IF;
  -- These are a failed run's. If that run is still going, this fails it rather than mix their rows.
  FOR leftover IN SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE n.nspname = :schema AND c.relkind = 'r' AND starts_with(c.relname, :prefix)
  LOOP
    EXECUTE format('DROP TABLE %s', leftover);
  END LOOP;
END
$coal$
