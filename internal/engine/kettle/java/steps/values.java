public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
  Object[][][] batches = constantRows();
  for (int i = 0; i < batches.length; i++) {
    for (int j = 0; j < batches[i].length; j++) putRow(data.outputRowMeta, batches[i][j]);
  }
  setOutputDone();
  return false;
}
