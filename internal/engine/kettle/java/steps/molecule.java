// A chain of filters and formulas. They work on one array, which has a row's values and then those computed from them.
Long _now;

public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
  _now = Long.valueOf(getVariable(NOW_MICROS));
  Object[] values = new Object[WIDTH];
  for (Object[] row = getRow(); row != null; row = getRow()) {
    System.arraycopy(row, 0, values, 0, SIZE);
    if (!passesChain(values)) continue;
    Object[] result = new Object[OUTPUT.length];
    for (int i = 0; i < result.length; i++) result[i] = values[OUTPUT[i]];
    putRow(data.outputRowMeta, result);
  }
  setOutputDone();
  return false;
}
