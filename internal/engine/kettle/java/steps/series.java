public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
  for (Object[] row = getRow(); row != null; row = getRow()) {
    long length = row[LENGTH] == null ? 0L : ((Long) row[LENGTH]).longValue();
    for (long position = 0L; position < length && !isStopped(); position++) {
      Object[] copy = new Object[SIZE + 1];
      System.arraycopy(row, 0, copy, 0, SIZE);
      copy[SIZE] = Long.valueOf(position);
      putRow(data.outputRowMeta, copy);
    }
  }
  setOutputDone();
  return false;
}
