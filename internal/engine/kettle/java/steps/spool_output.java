// Each row follows a true and the last is followed by a false, so that a cut file cannot pass for whole.
public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
  java.io.File file = new java.io.File(getVariable(WORK), FILE);
  file.deleteOnExit();
  try {
    java.io.DataOutputStream out = createRowFile(file);
    for (Object[] row = getRow(); row != null; row = getRow()) {
      out.writeBoolean(true);
      data.inputRowMeta.writeData(out, row);
    }
    if (!isStopped()) out.writeBoolean(false);
    out.close();
  } catch (java.io.IOException error) {
    throw failure("cannot write " + file + ": " + error);
  }
  setOutputDone();
  return false;
}
