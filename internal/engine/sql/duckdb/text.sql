-- DuckDB would turn the sharp s into its capital, which PostgreSQL does not.
CREATE OR REPLACE TEMP MACRO coal_upper(t) AS CASE
  WHEN contains(t, chr(223)) THEN array_to_string(list_transform(string_split(t, chr(223)), lambda _t: upper(_t)), chr(223))
  ELSE upper(t) END;

-- DuckDB would count a start below 1 from the end.
CREATE OR REPLACE TEMP MACRO coal_substring_from(t, start) AS substring(t, CASE WHEN start < 1 THEN 1 ELSE start END);

CREATE OR REPLACE TEMP MACRO coal_substring(t, start, n) AS CASE
  WHEN t IS NULL OR start IS NULL OR n IS NULL THEN NULL
  WHEN n < 0 THEN error('negative substring length not allowed')
  ELSE substring(t, greatest(start, 1), greatest(n::BIGINT + least(start::BIGINT - 1, 0), 0)) END;

CREATE OR REPLACE TEMP MACRO coal_lpad(t, n, fill) AS
  CASE WHEN fill = '' THEN left(t, CASE WHEN n < 0 THEN 0 ELSE n END) ELSE lpad(t, n::INTEGER, fill) END;

CREATE OR REPLACE TEMP MACRO coal_rpad(t, n, fill) AS
  CASE WHEN fill = '' THEN left(t, CASE WHEN n < 0 THEN 0 ELSE n END) ELSE rpad(t, n::INTEGER, fill) END;

CREATE OR REPLACE TEMP MACRO coal_split_part(t, delimiter, n) AS CASE
  WHEN t IS NULL OR delimiter IS NULL OR n IS NULL THEN NULL
  WHEN n = 0 THEN error('field position must not be zero')
  WHEN delimiter = '' THEN CASE WHEN n IN (1, -1) THEN t ELSE '' END
  ELSE split_part(t, delimiter, n) END;

-- DuckDB would keep a letter together with its accents.
CREATE OR REPLACE TEMP MACRO coal_reverse(t) AS array_to_string(list_reverse(regexp_extract_all(t, '(?s).')), '');

CREATE OR REPLACE TEMP MACRO coal_repeat(t, n) AS
  CASE WHEN strlen(t) * n::BIGINT > 1073741819 THEN error('requested length too large') ELSE repeat(t, n) END;

-- The pattern matches a word, or what lies between words.
CREATE OR REPLACE TEMP MACRO coal_initcap(t, pattern) AS array_to_string(
  list_transform(regexp_extract_all(t, pattern), lambda _w: coal_upper(left(_w, 1)) || lower(substring(_w, 2))), '');

CREATE OR REPLACE TEMP MACRO coal_chr(n) AS CASE
  WHEN n <= 0 OR n > 1114111 OR n BETWEEN 55296 AND 57343 THEN error('requested character not valid: ' || n)
  ELSE chr(n) END;

-- Text may be too long for its column only by spaces, which are cut.
CREATE OR REPLACE TEMP MACRO coal_parse_varchar(t, n) AS CASE
  WHEN strlen(t) <= n THEN t
  WHEN length(rtrim(t, ' ')) <= n THEN left(t, n) END;

CREATE OR REPLACE TEMP MACRO coal_csv_quote(t, delimiter) AS CASE
  WHEN t = '' OR t = '\.' OR contains(t, delimiter) OR regexp_matches(t, '["\r\n]') THEN '"' || replace(t, '"', '""') || '"'
  ELSE coalesce(t, '') END;
