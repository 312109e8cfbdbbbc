# Expressions over the table awkward. Those under `values` must give PostgreSQL's type and value on every row. Each
# under `fails` is an error in PostgreSQL too, and its message must hold the given word.
values:
  # Arithmetic and its types.
  - small + 1
  - small::integer * small
  - whole / 2
  - whole % 3
  - -whole
  - big / nullif(whole, 0)
  - whole::bigint + small
  - big + 0.5
  - money * money * money
  - money - free
  - free * free * (1 - free) * (1 + free)
  - whole + 3000000000
  - money * 1.5e2
  - money % 0.4
  - money / 3
  - 1 / nullif(money, 0)
  - money / 7 * 100
  - (money / 7) * (money / 3)
  - floor(money / 0.05)
  - money / 4 = 0.375
  - float * 2 + whole
  - float / 3
  - single + single
  - single * 2
  - single * money
  - -single
  - abs(small) + abs(money) + abs(float)
  - abs(single)
  - sign(money)
  - sign(whole) + sign(float)
  - sign(('NaN' || left(word, 0))::float8)
  - mod(whole, -4)
  - whole - '1'
  - 1 + 2 * 3 - 0.50
  - 3000000000 + 1
  # Rounding.
  - round(money)
  - round(money, 1)
  - round(money, -1)
  - round(money, 5)::text
  - round(free, 3)
  - round(money / 3, 2)
  - round(whole, -1)
  - round(whole)
  - round(float)
  - trunc(money, 1)
  - trunc(float)
  - floor(money) + ceil(free)
  - floor(float) + ceiling(float)
  - sqrt(abs(float)) + ln(abs(float) + 1) + exp(small % 3)
  - power(small, 2) + float ^ 2
  # Casts.
  - money::integer
  - money::numeric(12,1)
  - money::float8
  - money::real
  - money::text
  - free::numeric(12,2)
  - float::bigint
  - float::numeric
  - round(float::numeric, 0)
  - single::numeric
  - single::float8
  - whole::real
  - whole::numeric / 4
  - big::text
  - whole::boolean
  - flag::integer
  - flag::text
  - word::varchar(4)
  - word::char(3)
  - code::text
  - day::text
  - day::timestamp
  - day::timestamptz
  - moment::date
  - moment::text
  - moment::timestamptz
  - instant::date
  - instant::timestamp
  - case when id in (4, 5) then short::integer end
  - case when id in (4, 5) then short::numeric(5,1) end
  - (day::text)::date
  - "'1.005'::numeric(5,2)"
  - "'yes'::boolean"
  # Comparison and logic.
  - whole = money
  - small < big
  - money > '1.499'
  - single = 0.1
  - single = '0.1'
  - single in (0.1, 2.25)
  - float >= whole
  - word < 'a'
  - word > 'Z'
  - code = 'ab  '
  - short = 'a'
  - short = 'a'::char(3)
  - code = word
  - flag > false
  - day < moment
  - day <= timestamp '2023-12-31 00:00:00'
  - day < timestamp '2023-12-31 00:00:01'
  - moment < instant
  - instant >= '2024-10-27 02:30'
  - instant < '2024-03-31 02:30'
  - instant = '2024-03-31T01:30:00+01:00'
  - instant > date '2025-01-01'
  - whole in (7, 3, small)
  - whole not in (7, null)
  - whole in (7.0, 2.5)
  - money between 0 and 1.5
  - money not between symmetric 1.5 and 0
  - word is distinct from short
  - flag is not true
  - flag is false
  - flag is unknown
  - not (flag and whole > 0)
  - flag or null
  - not (money < 1 or word is null)
  - day in (timestamp '2024-01-31', '2023-12-31 10:00')
  - code in ('ab '::text, 'B')
  - short in ('a'::char(3), 'B')
  - word = any(array['hello', null])
  - whole <> all(array[7, 2.5])
  # Choices.
  - coalesce(money, whole, 0.125)
  - coalesce(small, big)
  - coalesce(single, 1)
  - coalesce(short, 'none')
  - coalesce(day, moment)
  - nullif(short, '')
  - nullif(whole, 7.0)
  - greatest(small, whole, 1)
  - least(money, free, null)
  - greatest(word, 'b')
  - case whole when 7 then 'seven' when 0 then null else word end
  - case when flag then money when not flag then 1 end
  - case when flag then code end
  # Text.
  - word || short || code
  - word || whole || money || flag || day
  - "'Total: ' || coalesce(money, 0) || case when flag then 1.5 when not flag then whole end"
  - concat(word, code, whole, flag, null)
  - concat_ws('-', word, short, whole)
  - lower(word) || upper(word)
  - length(word) + char_length(code)
  - substring(word from 2 for 3)
  - substring(word, -1, 4)
  - substr(word, 11)
  - left(word, 2) || left(word, -2) || right(word, 1) || right(word, -3)
  - trim(word) || trim(leading 'h ' from word) || trim(trailing from word) || btrim(word, 'ac')
  - lpad(word, 7, 'xy') || rpad(short, 3)
  - replace(word, 'l', '$1') || replace(word, '', 'x')
  - position('b' in word) + strpos(word, '') + strpos(word, '😀')
  - split_part(word, ',', 2) || split_part(word, ',', -1) || split_part(word, ',', 9)
  - starts_with(word, 'he')
  - md5(word)
  - word like '%a\_b%'
  - word like '%c\\d%'
  - word like '%b#%c\d%' escape '#'
  - word not like 'h_llo'
  - word ilike 'STRA%éñ%_'
  - word like short
  - code like 'ab'
  - code like 'ab__'
  # Dates and times.
  - day + 30
  - small % 10 + day
  - day - small % 10
  - day - date '2020-01-01'
  - day + interval '1 month'
  - day - interval '1' year
  - date '2024-01-31' + interval '1 month 1 day'
  - moment + interval '1 year 2 days -3 hours'
  - instant + interval '1 day'
  - instant + interval '24 hours'
  - instant - interval '7 months 30 minutes'
  - extract(year from day) * 100 + extract(month from day)
  - concat_ws(' ', extract(quarter from day), extract(week from day), extract(isoyear from day), extract(day from day))
  - concat_ws(' ', extract(dow from day), extract(isodow from day), extract(doy from day), extract(epoch from day))
  - concat_ws(' ', extract(hour from moment), extract(minute from moment), extract(second from moment), extract(epoch from moment))
  - concat_ws(' ', extract(year from instant), extract(hour from instant), extract(epoch from instant))
  - date_part('second', moment) + date_part('hour', day)
  - date_trunc('week', moment)
  - date_trunc('quarter', moment)
  - date_trunc('second', moment)
  - date_trunc('year', day)
  - date_trunc('day', instant)
  - date_trunc('hour', instant)
  - instant at time zone 'America/Los_Angeles'
  - moment at time zone 'Europe/London'
  - day at time zone 'UTC'
  - to_char(day, 'YYYY-MM-DD "Q"Q IYYY/IW DDD')
  - to_char(instant, 'yyyymmdd HH24:MI:SS')
  - to_char(day, 'Dy, FMDD Mon YY (Month|FMDAY|mon)')
  - to_char(day + 3000000, 'YYYY')
  - extract(epoch from instant - moment)
  - date_part('epoch', moment - day)
  - extract(epoch from moment - interval '1 day')
  - moment + '1 day'
  - date_part('year', day) || '-' || date_part('month', moment)
  - day > make_date(2023, 12, 31)
  - make_date(2024, 2, id)
  - date(moment)
  - instant < now() + interval '100 years' and day < current_date + 36500
  - instant + (id - 2) * interval '1 day'
  - instant - (id - 2) * interval '1 month 1 hour'
  - instant + id * 0.5 * interval '1 day'
  - day + (small || ' days')::interval
  - instant + (instant - moment)
  - instant - moment > interval '12 hours'
  - extract(epoch from age(instant, timestamptz '2024-10-27 00:45:00+00'))
  - extract(epoch from age(timestamptz '2024-10-27 01:15:00+00', instant))
  - extract(year from age(day)) > 1
  - date_part('day', instant - day)
  - concat_ws(' ', extract(timezone from instant), extract(timezone_hour from instant), extract(timezone_minute from instant))
  - date_trunc('minute', instant)
  - date_trunc('decade', instant)
  - date_trunc('month', day, 'Asia/Kolkata')
  - date_bin('1 day', instant, date '2020-01-01')
  - make_timestamptz(2024, 3, 31, id, 30, 0)
  - to_timestamp(whole)
  - instant::text
  - (moment::text)::timestamptz
  - (moment || '+05:30')::timestamptz
  - instant::timestamp(0)
  - to_timestamp(to_char(moment, 'DD.MM.YYYY HH24:MI'), 'DD.MM.YYYY HH24:MI')
  - to_date(to_char(day, 'DDMonYYYY'), 'DDMonYYYY')
  - to_char(date '2024-01-02', 'YYYY') || to_char(null::date, 'YYYY')
  - to_char(date '2024-01-02', 'FMDay Dth')
  - current_timestamp(0) > instant
  - (day, moment) overlaps (instant, interval '1 year')
  # Formats, patterns, rows and arrays.
  - to_char(money, 'FM999,990.00') || to_char(small, '0999')
  - format('%s-%s-%s', code, flag, money)
  - initcap(word) || reverse(code) || repeat(short, 2) || chr(ascii(word) + 1)
  - word ~* '^STRA.E\s\w+'
  - word ~ null
  - word ~* '\y(éñ|stra|b)s?\y'
  - day >= to_date('31/1/2024', 'DD/MM/YYYY')
  - instant < to_timestamp('27 oct 24 02:30 am', 'DD Mon YY HH:MI AM')
  - concat_ws('|', substring('Straße 12' from '(\w+) \d'), substring('a' from 'b'), 'é' ~* 'É', '007'::text::smallint)
  - (whole & 5) + (small | id) - (id#3)
  - code ~ 'b\s'
  - code similar to 'ab%'
  - regexp_replace(code, '$', '.')
  - substring(word from '1')
  - substr(word, '2')
  - (regexp_match(word, '(\w),(\w)'))[2]
  - (string_to_array(word, ','))[3]
  - (small, word) in ((7, 'hello'), (0, null))
  - (day, id) > ('2023-12-31', 1)
  - day = any('{2024-01-31,2023-12-31}')
  - code = any('{ab,"a b "}')
  - money < all(array[1, free])
  - width_bucket(money, 0, 2, 4) + width_bucket(small, 10, -10, 3)
  - log(abs(float) + 1) + sin(small) + atan(money) + pi()
  - log(1000.0) + log(2, 1024) + div(money, 0.4)
  - num_nulls(word, flag)
fails:
  to_date(word, 'YYYY-MM-DD'): invalid value
  width_bucket(money, 0, 1, small): count
  asin(float): out of range
  moment + whole * interval '1 day': out of range
  make_timestamp(2024, 1, 1, 20 + id, 0, 0): time field value out of range
  whole + 1: out of range
  small + small: out of range
  big * 2: out of range
  whole / small: division by zero
  money / money: division by zero
  float / float: division by zero
  whole % small: division by zero
  big::integer: out of range
  money::numeric(5,2): overflow
  word::integer: invalid input
  (money::text)::integer: "."
  sqrt(float): negative
  substring(word, 1, whole): negative
  make_date(2023, 2, 25 + id): out of range
