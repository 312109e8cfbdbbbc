// Takes all the rows, and then gives them in the same order. Those past the parameter "rows" wait in a file.
java.io.File overflow;

public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
  java.util.ArrayDeque held = new java.util.ArrayDeque();
  int room = Integer.parseInt(getParameter("rows"));
  Object[] row = getRow();
  for (; row != null && held.size() < room; row = getRow()) held.addLast(row);
  try {
    long stored = row == null ? 0L : storeFrom(row);
    while (!held.isEmpty() && !isStopped()) putRow(data.outputRowMeta, (Object[]) held.removeFirst());
    if (stored > 0L) putStored(stored);
  } catch (java.io.IOException error) {
    throw failure("cannot use a file in " + getVariable(WORK) + ": " + error);
  } finally {
    if (overflow != null) overflow.delete();
  }
  setOutputDone();
  return false;
}

long storeFrom(Object[] row) throws java.io.IOException, KettleException {
  overflow = java.io.File.createTempFile("hold", ".rows", new java.io.File(getVariable(WORK)));
  java.io.DataOutputStream out = createRowFile(overflow);
  long stored = 0L;
  for (; row != null; row = getRow()) {
    data.inputRowMeta.writeData(out, row);
    stored++;
  }
  out.close();
  return stored;
}

void putStored(long stored) throws java.io.IOException, KettleException {
  java.io.DataInputStream in = openRowFile(overflow);
  for (long i = 0L; i < stored && !isStopped(); i++) putRow(data.outputRowMeta, data.inputRowMeta.readData(in));
  in.close();
}
