// The file takes its name only once it is whole.
public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
  java.io.File file = new java.io.File(getVariable(FILE)).getAbsoluteFile();
  java.io.File part = new java.io.File(file.getParentFile(), ".coal-" + java.util.UUID.randomUUID());
  try {
    file.getParentFile().mkdirs();
    writeFile(part);
    if (!isStopped() && !part.renameTo(file)) throw failure("cannot replace " + file);
  } catch (java.nio.charset.CharacterCodingException error) {
    throw failure("a value has a character that " + ENCODING + " lacks");
  } catch (java.io.IOException error) {
    throw failure("cannot write " + file + ": " + error);
  } finally {
    part.delete();
  }
  setOutputDone();
  return false;
}

void writeFile(java.io.File file) throws java.io.IOException, KettleException {
  java.io.OutputStream bytes = new java.io.FileOutputStream(file);
  java.io.Writer out = new java.io.BufferedWriter(new java.io.OutputStreamWriter(bytes, Charset.forName(ENCODING).newEncoder()));
  try {
    if (HEADER) writeRecord(out, NAMES);
    for (Object[] row = getRow(); row != null; row = getRow()) {
      writeRecord(out, texts(row));
      incrementLinesOutput();
    }
  } finally {
    out.close();
  }
}

void writeRecord(java.io.Writer out, String[] record) throws java.io.IOException {
  for (int i = 0; i < record.length; i++) {
    if (i > 0) out.write(DELIMITER);
    String s = record[i];
    if (s == null) continue;
    boolean special = s.indexOf(DELIMITER) >= 0 || s.indexOf('"') >= 0 || s.indexOf('\n') >= 0 || s.indexOf('\r') >= 0;
    boolean endOfData = record.length == 1 && s.equals("\\.");
    out.write(special || endOfData || s.isEmpty() ? "\"" + s.replace("\"", "\"\"") + "\"" : s);
  }
  out.write("\n");
}
