-- Multiplies a string of digits by 10^n, dropping any fraction.
CREATE OR REPLACE TEMP MACRO coal_shift(digits, n) AS
  '0' || CASE WHEN n >= 0 THEN digits || repeat('0', n) ELSE left(digits, n) END;

CREATE OR REPLACE TEMP MACRO coal_minus(negative) AS CASE WHEN negative THEN '-' ELSE '' END;

-- Writes a string of digits with a point before the last n.
CREATE OR REPLACE TEMP MACRO coal_point(digits, n) AS
  list_transform([repeat('0', greatest(n + 1 - length(digits), 0)) || digits],
    lambda _d: left(_d, length(_d) - n) || '.' || right(_d, n))[1];

-- Drops the zeros that end a number with a point.
CREATE OR REPLACE TEMP MACRO coal_trim(number) AS rtrim(rtrim(number, '0'), '.');

-- Writes a number such as 1.5e-3 without its exponent and with a point, or gives NULL if it is no number.
CREATE OR REPLACE TEMP MACRO coal_plain(number) AS
  list_transform([regexp_extract(number, '^\s*([+-]?)(\d*)\.?(\d*)(?:[eE]([+-]?\d{1,3}))?\s*$', ['sign', 'whole', 'part', 'power'])],
    lambda _n: CASE WHEN _n.whole || _n.part <> '' THEN list_transform([coalesce(TRY_CAST(_n.power AS INTEGER), 0) - length(_n.part)],
      lambda _e: coal_minus(_n.sign = '-') || coal_point(_n.whole || _n.part || repeat('0', greatest(_e, 0)), greatest(-_e, 0)))[1] END)[1];

-- Counts the digits that a number with a point needs after it.
CREATE OR REPLACE TEMP MACRO coal_places(number) AS length(rtrim(split_part(number, '.', 2), '0'));

-- Gives a decimal fewer places without rounding it.
CREATE OR REPLACE TEMP MACRO coal_exact(x, places) AS
  CASE WHEN x <> trunc(x, places) THEN error(coal_too_fine(x::VARCHAR, places)) ELSE x END;

CREATE OR REPLACE TEMP MACRO coal_too_fine(number, places) AS
  number || ' has more than ' || places || ' digits after the point: declare it as numeric(p,s), or cast it to that';

CREATE OR REPLACE TEMP MACRO coal_exact_text(number, places) AS
  CASE WHEN coal_places(number) > places THEN error(coal_too_fine(number, places)) ELSE number END;
