-- A quotient is a BIGNUM that counts units of 10^-60, because DuckDB's own division gives a double, and no
-- DECIMAL holds both a tiny ratio and a huge one. This makes one from a decimal's text with that many places.
CREATE OR REPLACE TEMP MACRO coal_quotient(number, places) AS
  (replace(number, '.', '') || repeat('0', 60 - places))::BIGNUM;

CREATE OR REPLACE TEMP MACRO coal_quotient_of_text(number) AS
  list_transform([number], lambda _t: CASE WHEN coal_places(_t) > 60 THEN error(coal_too_fine(_t, 60))
    ELSE coal_quotient(rtrim(_t, '0'), coal_places(_t)) END)[1];

CREATE OR REPLACE TEMP MACRO coal_quotient_text(q) AS
  list_transform([q::VARCHAR], lambda _t: coal_minus(_t[1] = '-') || coal_trim(coal_point(replace(_t, '-', ''), 60)))[1];

-- Gives the text of a quotient cut to some places, towards zero.
CREATE OR REPLACE TEMP MACRO coal_quotient_cut(q, places) AS
  list_transform([q::VARCHAR], lambda _t:
    coal_minus(_t[1] = '-') || coal_point(coal_shift(replace(_t, '-', ''), places - 60), places))[1];

CREATE OR REPLACE TEMP MACRO coal_quotient_floor(q) AS
  list_transform([coal_quotient(coal_quotient_cut(q, 0), 0)], lambda _w:
    CASE WHEN _w > q THEN _w - coal_quotient('1', 0) ELSE _w END)[1];

CREATE OR REPLACE TEMP MACRO coal_quotient_abs(q) AS ltrim(q::VARCHAR, '-')::BIGNUM;

-- Lets a quotient be rounded to 20 places only if 12 significant digits are left.
CREATE OR REPLACE TEMP MACRO coal_quotient_stored(number) AS
  CASE WHEN coal_places(number) > 20 AND starts_with(ltrim(number, '-'), '0.00000000')
    THEN error('the quotient ' || number || ' is too small for 20 digits after the point: round it, or cast it to double precision')
    ELSE number END;

-- Splits a number's text, whose last digit is that many places after the point, into sign * 0.digits * 10^size.
CREATE OR REPLACE TEMP MACRO coal_parts(number, places) AS
  list_transform([number], lambda _t: list_transform([ltrim(replace(_t, '.', ''), '-0')], lambda _d:
    {'negative': _t[1] = '-', 'digits': rtrim(_d, '0'), 'size': length(_d) - places})[1])[1];

-- PostgreSQL stores numerics in base 10,000, and sizes a quotient by its operands' first digits in that base.
CREATE OR REPLACE TEMP MACRO coal_weight(x) AS (x.size + 399) // 4 - 100;

CREATE OR REPLACE TEMP MACRO coal_first_digit(x) AS left(x.digits || '000', (x.size + 399) % 4 + 1)::INTEGER;

CREATE OR REPLACE TEMP MACRO coal_quotient_places(a, b) AS
  16 - 4 * (coal_weight(a) - coal_weight(b) - (coal_first_digit(a) <= coal_first_digit(b))::INTEGER);

-- Divides strings of digits, dropping the remainder. A long dividend takes long division.
CREATE OR REPLACE TEMP MACRO coal_divide_digits(dividend, divisor) AS
  list_transform([{'a': dividend, 'b': divisor::HUGEINT}], lambda _x: CASE
    WHEN length(_x.a) <= 38 THEN (_x.a::HUGEINT // _x.b)::VARCHAR
    ELSE list_reduce(list_transform(string_split(_x.a, ''), lambda _c: {'done': '', 'rest': _c::HUGEINT}),
      lambda _s, _c: {'done': _s.done || ((_s.rest * 10 + _c.rest) // _x.b), 'rest': (_s.rest * 10 + _c.rest) % _x.b},
      {'done': '', 'rest': 0::HUGEINT}).done END)[1];

-- Divides two coal_parts, rounding to the places that PostgreSQL would give, and to no fewer than `places`.
-- Only a divisor's first 37 digits count.
CREATE OR REPLACE TEMP MACRO coal_divide(dividend, divisor, places) AS
  list_transform([{'a': dividend, 'b': divisor}], lambda _p: CASE
    WHEN _p.a.digits IS NULL OR _p.b.digits IS NULL THEN NULL
    WHEN _p.b.digits = '' THEN error('division by zero')
    WHEN _p.a.digits = '' THEN '0'
    WHEN _p.a.size - _p.b.size < -44 THEN error('a quotient is smaller than 1e-44: divide as double precision instead')
    ELSE list_transform([least(60, greatest(places, coal_quotient_places(_p.a, _p.b),
        length(_p.a.digits) - _p.a.size, length(_p.b.digits) - _p.b.size))], lambda _places:
      coal_minus(_p.a.negative <> _p.b.negative) || coal_drop_digit(coal_divide_digits(
        coal_shift(_p.a.digits, _p.a.size - length(_p.a.digits) - _p.b.size + least(length(_p.b.digits), 37) + _places + 1),
        left(_p.b.digits, 37))) || repeat('0', 60 - _places))[1] END)[1]::BIGNUM;

-- Divides a string of digits by ten, rounding half up.
CREATE OR REPLACE TEMP MACRO coal_drop_digit(digits) AS '0' || left((digits::BIGNUM + 5::BIGNUM)::VARCHAR, -1);

-- Multiplies strings of digits. Long ones go 18 digits at a time.
CREATE OR REPLACE TEMP MACRO coal_multiply_digits(a, b) AS CASE
  WHEN length(a) + length(b) <= 38 THEN (a::HUGEINT * b::HUGEINT)::VARCHAR
  ELSE list_sum(flatten(list_transform(range(0, length(a), 18), lambda _i: list_transform(range(0, length(b), 18), lambda _j:
    ((substring(a, _i + 1, 18)::HUGEINT * substring(b, _j + 1, 18)::HUGEINT)
      || repeat('0', greatest(length(a) - _i - 18, 0) + greatest(length(b) - _j - 18, 0)))::BIGNUM))))::VARCHAR END;

-- Multiplies two coal_parts into a quotient.
CREATE OR REPLACE TEMP MACRO coal_multiply(x, y) AS
  list_transform([{'a': x, 'b': y}], lambda _p: CASE
    WHEN _p.a.digits IS NULL OR _p.b.digits IS NULL THEN NULL
    WHEN _p.a.digits = '' OR _p.b.digits = '' THEN '0'
    WHEN _p.a.size + _p.b.size < -44 THEN error('a product of quotients is smaller than 1e-44: use double precision instead')
    ELSE coal_minus(_p.a.negative <> _p.b.negative) || coal_shift(coal_multiply_digits(_p.a.digits, _p.b.digits),
      60 + _p.a.size - length(_p.a.digits) + _p.b.size - length(_p.b.digits)) END)[1]::BIGNUM;
