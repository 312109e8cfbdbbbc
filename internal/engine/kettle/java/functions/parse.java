RuntimeException badText(String type, String text) {
  return failure("invalid input syntax for type " + type + ": \"" + text + "\"");
}

RuntimeException badRange(String type, String text) {
  return failure("value \"" + text + "\" is out of range for type " + type);
}

// Drops the surrounding space that PostgreSQL allows, and lowers ASCII letters.
String bare(String text) {
  char[] letters = trimRight(trimLeft(text, " \t\n\r\f\013"), " \t\n\r\f\013").toCharArray();
  for (int i = 0; i < letters.length; i++) {
    if (letters[i] >= 'A' && letters[i] <= 'Z') letters[i] = (char) (letters[i] + 32);
  }
  return new String(letters);
}

// Java's parsers also take other scripts' digits, and suffixes such as d.
String spelt(String text, String characters, String type) {
  String s = bare(text);
  if (!trimLeft(s, characters).isEmpty()) throw badText(type, text);
  return s;
}

Boolean parseBoolean(String text) {
  if (text == null) return null;
  String s = bare(text);
  if (s.isEmpty() || s.equals("o")) throw badText("boolean", text);
  if ("true".startsWith(s) || "yes".startsWith(s) || s.equals("on") || s.equals("1")) return Boolean.TRUE;
  if ("false".startsWith(s) || "no".startsWith(s) || "off".startsWith(s) || s.equals("0")) return Boolean.FALSE;
  throw badText("boolean", text);
}

Long parseInteger(String text, int bits) {
  if (text == null) return null;
  try {
    BigInteger value = new BigInteger(spelt(text, "0123456789+-", integerType(bits)));
    if (value.bitLength() >= bits) throw badRange(integerType(bits), text);
    return Long.valueOf(value.longValue());
  } catch (NumberFormatException bad) {
    throw badText(integerType(bits), text);
  }
}

boolean isNotFinite(String text) {
  String s = bare(text);
  if (s.startsWith("+") || s.startsWith("-")) s = s.substring(1);
  return s.equals("nan") || s.equals("inf") || s.equals("infinity");
}

BigDecimal parseNumeric(String text) {
  if (text == null) return null;
  if (isNotFinite(text)) throw failure("the Kettle engine cannot hold \"" + text + "\" in a numeric");
  try {
    BigDecimal value = new BigDecimal(spelt(text, "0123456789.+-e", "numeric"));
    if (value.scale() > 16383 || value.precision() - (long) value.scale() > 131072L) throw badRange("numeric", text);
    return plain(value);
  } catch (NumberFormatException bad) {
    throw badText("numeric", text);
  }
}

BigDecimal parseExactNumeric(String text, int precision, int scale) {
  BigDecimal value = parseNumeric(text), fitted = fitNumeric(value, precision, scale);
  if (value != null && value.compareTo(fitted) != 0) {
    throw failure("\"" + text + "\" has more decimals than numeric(" + precision + "," + scale + ")");
  }
  return fitted;
}

Double parseDouble(String text, boolean real) {
  if (text == null) return null;
  if (isNotFinite(text)) {
    if (bare(text).endsWith("nan")) return Double.valueOf(Double.NaN);
    return Double.valueOf(text.contains("-") ? "-Infinity" : "Infinity");
  }
  String type = real ? "real" : "double precision", s = spelt(text, "0123456789.+-e", type);
  try {
    double value = real ? (double) Float.parseFloat(s) : Double.parseDouble(s);
    if (Double.isInfinite(value) || (value == 0.0 && new BigDecimal(s).signum() != 0)) throw badRange(type, text);
    return Double.valueOf(value);
  } catch (NumberFormatException bad) {
    throw badText(type, text);
  }
}

// Moves the cursor at[0] past a word, if the word is next.
boolean skipWord(String s, int[] at, String word) {
  if (!s.startsWith(word, at[0])) return false;
  at[0] += word.length();
  return true;
}

int scanNumber(String s, int[] at, String prefix, int fewest, int most, int limit) {
  if (!skipWord(s, at, prefix)) throw new DateTimeException(s);
  int value = 0, count = 0;
  for (; count < most && isDigitAt(s, at[0]); count++) {
    value = value * 10 + (s.charAt(at[0]) - '0');
    at[0] += 1;
  }
  if (count < fewest || value > limit) throw new DateTimeException(s);
  return value;
}

boolean isDigitAt(String s, int i) {
  return i < s.length() && s.charAt(i) >= '0' && s.charAt(i) <= '9';
}

long scanClock(String s, int[] at) {
  if (!isDigitAt(s, at[0] + 1) || !(skipWord(s, at, " ") || skipWord(s, at, "t"))) return 0L;
  long minutes = scanNumber(s, at, "", 1, 2, 24) * 60L;
  minutes += scanNumber(s, at, ":", 2, 2, 59);
  long micros = minutes * 60000000L;
  if (skipWord(s, at, ":")) {
    micros += scanNumber(s, at, "", 2, 2, 60) * 1000000L;
    int point = at[0];
    if (isDigitAt(s, point + 1) && skipWord(s, at, ".")) {
      while (isDigitAt(s, at[0])) at[0] += 1;
      micros += (long) Math.rint(Double.parseDouble(s.substring(point, at[0])) * 1e6);
    }
  }
  if (micros > 86400000000L) throw new DateTimeException(s);
  return micros;
}

// The microseconds east of UTC, or null if the text states none.
Long scanOffset(String s, int[] at) {
  skipWord(s, at, " ");
  if (skipWord(s, at, "z") || skipWord(s, at, "utc")) return Long.valueOf(0L);
  boolean west = skipWord(s, at, "-");
  if (!west && !skipWord(s, at, "+")) return null;
  long seconds = scanNumber(s, at, "", 2, 2, 15) * 3600L;
  if (skipWord(s, at, ":") || isDigitAt(s, at[0])) seconds += scanNumber(s, at, "", 2, 2, 59) * 60L;
  if (skipWord(s, at, ":")) seconds += scanNumber(s, at, "", 2, 2, 59);
  return Long.valueOf((west ? -seconds : seconds) * 1000000L);
}

// Reads ISO 8601 into a day, the microseconds into it, and any offset.
Long[] scanTime(String text, String type) {
  String s = bare(text);
  boolean bc = s.endsWith(" bc");
  if (bc) s = s.substring(0, s.length() - 3);
  int[] at = new int[1];
  try {
    int year = scanNumber(s, at, "", 4, 7, 5874897);
    int month = scanNumber(s, at, "-", 1, 2, 12);
    int day = scanNumber(s, at, "-", 1, 2, 31);
    Long date = dateAt(LocalDate.of(bc ? 1 - year : year, month, day).toEpochDay());
    if (s.startsWith("-", at[0]) || isDigitAt(s, at[0])) throw new DateTimeException(s);
    Long clock = Long.valueOf(scanClock(s, at));
    Long offset = scanOffset(s, at);
    if (year == 0 || at[0] < s.length()) throw new DateTimeException(s);
    return new Long[] {date, clock, offset};
  } catch (DateTimeException bad) {
    throw badText(type, text);
  }
}

Long parseDate(String text) {
  if (text == null) return null;
  return scanTime(text, "date")[0];
}

Long parseExactDate(String text) {
  if (text == null) return null;
  Long[] parts = scanTime(text, "date");
  if (parts[1].longValue() != 0L) throw failure("\"" + text + "\" has a time of day, and so is no date");
  return parts[0];
}

Long parseTimestamp(String text) {
  if (text == null) return null;
  Long[] parts = scanTime(text, "timestamp");
  return timestampAt(parts[0].longValue(), parts[1].longValue());
}

Long parseInstant(String text, String zone) {
  if (text == null) return null;
  Long[] parts = scanTime(text, "timestamp with time zone");
  if (parts[2] == null) return fromLocal(zone, timestampAt(parts[0].longValue(), parts[1].longValue()));
  return timestampAt(parts[0].longValue(), parts[1].longValue() - parts[2].longValue());
}
