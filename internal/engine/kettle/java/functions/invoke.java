// The map is static because a Janino step makes its object anew for each row.
static final java.util.Map compiledBodies = new java.util.concurrent.ConcurrentHashMap();
java.lang.reflect.Method compileBody(String name, String source) {
  Object known = compiledBodies.get(source);
  if (known != null) return (java.lang.reflect.Method) known;
  org.codehaus.janino.ClassBodyEvaluator compiler = new org.codehaus.janino.ClassBodyEvaluator();
  try {
    compiler.cook(source);
  } catch (Exception error) {
    throw failure("function " + name + " does not compile: " + String.valueOf(error.getMessage()).replaceFirst("^Line \\d+, Column \\d+: ", ""));
  }
  java.lang.reflect.Method[] methods = compiler.getClazz().getMethods();
  int at = 0;
  while (!methods[at].getName().equals("body")) at++;
  compiledBodies.put(source, methods[at]);
  return methods[at];
}

Object invoke(String name, String source, boolean calledOnNull, Object[] arguments) {
  java.lang.reflect.Method body = compileBody(name, source);
  for (int i = 0; i < arguments.length; i++) {
    if (arguments[i] == null && !calledOnNull) return null;
  }
  try {
    return body.invoke(null, arguments);
  } catch (ReflectiveOperationException error) {
    throw failure("function " + name + " failed: " + (error.getCause() == null ? (Throwable) error : error.getCause()));
  }
}

LocalDate dateArgument(Long day) {
  if (day == null) return null;
  return LocalDate.ofEpochDay(day.longValue());
}

Instant instantArgument(Long time) {
  if (time == null) return null;
  return Instant.ofEpochSecond(Math.floorDiv(time.longValue(), 1000000L), Math.floorMod(time.longValue(), 1000000L) * 1000L);
}

LocalDateTime timestampArgument(Long time) {
  if (time == null) return null;
  return LocalDateTime.ofInstant(instantArgument(time), ZoneOffset.UTC);
}

RuntimeException wrongResult(String name, Object value, String type) {
  return failure("function " + name + " gave the " + value.getClass().getSimpleName() + " " + value + ", which is no " + type);
}

Boolean booleanResult(String name, Object value) {
  if (value == null || value instanceof Boolean) return (Boolean) value;
  throw wrongResult(name, value, "boolean");
}

String textResult(String name, Object value) {
  if (value == null || value instanceof CharSequence || value instanceof Character || value instanceof Number) return plainText(value);
  throw wrongResult(name, value, "text");
}

// A float is taken by the digits that it prints as.
BigDecimal numberResult(String name, Object value, String type) {
  if (value instanceof BigDecimal) return plain((BigDecimal) value);
  if (!(value instanceof Number)) throw wrongResult(name, value, type);
  if (!(value instanceof Double || value instanceof Float)) return new BigDecimal(value.toString());
  double number = ((Number) value).doubleValue();
  if (Double.isNaN(number) || Double.isInfinite(number)) throw wrongResult(name, value, type);
  return plain(shortest(number, value instanceof Float));
}

Long integerResult(String name, Object value, int bits) {
  if (value == null || value instanceof Long && bits == 64) return (Long) value;
  RoundingMode mode = value instanceof BigDecimal ? RoundingMode.HALF_UP : RoundingMode.HALF_EVEN;
  BigInteger whole = numberResult(name, value, integerType(bits)).setScale(0, mode).toBigInteger();
  if (whole.bitLength() >= bits) throw wrongResult(name, value, integerType(bits));
  return Long.valueOf(whole.longValue());
}

// A precision of 0 is a numeric without a size.
BigDecimal numericResult(String name, Object value, int precision, int scale) {
  if (value == null) return null;
  BigDecimal number = numberResult(name, value, "numeric");
  if (precision == 0) return number;
  number = number.setScale(scale, RoundingMode.HALF_UP);
  if (number.precision() > precision) throw wrongResult(name, value, "numeric(" + precision + "," + scale + ")");
  return number;
}

Double doubleResult(String name, Object value, boolean real) {
  if (value == null) return null;
  if (!(value instanceof Number)) throw wrongResult(name, value, real ? "real" : "double precision");
  double wide = ((Number) value).doubleValue(), narrow = (double) ((Number) value).floatValue();
  if (real && Double.isInfinite(narrow) && !Double.isInfinite(wide)) throw wrongResult(name, value, "real");
  return Double.valueOf(real ? narrow : wide);
}

Long dateResult(String name, Object value) {
  if (value == null) return null;
  if (value instanceof LocalDateTime) return dateAt(((LocalDateTime) value).toLocalDate().toEpochDay());
  if (value instanceof LocalDate) return dateAt(((LocalDate) value).toEpochDay());
  throw wrongResult(name, value, "date");
}

Long timestampResult(String name, Object value) {
  if (value == null) return null;
  if (value instanceof LocalDate) return timestampAt(((LocalDate) value).toEpochDay(), 0L);
  if (!(value instanceof LocalDateTime)) throw wrongResult(name, value, "timestamp");
  LocalDateTime time = (LocalDateTime) value;
  return timestampAt(time.toLocalDate().toEpochDay(), (time.toLocalTime().toNanoOfDay() + 500L) / 1000L);
}

Long instantResult(String name, Object value) {
  if (value == null) return null;
  if (!(value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime)) throw wrongResult(name, value, "timestamp with time zone");
  return timestampResult(name, LocalDateTime.ofInstant(Instant.from((java.time.temporal.TemporalAccessor) value), ZoneOffset.UTC));
}
