-- The coal_parse macros give NULL for text that PostgreSQL would refuse. DuckDB's own casts take more, such as
-- 2.5 or 0x10 for an integer.
CREATE OR REPLACE TEMP MACRO coal_parse_integer(t) AS
  CASE WHEN regexp_full_match(t, '\s*[+-]?\d+\s*') THEN TRY_CAST(t AS BIGINT) END;

CREATE OR REPLACE TEMP MACRO coal_parse_boolean(t) AS CASE
  WHEN regexp_full_match(t, '(?i)\s*(t|tr|tru|true|y|ye|yes|on|1)\s*') THEN true
  WHEN regexp_full_match(t, '(?i)\s*(f|fa|fal|fals|false|n|no|of|off|0)\s*') THEN false END;

-- Takes the text and its cast to a float, which gives infinity or zero for a number out of range.
CREATE OR REPLACE TEMP MACRO coal_parse_float(t, x) AS CASE
  WHEN regexp_full_match(t, '(?i)\s*[+-]?(inf|infinity|nan)\s*') THEN x
  WHEN NOT regexp_full_match(t, '\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*') THEN NULL
  WHEN x = 0 AND regexp_matches(t, '^[^eE]*[1-9]') THEN NULL
  WHEN isfinite(x) THEN x END;

-- Gives the text of a decimal that needs no more than that many places.
CREATE OR REPLACE TEMP MACRO coal_parse_decimal(t, places) AS CASE
  WHEN regexp_full_match(t, '-?\d+(\.\d{0,' || places || '})?') THEN t
  ELSE list_transform([coal_plain(t)], lambda _t: CASE WHEN coal_places(_t) <= places THEN _t END)[1] END;

-- Splits an ISO 8601 date or time, in which every part but the day may be missing.
CREATE OR REPLACE TEMP MACRO coal_time_parts(t) AS regexp_extract(t,
  '^\s*(\d{4}-\d\d?-\d\d?)(?:[ T]([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d|60)(\.\d+)?)?)? ?(Z|UTC|([+-])(0\d|1[0-5])(?::?([0-5]\d)(?::([0-5]\d))?)?)?\s*$',
  ['day', 'h', 'm', 's', 'part', 'zone', 'sign', 'zh', 'zm', 'zs']);

CREATE OR REPLACE TEMP MACRO coal_seconds(h, m, s) AS ('0' || h)::BIGINT * 3600 + ('0' || m)::BIGINT * 60 + ('0' || s)::BIGINT;

CREATE OR REPLACE TEMP MACRO coal_clock(p) AS
  list_transform([coal_seconds(p.h, p.m, p.s) * 1000000 + (('0' || p.part)::DOUBLE * 1000000)::BIGINT], lambda _us:
    CASE WHEN _us <= 86400000000 AND p.day >= '0001' THEN TRY_CAST(p.day AS DATE)::TIMESTAMP + to_microseconds(_us) END)[1];

CREATE OR REPLACE TEMP MACRO coal_parse_timestamp(t) AS CASE
  WHEN regexp_full_match(t, '[1-9]\d{3}-\d\d-\d\d( ([01]\d|2[0-3]):\d\d:[0-5]\d(\.\d{1,6})?)?|-?infinity') THEN TRY_CAST(t AS TIMESTAMP)
  ELSE list_transform([coal_time_parts(t)], lambda _p: coal_clock(_p))[1] END;

-- A cast drops the time of day, but a source's column may not have one.
CREATE OR REPLACE TEMP MACRO coal_parse_date(t, drop_time) AS CASE
  WHEN regexp_full_match(t, '[1-9]\d{3}-\d\d-\d\d|-?infinity') THEN TRY_CAST(t AS DATE)
  ELSE list_transform([coal_time_parts(t)], lambda _p: CASE
    WHEN coal_clock(_p) IS NOT NULL AND (drop_time OR ltrim(_p.h || _p.m || _p.s || _p.part, '0.') = '')
    THEN TRY_CAST(_p.day AS DATE) END)[1] END;

-- An instant is a TIMESTAMP in UTC. One that states no offset is read in the zone.
CREATE OR REPLACE TEMP MACRO coal_parse_instant(t, zone_name) AS CASE
  WHEN regexp_full_match(t, '[1-9]\d{3}-\d\d-\d\d ([01]\d|2[0-3]):\d\d:[0-5]\d(\.\d{1,6})?\+00|-?infinity') THEN TRY_CAST(t AS TIMESTAMP)
  ELSE list_transform([coal_time_parts(t)], lambda _p: CASE
    WHEN _p.zone = '' THEN timezone('UTC', timezone(zone_name, coal_clock(_p)))
    ELSE coal_clock(_p) - to_microseconds((_p.sign || '1000000')::BIGINT * coal_seconds(_p.zh, _p.zm, _p.zs)) END)[1] END;

CREATE OR REPLACE TEMP MACRO coal_invalid(t, type_name) AS 'invalid input for type ' || type_name || ': "' || left(t, 200) || '"';

CREATE OR REPLACE TEMP MACRO coal_reject(origin, line, column_name, cause) AS
  error(concat_ws(', line ', origin, line) || ': column "' || column_name || '": ' || cause);
