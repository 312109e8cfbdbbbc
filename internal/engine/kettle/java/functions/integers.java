String integerType(int bits) {
  return bits == 16 ? "smallint" : bits == 32 ? "integer" : "bigint";
}

RuntimeException outOfRange(Object value, int bits) {
  return failure(integerType(bits) + " out of range: " + value);
}

Long fitInteger(Long a, int bits) {
  if (a == null) return null;
  long high = a.longValue() >> (bits - 1);
  if (high != 0L && high != -1L) throw outOfRange(a, bits);
  return a;
}

Long addInteger(Long a, Long b, int bits) {
  if (a == null || b == null) return null;
  try {
    return fitInteger(Long.valueOf(Math.addExact(a.longValue(), b.longValue())), bits);
  } catch (ArithmeticException overflow) {
    throw outOfRange(a + " + " + b, bits);
  }
}

Long subtractInteger(Long a, Long b, int bits) {
  if (a == null || b == null) return null;
  try {
    return fitInteger(Long.valueOf(Math.subtractExact(a.longValue(), b.longValue())), bits);
  } catch (ArithmeticException overflow) {
    throw outOfRange(a + " - " + b, bits);
  }
}

Long multiplyInteger(Long a, Long b, int bits) {
  if (a == null || b == null) return null;
  try {
    return fitInteger(Long.valueOf(Math.multiplyExact(a.longValue(), b.longValue())), bits);
  } catch (ArithmeticException overflow) {
    throw outOfRange(a + " * " + b, bits);
  }
}

Long divideInteger(Long a, Long b, int bits) {
  if (a == null || b == null) return null;
  if (b.longValue() == 0L) throw failure("division by zero");
  if (b.longValue() == -1L) return negateInteger(a, bits);
  return Long.valueOf(a.longValue() / b.longValue());
}

Long moduloInteger(Long a, Long b, int bits) {
  if (a == null || b == null) return null;
  if (b.longValue() == 0L) throw failure("division by zero");
  return Long.valueOf(a.longValue() % b.longValue());
}

Long negateInteger(Long a, int bits) {
  return subtractInteger(Long.valueOf(0L), a, bits);
}

Long absInteger(Long a, int bits) {
  if (a == null || a.longValue() >= 0L) return a;
  return negateInteger(a, bits);
}

Long bitAnd(Long a, Long b) {
  if (a == null || b == null) return null;
  return Long.valueOf(a.longValue() & b.longValue());
}

Long bitOr(Long a, Long b) {
  if (a == null || b == null) return null;
  return Long.valueOf(a.longValue() | b.longValue());
}

Long bitXor(Long a, Long b) {
  if (a == null || b == null) return null;
  return Long.valueOf(a.longValue() ^ b.longValue());
}

Long numericToInteger(BigDecimal a, int bits) {
  if (a == null) return null;
  BigInteger whole = a.setScale(0, RoundingMode.HALF_UP).toBigInteger();
  if (whole.bitLength() >= bits) throw outOfRange(a.toPlainString(), bits);
  return Long.valueOf(whole.longValue());
}

Long doubleToInteger(Double a, int bits) {
  if (a == null) return null;
  double whole = Math.rint(a.doubleValue()), limit = Math.scalb(1.0, bits - 1);
  if (Double.isNaN(whole) || whole < -limit || whole >= limit) throw outOfRange(a, bits);
  return Long.valueOf((long) whole);
}
