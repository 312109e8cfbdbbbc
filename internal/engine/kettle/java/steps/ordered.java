// Puts the measures of each sorted group on its first row, and NULL on the others.
void putPartition() throws java.io.IOException, KettleException {
  Object[] measures = groupMeasures();
  for (long i = 0L; i < partitionRows && !isStopped(); i++) {
    Object[] row = resized(rowAt(i), measures.length);
    if (i == 0L) System.arraycopy(measures, 0, row, SIZE, measures.length);
    putRow(data.outputRowMeta, row);
  }
}

String stringAgg(int field, boolean distinct, String separator) throws java.io.IOException, KettleException {
  StringBuilder joined = new StringBuilder();
  String last = null;
  for (long i = 0L; i < partitionRows; i++) {
    String value = (String) rowAt(i)[field];
    if (value == null || (distinct && value.equals(last))) continue;
    if (last != null) joined.append(separator);
    joined.append(value);
    last = value;
  }
  return last == null ? (String) null : joined.toString();
}

// The NULLs are last.
long knownValues(int field) throws java.io.IOException, KettleException {
  long known = partitionRows;
  while (known > 0L && rowAt(known - 1L)[field] == null) known--;
  return known;
}

Object percentileDisc(int field, Double fraction) throws java.io.IOException, KettleException {
  long place = (long) Math.ceil(fraction.doubleValue() * (double) knownValues(field));
  return rowAt(Math.max(place, 1L) - 1L)[field];
}

Object percentileCont(int field, Double fraction) throws java.io.IOException, KettleException {
  double place = fraction.doubleValue() * (double) Math.max(knownValues(field) - 1L, 0L), whole = Math.floor(place);
  Double low = (Double) rowAt((long) whole)[field];
  if (place == whole) return low;
  double high = ((Double) rowAt((long) whole + 1L)[field]).doubleValue();
  return Double.valueOf(low.doubleValue() + (place - whole) * (high - low.doubleValue()));
}
