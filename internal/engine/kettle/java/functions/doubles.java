// A result may be infinite or zero only where the operands explain it.
Double inRange(double result, boolean mayBeInfinite, boolean mayBeZero) {
  if (Double.isInfinite(result) && !mayBeInfinite) throw failure("value out of range: overflow");
  if (result == 0.0 && !mayBeZero) throw failure("value out of range: underflow");
  return Double.valueOf(result);
}

Double addDouble(Double a, Double b) {
  if (a == null || b == null) return null;
  return inRange(a.doubleValue() + b.doubleValue(), a.isInfinite() || b.isInfinite(), true);
}

Double subtractDouble(Double a, Double b) {
  if (a == null || b == null) return null;
  return inRange(a.doubleValue() - b.doubleValue(), a.isInfinite() || b.isInfinite(), true);
}

Double multiplyDouble(Double a, Double b) {
  if (a == null || b == null) return null;
  double x = a.doubleValue(), y = b.doubleValue();
  return inRange(x * y, a.isInfinite() || b.isInfinite(), x == 0.0 || y == 0.0);
}

Double divideDouble(Double a, Double b) {
  if (a == null || b == null) return null;
  double x = a.doubleValue(), y = b.doubleValue();
  if (y == 0.0 && !a.isNaN()) throw failure("division by zero");
  return inRange(x / y, a.isInfinite(), x == 0.0 || b.isInfinite());
}

Double negateDouble(Double a) {
  if (a == null) return null;
  return Double.valueOf(-a.doubleValue());
}

Double absDouble(Double a) {
  if (a == null) return null;
  return Double.valueOf(Math.abs(a.doubleValue()));
}

Double roundDouble(Double a) {
  if (a == null) return null;
  return Double.valueOf(Math.rint(a.doubleValue()));
}

Double truncDouble(Double a) {
  if (a == null) return null;
  return a.doubleValue() < 0.0 ? ceilDouble(a) : floorDouble(a);
}

Double floorDouble(Double a) {
  if (a == null) return null;
  return Double.valueOf(Math.floor(a.doubleValue()));
}

Double ceilDouble(Double a) {
  if (a == null) return null;
  return Double.valueOf(Math.ceil(a.doubleValue()));
}

Double sqrtDouble(Double a) {
  if (a == null || a.isNaN()) return a;
  if (a.doubleValue() < 0.0) throw failure("cannot take square root of a negative number: " + a);
  return Double.valueOf(Math.sqrt(a.doubleValue()));
}

Double lnDouble(Double a) {
  if (a == null || a.isNaN()) return a;
  if (a.doubleValue() == 0.0) throw failure("cannot take logarithm of zero");
  if (a.doubleValue() < 0.0) throw failure("cannot take logarithm of a negative number: " + a);
  return Double.valueOf(Math.log(a.doubleValue()));
}

Double ln1pDouble(Double a) {
  if (a == null) return null;
  return a.doubleValue() <= -1.0 ? lnDouble(Double.valueOf(1.0 + a.doubleValue())) : Double.valueOf(Math.log1p(a.doubleValue()));
}

Double expDouble(Double a) {
  if (a == null) return null;
  return inRange(Math.exp(a.doubleValue()), a.isInfinite(), a.isInfinite());
}

Double powerDouble(Double a, Double b) {
  if (a == null || b == null) return null;
  double x = a.doubleValue(), y = b.doubleValue();
  if (x == 1.0 || y == 0.0 || (x == -1.0 && b.isInfinite())) return Double.valueOf(1.0);
  if (a.isNaN() || b.isNaN()) return Double.valueOf(Double.NaN);
  if (x == 0.0 && y < 0.0) throw failure("zero raised to a negative power is undefined");
  if (x < 0.0 && Math.floor(y) != y) throw failure("a negative number raised to a non-integer power yields a complex result");
  boolean infinite = a.isInfinite() || b.isInfinite();
  return inRange(Math.pow(x, y), infinite, infinite || x == 0.0);
}

Double log10Double(Double a) {
  if (a == null || a.doubleValue() <= 0.0) return lnDouble(a);
  return Double.valueOf(Math.log10(a.doubleValue()));
}

double within(double x, double bound) {
  if (Math.abs(x) > bound) throw failure("input is out of range: " + x);
  return x;
}

Double sinDouble(Double a) {
  if (a == null) return null;
  return Double.valueOf(Math.sin(within(a.doubleValue(), Double.MAX_VALUE)));
}

Double cosDouble(Double a) {
  if (a == null) return null;
  return Double.valueOf(Math.cos(within(a.doubleValue(), Double.MAX_VALUE)));
}

Double tanDouble(Double a) {
  if (a == null) return null;
  return Double.valueOf(Math.tan(within(a.doubleValue(), Double.MAX_VALUE)));
}

Double asinDouble(Double a) {
  if (a == null) return null;
  return Double.valueOf(Math.asin(within(a.doubleValue(), 1.0)));
}

Double acosDouble(Double a) {
  if (a == null) return null;
  return Double.valueOf(Math.acos(within(a.doubleValue(), 1.0)));
}

Double atan2Double(Double a, Double b) {
  if (a == null || b == null) return null;
  return Double.valueOf(Math.atan2(a.doubleValue(), b.doubleValue()));
}

// Kettle's own steps tell -0 from 0.
Double doubleKey(Double a) {
  if (a == null) return null;
  return Double.valueOf(a.doubleValue() + 0.0);
}

Double integerToDouble(Long a) {
  if (a == null) return null;
  return Double.valueOf(a.doubleValue());
}

Double integerToReal(Long a) {
  if (a == null) return null;
  return Double.valueOf((double) a.floatValue());
}

Double doubleToReal(Double a) {
  if (a == null) return null;
  return inRange((double) a.floatValue(), a.isInfinite(), a.doubleValue() == 0.0);
}

// Through text, because BigDecimal.doubleValue does not always round correctly.
Double numericToDouble(BigDecimal a) {
  if (a == null) return null;
  return inRange(Double.parseDouble(a.toString()), false, a.signum() == 0);
}

Double numericToReal(BigDecimal a) {
  if (a == null) return null;
  return inRange((double) Float.parseFloat(a.toString()), false, a.signum() == 0);
}
