public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
  java.io.File file = new java.io.File(getVariable(WORK), FILE);
  try {
    java.io.DataInputStream in = openRowFile(file);
    while (!isStopped() && in.readBoolean()) putRow(data.outputRowMeta, data.outputRowMeta.readData(in));
    in.close();
  } catch (java.io.IOException error) {
    throw failure("cannot read " + file + ": " + error);
  }
  setOutputDone();
  return false;
}
