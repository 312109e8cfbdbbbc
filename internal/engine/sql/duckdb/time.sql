CREATE OR REPLACE TEMP MACRO coal_finite(moment) AS
  CASE WHEN isinf(moment) THEN error('cannot compute with the date ' || moment) ELSE moment END;

-- PostgreSQL has no year 0: the year before 1 is -1.
CREATE OR REPLACE TEMP MACRO coal_year(y) AS CASE WHEN y <= 0 THEN y - 1 ELSE y END;

CREATE OR REPLACE TEMP MACRO coal_make_date(y, m, d) AS CASE
  WHEN y = 0 AND m IS NOT NULL AND d IS NOT NULL THEN error('date field value out of range: there is no year 0')
  ELSE make_date(CASE WHEN y < 0 THEN y + 1 ELSE y END, m, d) END;

-- DuckDB writes (BC) after the day, and PostgreSQL BC at the end.
CREATE OR REPLACE TEMP MACRO coal_time_text(moment, suffix) AS CASE
  WHEN isinf(moment) THEN moment::VARCHAR
  WHEN moment < DATE '0001-01-01' THEN replace(moment::VARCHAR, ' (BC)', '') || suffix || ' BC'
  ELSE moment::VARCHAR || suffix END;

-- DuckDB's calendar starts earlier than PostgreSQL's.
CREATE OR REPLACE TEMP MACRO coal_in_calendar(moment) AS
  CASE WHEN isfinite(moment) AND moment < make_date(-4713, 11, 24) THEN error('timestamp out of range') ELSE moment END;
