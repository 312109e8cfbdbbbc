java.io.DataOutputStream createRowFile(java.io.File file) throws java.io.IOException {
  return new java.io.DataOutputStream(new java.io.BufferedOutputStream(new java.io.FileOutputStream(file), 65536));
}

java.io.DataInputStream openRowFile(java.io.File file) throws java.io.IOException {
  return new java.io.DataInputStream(new java.io.BufferedInputStream(new java.io.FileInputStream(file), 65536));
}
