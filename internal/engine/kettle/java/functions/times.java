long dayOf(long micros) {
  return Math.floorDiv(micros, 86400000000L);
}

long clockOf(long micros) {
  return Math.floorMod(micros, 86400000000L);
}

// PostgreSQL's calendar runs from 4714 BC to AD 5874897.
Long dateAt(long day) {
  if (day < -2440588L || day > 2145042905L) throw failure("date out of range");
  return Long.valueOf(day);
}

Long timestampAt(long day, long micros) {
  long wholeDays = day + dayOf(micros);
  if (wholeDays < -2440588L || wholeDays > 106751990L) throw failure("timestamp out of range");
  return Long.valueOf(wholeDays * 86400000000L + clockOf(micros));
}

Long dateToTimestamp(Long date) {
  if (date == null) return null;
  return timestampAt(date.longValue(), 0L);
}

Long timestampToDate(Long time) {
  if (time == null) return null;
  return Long.valueOf(dayOf(time.longValue()));
}

Long addDays(Long date, Long days) {
  if (date == null || days == null) return null;
  return dateAt(date.longValue() + days.longValue());
}

Long daysBetween(Long a, Long b) {
  if (a == null || b == null) return null;
  return Long.valueOf(a.longValue() - b.longValue());
}

Long microsecondsBetween(Long a, Long b) {
  return subtractInteger(a, b, 64);
}

Long addInterval(Long time, Long months, Long micros) {
  if (time == null || months == null || micros == null) return null;
  long day = LocalDate.ofEpochDay(dayOf(time.longValue())).plusMonths(months.longValue()).toEpochDay();
  return timestampAt(day + dayOf(micros.longValue()), clockOf(time.longValue()) + clockOf(micros.longValue()));
}

Long makeDate(Long year, Long month, Long day) {
  if (year == null || month == null || day == null) return null;
  try {
    if (year.intValue() == 0) throw new DateTimeException("there is no year 0");
    int proleptic = year.intValue() < 0 ? year.intValue() + 1 : year.intValue();
    return dateAt(LocalDate.of(proleptic, month.intValue(), day.intValue()).toEpochDay());
  } catch (DateTimeException noSuchDay) {
    throw failure("date field value out of range: " + year + "-" + month + "-" + day);
  }
}

// Java's year 0 is PostgreSQL's year -1.
long yearOf(LocalDate date) {
  return date.getYear() > 0 ? date.getYear() : date.getYear() - 1;
}

BigDecimal dateField(String field, Long day) {
  if (day == null) return null;
  LocalDate date = LocalDate.ofEpochDay(day.longValue());
  int weekday = date.getDayOfWeek().getValue();
  long value = 0L;
  if (field.equals("year")) value = yearOf(date);
  else if (field.equals("quarter")) value = (date.getMonthValue() + 2) / 3;
  else if (field.equals("month")) value = date.getMonthValue();
  else if (field.equals("day")) value = date.getDayOfMonth();
  else if (field.equals("doy")) value = date.getDayOfYear();
  else if (field.equals("dow")) value = weekday % 7;
  else if (field.equals("isodow")) value = weekday;
  else if (field.equals("isoyear")) value = yearOf(date.plusDays(4L - weekday));
  else if (field.equals("week")) value = (date.plusDays(4L - weekday).getDayOfYear() + 6) / 7;
  else if (field.equals("epoch")) value = day.longValue() * 86400L;
  else throw failure("unit \"" + field + "\" not supported for type date");
  return BigDecimal.valueOf(value);
}

BigDecimal timestampField(String field, Long time) {
  if (time == null) return null;
  long clock = clockOf(time.longValue());
  if (field.equals("hour")) return BigDecimal.valueOf(clock / 3600000000L);
  if (field.equals("minute")) return BigDecimal.valueOf(clock / 60000000L % 60L);
  if (field.equals("second")) return BigDecimal.valueOf(clock % 60000000L, 6);
  if (field.equals("epoch")) return BigDecimal.valueOf(time.longValue(), 6);
  return dateField(field, timestampToDate(time));
}

Long truncateTo(String unit, Long time) {
  if (time == null) return null;
  LocalDate date = LocalDate.ofEpochDay(dayOf(time.longValue()));
  long tick = 86400000000L;
  if (unit.equals("year")) date = date.withDayOfYear(1);
  else if (unit.equals("quarter")) date = date.withDayOfMonth(1).minusMonths((date.getMonthValue() - 1L) % 3L);
  else if (unit.equals("month")) date = date.withDayOfMonth(1);
  else if (unit.equals("week")) date = date.minusDays(date.getDayOfWeek().getValue() - 1L);
  else if (unit.equals("hour")) tick = 3600000000L;
  else if (unit.equals("minute")) tick = 60000000L;
  else if (unit.equals("second")) tick = 1000000L;
  else if (!unit.equals("day")) throw failure("unit \"" + unit + "\" not supported for type timestamp");
  return timestampAt(date.toEpochDay(), clockOf(time.longValue()) / tick * tick);
}

java.time.zone.ZoneRules rulesOf(String zone) {
  try {
    return ZoneId.of(zone, ZoneId.SHORT_IDS).getRules();
  } catch (DateTimeException unknown) {
    throw failure("this Java does not know the time zone \"" + zone + "\"");
  }
}

Long toLocal(String zone, Long instant) {
  if (instant == null) return null;
  ZoneOffset offset = rulesOf(zone).getOffset(Instant.ofEpochSecond(Math.floorDiv(instant.longValue(), 1000000L)));
  return timestampAt(0L, instant.longValue() + offset.getTotalSeconds() * 1000000L);
}

Long fromLocal(String zone, Long time) {
  if (time == null) return null;
  LocalDateTime local = LocalDateTime.ofEpochSecond(Math.floorDiv(time.longValue(), 1000000L), 0, ZoneOffset.UTC);
  java.time.zone.ZoneRules rules = rulesOf(zone);
  java.time.zone.ZoneOffsetTransition change = rules.getTransition(local);
  ZoneOffset offset = change != null && change.isOverlap() ? change.getOffsetAfter() : rules.getOffset(local);
  return timestampAt(0L, time.longValue() - offset.getTotalSeconds() * 1000000L);
}
