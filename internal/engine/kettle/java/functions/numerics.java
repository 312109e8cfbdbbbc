BigDecimal addNumeric(BigDecimal a, BigDecimal b) {
  if (a == null || b == null) return null;
  return a.add(b);
}

BigDecimal subtractNumeric(BigDecimal a, BigDecimal b) {
  if (a == null || b == null) return null;
  return a.subtract(b);
}

BigDecimal multiplyNumeric(BigDecimal a, BigDecimal b) {
  if (a == null || b == null) return null;
  return a.multiply(b);
}

// PostgreSQL chooses the scale from the operands' leading digits in base 10000.
BigDecimal divideNumeric(BigDecimal a, BigDecimal b) {
  if (a == null || b == null) return null;
  if (b.signum() == 0) throw failure("division by zero");
  int weight = weightOf(a) - weightOf(b);
  if (leadOf(a) <= leadOf(b)) weight--;
  int scale = Math.max(16 - 4 * weight, Math.max(a.scale(), b.scale()));
  return a.divide(b, Math.min(scale, 1000), RoundingMode.HALF_UP);
}

int weightOf(BigDecimal a) {
  return a.signum() == 0 ? 0 : (a.precision() - a.scale() - 1) >> 2;
}

int leadOf(BigDecimal a) {
  return a.abs().movePointLeft(4 * weightOf(a)).intValue();
}

BigDecimal moduloNumeric(BigDecimal a, BigDecimal b) {
  if (a == null || b == null) return null;
  if (b.signum() == 0) throw failure("division by zero");
  return a.subtract(a.divide(b, 0, RoundingMode.DOWN).multiply(b));
}

BigDecimal negateNumeric(BigDecimal a) {
  if (a == null) return null;
  return a.negate();
}

BigDecimal absNumeric(BigDecimal a) {
  if (a == null) return null;
  return a.abs();
}

// A negative scale would change the scale of later products, and PostgreSQL has none.
BigDecimal plain(BigDecimal a) {
  return a.scale() < 0 ? a.setScale(0) : a;
}

BigDecimal rescale(BigDecimal a, Long digits, RoundingMode mode) {
  if (a == null || digits == null) return null;
  return plain(a.setScale((int) Math.max(-2000L, Math.min(digits.longValue(), 2000L)), mode));
}

BigDecimal roundNumeric(BigDecimal a, Long digits) {
  return rescale(a, digits, RoundingMode.HALF_UP);
}

BigDecimal truncNumeric(BigDecimal a, Long digits) {
  return rescale(a, digits, RoundingMode.DOWN);
}

BigDecimal floorNumeric(BigDecimal a) {
  return rescale(a, Long.valueOf(0L), RoundingMode.FLOOR);
}

BigDecimal ceilNumeric(BigDecimal a) {
  return rescale(a, Long.valueOf(0L), RoundingMode.CEILING);
}

BigDecimal fitNumeric(BigDecimal a, int precision, int scale) {
  if (a == null) return null;
  BigDecimal rounded = a.setScale(scale, RoundingMode.HALF_UP);
  if (rounded.precision() > precision) {
    throw failure("numeric field overflow: " + a.toPlainString() + " does not fit numeric(" + precision + "," + scale + ")");
  }
  return plain(rounded);
}

BigDecimal integerToNumeric(Long a) {
  if (a == null) return null;
  return BigDecimal.valueOf(a.longValue());
}

BigDecimal doubleToNumeric(Double a, int digits) {
  if (a == null) return null;
  if (a.isNaN() || a.isInfinite()) throw failure("the Kettle engine cannot hold " + a + " in a numeric");
  return plain(new BigDecimal(a.doubleValue()).round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros());
}
