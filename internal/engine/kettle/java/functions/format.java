String plainText(Object a) {
  if (a == null) return null;
  return a instanceof BigDecimal ? ((BigDecimal) a).toPlainString() : a.toString();
}

String letterOf(Boolean a) {
  if (a == null) return null;
  return a.booleanValue() ? "t" : "f";
}

String zeroPadded(long value, int width) {
  String digits = Long.toString(value);
  while (digits.length() < width) digits = "0" + digits;
  return digits;
}

String calendarText(long day, String clock) {
  LocalDate date = LocalDate.ofEpochDay(day);
  String year = zeroPadded(Math.abs(yearOf(date)), 4), era = date.getYear() > 0 ? "" : " BC";
  return year + "-" + zeroPadded(date.getMonthValue(), 2) + "-" + zeroPadded(date.getDayOfMonth(), 2) + clock + era;
}

String dateText(Long day) {
  if (day == null) return null;
  return calendarText(day.longValue(), "");
}

String timestampText(Long time, String offset) {
  if (time == null) return null;
  long micros = clockOf(time.longValue()), seconds = micros / 1000000L;
  String clock = zeroPadded(seconds / 3600L, 2) + ":" + zeroPadded(seconds / 60L % 60L, 2) + ":" + zeroPadded(seconds % 60L, 2);
  if (micros % 1000000L != 0L) clock += "." + trimRight(zeroPadded(micros % 1000000L, 6), "0");
  return calendarText(dayOf(time.longValue()), " " + clock + offset);
}

// The fewest digits that read back as the same value; Double.toString sometimes gives more.
BigDecimal shortest(double value, boolean real) {
  BigDecimal exact = new BigDecimal(value), rounded = exact;
  boolean subnormal = Math.abs(value) < (real ? (double) Float.MIN_NORMAL : Double.MIN_NORMAL);
  for (int digits = subnormal ? 1 : real ? 6 : 15; digits <= 17; digits++) {
    rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
    String text = rounded.toString();
    if ((real ? (double) Float.parseFloat(text) : Double.parseDouble(text)) == value) break;
  }
  return rounded.stripTrailingZeros();
}

String doubleText(Double a, boolean real) {
  if (a == null) return null;
  if (a.isNaN() || a.isInfinite()) return a.toString();
  if (a.doubleValue() == 0.0) return a.toString().replace(".0", "");
  BigDecimal value = shortest(a.doubleValue(), real);
  int exponent = value.precision() - value.scale() - 1;
  if (exponent >= -4 && exponent < (real ? 6 : 15)) return value.toPlainString();
  String digits = value.scaleByPowerOfTen(-exponent).toPlainString();
  return digits + (exponent < 0 ? "e-" : "e+") + zeroPadded(Math.abs(exponent), 2);
}
