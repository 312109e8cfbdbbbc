-- Awkward values, a table for each kind. Every table also gets a NULL.
create function awkward(name text, type text, list text) returns void language plpgsql as $$
begin
  execute format('create table %I as select v::%s from unnest(string_to_array(%L, ''|'') || null::text) v', name, type, list);
end $$;

select awkward('truth', 'boolean', 't|f');
select awkward('int2s', 'smallint', '0|-1|5|32767|-32768');
select awkward('int4s', 'integer', '0|1|-1|6|-19|65536|16777217|2147483647|-2147483648');
select awkward('int8s', 'bigint', '0|2|-1|4294967296|9007199254740993|9223372036854775807|-9223372036854775808');
select awkward('counts', 'integer', '0|1|2|-1|-2|4|12|31');
select awkward('cents', 'numeric(12,2)', '0|0.01|0.30|-0.10|1.5|-2.5|3|99.95|9999.99|10000|32767.5|9999999999.99');
select awkward('decimals', 'numeric', '0|0.000|1.0|1.00|-7|0.00001|0.005|12345678.9012|-2147483648.5|1e40|123456789012345678901234567890.123456789012345678901');
select awkward('reals', 'real', '0|-0|0.1|2.5|-3.5|100000|1234567|1e-6|1e-45|3e38|NaN|Infinity');
select awkward('doubles', 'float8', '0|-0|1|-1|0.1|0.5|2.5|-3.5|0.49999999999999994|2e-3|1e-5|1e15|2147483647.5|9223372036854775808|1e300|-1e-300|5e-324|NaN|Infinity|-Infinity');
select awkward('finites', 'float8', '0|-0|0.1|1.005|-2.675|0.3333333333333333|1e-20|123456789012345678|1e22');
select awkward('texts', 'text', E'|a|A|ab|a,b,,c|  a |Straße|İǅÿ|日本\U0001F600é|\uFF5E|\U0001F600|a_b|50%|a\\b|${HOME}|two\nlines');
select awkward('bits', 'text', E'|a|,|b,|é |\U0001F600');
select awkward('patterns', 'text', E'|%|_|__|a%|%b|%a%b%|%\\%|a\\_b|a\\\\b|___é|%_é|\\a|a\\');
select awkward('prose', 'text', E'|hello wORLD|o''neil mc-coy 3rd_x|éCOLE ßx ǆa|e\u0301x\r\ny\n|a\u00a0b\u2003c|١٢ 12.5 \U0001F600x|\U0001F600|'
  '<b>x</b> (1) (2)|Ann@Mail.example.org|https://www.a.b/c/d.txt');
select awkward('codes', 'integer', '0|-1|65|233|55296|128512|1114112');
select awkward('written', 'text', '05/01/2024|5/1/2024| 29/02/2024 10:00|29/02/2023|01/13/2024|soon');
select awkward('chars', 'char(3)', '|a|a  | a|abc');
select awkward('numerals', 'text', E'|7| -12\t|+3|-0|0042|1.5|-.5|5.|0.005|1e2|2E-3|1e|e5|1d|1f|1_0|1,5|١٢|R-1|32768|2147483648|9223372036854775808|+|.|+-1|1 2');
select awkward('extremes', 'text', '1e39|1e309|1e-46|1e-400|0e-400|nan|-Inf|+infinity|infinit');
select awkward('answers', 'text', '|t|True| YES |fa|n|on|o|of|off|0|1|10|truer');
select awkward('moments', 'text', '|2024-02-29|2023-02-29|2024-2-3| 2024-02-03 |0001-01-01|0000-01-01|0044-03-15 BC|12024-01-01|2024-00-10|'
  '2024-02-031|2024-02-03 4:05|2024-02-03T04:05:06.5|2024-02-03 24:00|2024-02-03 24:00:01|2024-02-03 04:60|2024-02-03 23:59:60|'
  '2024-02-03 04:05:06.9999996|2024-02-03 04:05:06-08|2024-02-03 04:05:06+0530|2024-02-03T04:05:06Z|2024-02-03x|later');
select awkward('dates', 'date', '0044-03-15 BC|0001-01-01|1582-10-10|1969-12-31|2020-12-31|2021-01-03|2024-01-31|2024-02-29|2024-12-30|12024-05-05');
select awkward('stamps', 'timestamp', '0044-03-15 01:02 BC|1582-10-10|1969-12-31 23:59:59.999999|2024-01-31 10:20:30.12|2024-03-31 02:30|2024-10-27 02:30|2090-08-31 23:00');
select awkward('instants', 'timestamptz', '1969-12-31 23:59:58.5Z|2024-03-31 00:59:59.999999Z|2024-03-31 01:00Z|2024-10-27 00:30Z|2024-10-27 01:30Z|2090-07-01Z');

-- An expression's value on one row as text, or that it fails.
create function outcome(expression text, source text, id bigint) returns text language plpgsql as $$
declare result text;
begin
  execute format('select format(''%%L'', %s) from %I where id = %s', expression, source, id) into result;
  return result;
exception when data_exception or program_limit_exceeded then
  return 'failure';
end $$;
