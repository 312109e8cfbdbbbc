CREATE OR REPLACE TEMP MACRO coal_percentile_disc(sorted, fraction) AS
  sorted[greatest(ceil(fraction * len(sorted))::BIGINT, 1)];

CREATE OR REPLACE TEMP MACRO coal_percentile_cont(sorted, fraction) AS
  coal_interpolate(sorted, fraction * (len(sorted) - 1));

-- The place counts from 0.
CREATE OR REPLACE TEMP MACRO coal_interpolate(sorted, place) AS
  CASE WHEN place = floor(place) THEN sorted[place::BIGINT + 1]
    ELSE sorted[floor(place)::BIGINT + 1]
      + (place - floor(place)) * (sorted[ceil(place)::BIGINT + 1] - sorted[floor(place)::BIGINT + 1]) END;
