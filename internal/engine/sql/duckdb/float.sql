-- Fails where a float left its range. DuckDB would give infinity or zero.
CREATE OR REPLACE TEMP MACRO coal_in_range(result, finite_operands, nonzero) AS CASE
  WHEN isinf(result) AND finite_operands THEN error('value out of range: overflow')
  WHEN result = 0 AND finite_operands AND nonzero THEN error('value out of range: underflow')
  ELSE result END;

CREATE OR REPLACE TEMP MACRO coal_float_add(a, b) AS coal_in_range(a + b, isfinite(a) AND isfinite(b), false);

CREATE OR REPLACE TEMP MACRO coal_float_subtract(a, b) AS coal_in_range(a - b, isfinite(a) AND isfinite(b), false);

CREATE OR REPLACE TEMP MACRO coal_float_multiply(a, b) AS coal_in_range(a * b, isfinite(a) AND isfinite(b), a <> 0 AND b <> 0);

CREATE OR REPLACE TEMP MACRO coal_float_divide(a, b) AS CASE
  WHEN b = 0 AND NOT isnan(a) THEN error('division by zero')
  ELSE coal_in_range(a / b, isfinite(a) AND isfinite(b), a <> 0) END;

CREATE OR REPLACE TEMP MACRO coal_real(x) AS coal_in_range(x::FLOAT, isfinite(x), x <> 0);

CREATE OR REPLACE TEMP MACRO coal_sqrt(x) AS
  CASE WHEN x < 0 THEN error('cannot take square root of a negative number') ELSE sqrt(x) END;

CREATE OR REPLACE TEMP MACRO coal_within(x, bound) AS
  CASE WHEN abs(x) > bound AND NOT isnan(x) THEN error('input is out of range: ' || x) ELSE x END;

CREATE OR REPLACE TEMP MACRO coal_log10(x) AS CASE WHEN x <= 0 THEN coal_ln(x) ELSE log10(x) END;

CREATE OR REPLACE TEMP MACRO coal_ln(x) AS CASE
  WHEN x = 0 THEN error('cannot take logarithm of zero')
  WHEN x < 0 THEN error('cannot take logarithm of a negative number')
  ELSE ln(x) END;

-- The ratio makes up for what rounding took from 1 + x.
CREATE OR REPLACE TEMP MACRO coal_ln1p(x) AS
  list_transform([1 + x], lambda _u: CASE WHEN _u = 1 THEN x ELSE coal_ln(_u) * (x / (_u - 1)) END)[1];

CREATE OR REPLACE TEMP MACRO coal_exp(x) AS coal_in_range(exp(x), isfinite(x), true);

CREATE OR REPLACE TEMP MACRO coal_power(a, b) AS CASE
  WHEN a = 0 AND b < 0 THEN error('zero raised to a negative power is undefined')
  WHEN a < 0 AND floor(b) <> b THEN error('a negative number raised to a non-integer power yields a complex result')
  ELSE coal_in_range(pow(a, b), isfinite(a) AND isfinite(b), a <> 0) END;

-- Writes a float as a decimal with the significant digits of the format.
CREATE OR REPLACE TEMP MACRO coal_float_decimal(x, format) AS
  CASE WHEN NOT isfinite(x) THEN error('cannot convert ' || x || ' to numeric') ELSE coal_plain(printf(format, x)) END;

-- Writes a float as PostgreSQL does, which is with an exponent from `large` on.
CREATE OR REPLACE TEMP MACRO coal_float_text(x, large) AS CASE
  WHEN isnan(x) THEN 'NaN'
  WHEN isinf(x) THEN coal_minus(x < 0) || 'Infinity'
  WHEN abs(x) < large OR contains(x::VARCHAR, 'e') THEN regexp_replace(x::VARCHAR, '\.0$', '')
  ELSE coal_trim(regexp_replace(replace(x::VARCHAR, '.', ''), '(\d)', '\1.'))
    || printf('e+%02d', strpos(abs(x)::VARCHAR, '.') - 2) END;
