// Both ends of a frame only move forwards, so a partition takes linear time.
void putPartition() throws java.io.IOException, KettleException {
  Call[] calls = newCalls();
  for (long current = 0L; current < partitionRows && !isStopped(); current++) {
    Object[] row = resized(rowAt(current), calls.length);
    for (int i = 0; i < calls.length; i++) row[SIZE + i] = calls[i].valueOn(current);
    putRow(data.outputRowMeta, row);
  }
}

boolean holdsFloats(int field) {
  return data.inputRowMeta.getValueMeta(field).isNumber();
}

class Call {
  String summary, unit;
  int field;
  long nth, start, end;
  // The frame has the rows from this one, and before that one.
  long from, to;
  Total total;

  Call(String summary, int field, long nth, String unit, long start, long end) {
    this.summary = summary;
    this.field = field;
    this.nth = nth;
    this.unit = unit;
    this.start = start;
    this.end = end;
  }

  Object valueOn(long current) throws java.io.IOException, KettleException {
    if (summary.equals("row_number")) return Long.valueOf(current + 1L);
    if (summary.equals("dense_rank")) return Long.valueOf(peersOf(rowAt(current)) + 1L);
    if (summary.equals("rank")) {
      if (peersOf(rowAt(from)) != peersOf(rowAt(current))) from = current;
      return Long.valueOf(from + 1L);
    }
    while (start != -Long.MAX_VALUE && from < partitionRows && sideOf(from, current, start) < 0) from++;
    if (end == Long.MAX_VALUE) to = partitionRows;
    while (to < partitionRows && sideOf(to, current, end) <= 0) to++;
    return summarize(Math.max(to - from, 0L));
  }

  Object summarize(long size) throws java.io.IOException, KettleException {
    if (field < 0) return Long.valueOf(size);
    if (size == 0L) return summary.equals("count") ? Long.valueOf(0L) : (Long) null;
    if (summary.equals("last_value")) return rowAt(to - 1L)[field];
    if (summary.equals("nth_value")) return nth > size ? (Object) null : rowAt(from + nth - 1L)[field];
    if (total == null) total = new Total(summary, field);
    return total.between(from, to);
  }

  // The sign says whether a row is before or after the place at an offset from the current one.
  int sideOf(long index, long current, long offset) throws java.io.IOException, KettleException {
    if (unit.equals("rows")) return Long.compare(index - current, offset);
    Object[] row = rowAt(index), own = rowAt(current);
    long groups = peersOf(row) - peersOf(own);
    if (unit.equals("groups")) return Long.compare(groups, offset);
    if (row[ORDER[0]] == null || own[ORDER[0]] == null) return Long.signum(groups);
    long a = ((Long) row[ORDER[0]]).longValue(), b = ((Long) own[ORDER[0]]).longValue();
    long distance = Math.max(a, b) - Math.min(a, b);
    if (distance < 0L) return Long.signum(groups); // It overflowed, so no offset reaches as far.
    return Long.compare(groups < 0L ? -distance : distance, offset);
  }
}

// Total summarizes a moving frame without subtracting, which a minimum or a float would not survive. The rows from
// the split on have a running total. Those before it were totalled backwards, and one block of those totals is kept.
class Total {
  int BLOCK = 1024;
  // Floats in so short a frame are added in PostgreSQL's order, and so with its rounding.
  long SHORT = 100L;
  String summary;
  int field;
  long split, reached;
  Object running;
  java.util.ArrayList blockStarts, block;
  int blockNumber;

  Total(String summary, int field) {
    this.summary = summary;
    this.field = field;
  }

  Object between(long from, long to) throws java.io.IOException, KettleException {
    if (from >= reached || (from != split && to - from <= SHORT && summary.equals("sum") && holdsFloats(field))) {
      splitAt(from);
    } else if (from > split) {
      splitAt(to);
      blockStarts = new java.util.ArrayList();
      blockStarts.add(null);
      block = new java.util.ArrayList();
      for (int number = 0; split - (long) number * BLOCK > from; number++) blockStarts.add(fillBlock(number, from));
    }
    for (; reached < to; reached++) running = combined(running, operandAt(reached));
    if (from == split) return running;
    long back = split - 1L - from;
    if (back / BLOCK != blockNumber) fillBlock((int) (back / BLOCK), from);
    return combined(block.get((int) (back % BLOCK)), running);
  }

  void splitAt(long index) {
    split = index;
    reached = index;
    running = null;
  }

  Object fillBlock(int number, long from) throws java.io.IOException, KettleException {
    Object total = blockStarts.get(number);
    blockNumber = number;
    block.clear();
    for (long i = split - 1L - (long) number * BLOCK; i >= from && block.size() < BLOCK; i--) {
      total = combined(operandAt(i), total);
      block.add(total);
    }
    return total;
  }

  Object operandAt(long index) throws java.io.IOException, KettleException {
    Object value = rowAt(index)[field];
    if (summary.equals("count")) return Long.valueOf(value == null ? 0L : 1L);
    return value;
  }

  // Of two equal extremes PostgreSQL keeps the later.
  Object combined(Object earlier, Object later) {
    if (earlier == null) return later;
    if (later == null) return earlier;
    if (summary.equals("min")) return order(earlier, later) < 0 ? earlier : later;
    if (summary.equals("max")) return order(earlier, later) > 0 ? earlier : later;
    if (later instanceof Long) return addInteger((Long) earlier, (Long) later, 64);
    if (later instanceof Double) return addDouble((Double) earlier, (Double) later);
    return addNumeric((BigDecimal) earlier, (BigDecimal) later);
  }
}
