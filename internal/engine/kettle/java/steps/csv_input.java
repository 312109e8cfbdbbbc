java.io.File file;
java.io.Reader reader;
char[] buffer = new char[65536];
int position, filled;
long line, recordLine;
StringBuilder text = new StringBuilder();

public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
  java.io.File folder = new java.io.File(getVariable(FOLDER));
  java.util.ArrayList files = new java.util.ArrayList();
  findFiles(folder, 0, files);
  if (files.isEmpty()) throw failure("no file matches \"" + GLOB + "\" in " + folder);
  for (int i = 0; i < files.size() && !isStopped(); i++) {
    file = (java.io.File) files.get(i);
    try {
      readFile();
    } catch (java.nio.charset.CharacterCodingException error) {
      throw failure(file.getName() + " is not valid " + ENCODING + "; set the connection's encoding");
    } catch (java.io.IOException error) {
      throw failure("cannot read " + file + ": " + error);
    }
  }
  setOutputDone();
  return false;
}

// Each part of PATH is a name, or a regular expression after a slash.
void findFiles(java.io.File at, int depth, java.util.ArrayList found) {
  if (depth == PATH.length) {
    if (at.isFile()) found.add(at);
  } else if (!PATH[depth].startsWith("/")) {
    findFiles(new java.io.File(at, PATH[depth]), depth + 1, found);
  } else if (at.isDirectory()) {
    String[] names = at.list();
    if (names == null) throw failure("cannot list " + at);
    java.util.Arrays.sort(names);
    for (int i = 0; i < names.length; i++) {
      if (names[i].matches(PATH[depth].substring(1))) findFiles(new java.io.File(at, names[i]), depth + 1, found);
    }
  }
}

void readFile() throws java.io.IOException, KettleException {
  java.io.InputStream bytes = new java.io.BufferedInputStream(new java.io.FileInputStream(file));
  try {
    reader = new java.io.InputStreamReader(bytes, Charset.forName(encodingOf(bytes)).newDecoder());
    position = 0;
    filled = 0;
    line = 1L;
    if (peek() == 0xFEFF) position++;
    readRows();
  } finally {
    bytes.close();
  }
}

// A byte order mark overrules the declared encoding.
String encodingOf(java.io.InputStream bytes) throws java.io.IOException {
  bytes.mark(3);
  int mark = bytes.read() << 16 | (bytes.read() & 0xFF) << 8 | bytes.read() & 0xFF;
  bytes.reset();
  if (mark >> 8 == 0xFFFE || mark >> 8 == 0xFEFF) return "UTF-16";
  return mark == 0xEFBBBF ? "UTF-8" : ENCODING;
}

void readRows() throws java.io.IOException, KettleException {
  int[] positions = null;
  int width = HEADER ? 0 : DECLARED.length;
  while (peek() >= 0 && !isStopped()) {
    java.util.List record = nextRecord();
    // A blank line is a record only in a file of one column: that is how a lone NULL is written.
    if (width != 1 && record.size() == 1 && record.get(0) == null) continue;
    if (positions == null) {
      width = Math.max(width, record.size());
      positions = locateAll(HEADER ? record : java.util.Arrays.asList(DECLARED));
      if (HEADER) continue;
    }
    if (record.size() != width) throw failure(place() + " has " + record.size() + " fields, not " + width);
    Object[] row = new Object[data.outputRowMeta.size()];
    for (int i = 0; i < WANTED.length; i++) row[i] = checkedValue(i, (String) record.get(positions[i]));
    incrementLinesInput();
    putRow(data.outputRowMeta, row);
  }
  if (HEADER && positions == null && !isStopped()) throw failure(file.getName() + " is empty: it lacks even a header");
}

int[] locateAll(java.util.List names) {
  int[] positions = new int[WANTED.length];
  for (int i = 0; i < WANTED.length; i++) {
    positions[i] = locate(names, WANTED[i], true);
    if (positions[i] < 0) positions[i] = locate(names, WANTED[i], false);
    if (positions[i] < 0) throw failure(place() + ": the header has no column \"" + WANTED[i] + "\", only " + names);
  }
  return positions;
}

int locate(java.util.List names, String wanted, boolean exactly) {
  int found = -1;
  for (int i = 0; i < names.size(); i++) {
    String name = (String) names.get(i);
    if (name == null || !(exactly ? name.equals(wanted) : name.trim().equalsIgnoreCase(wanted))) continue;
    if (found >= 0) throw failure(place() + ": the header names column \"" + wanted + "\" twice");
    found = i;
  }
  return found;
}

String place() {
  return file.getName() + ", line " + recordLine;
}

Object checkedValue(int column, String s) {
  try {
    if (s == null && NOT_NULL[column]) throw failure("NULL in a column declared notNull");
    if (s != null && s.indexOf(0) >= 0) throw failure("a value holds the character NUL");
    return convert(column, s);
  } catch (RuntimeException error) {
    String cause = String.valueOf(error.getMessage()).replaceFirst("^coal: ", "");
    throw failure(place() + ", column \"" + WANTED[column] + "\": " + cause);
  }
}

int peek() throws java.io.IOException {
  if (position == filled) {
    position = 0;
    filled = Math.max(reader.read(buffer), 0);
  }
  return position < filled ? (int) buffer[position] : -1;
}

// An empty field without quotes is NULL.
java.util.List nextRecord() throws java.io.IOException {
  java.util.ArrayList record = new java.util.ArrayList();
  boolean quoted = false, inside = false;
  recordLine = line;
  while (true) {
    int c = peek();
    if (c >= 0) position++;
    else if (inside) throw failure(place() + " has a quote that is never closed");
    if (c == '\n' || (c == '\r' && peek() != '\n')) line++;
    if (c == '"' && inside && peek() == '"') {
      text.append('"');
      position++;
    } else if (c == '"') {
      if (!inside && text.length() > 0) throw strayQuote();
      inside = !inside;
      quoted = true;
    } else if (inside || (c != DELIMITER && c != '\n' && c != '\r' && c >= 0)) {
      if (quoted && !inside) throw strayQuote();
      text.append((char) c);
    } else if (c != '\r' || peek() != '\n') {
      record.add(quoted || text.length() > 0 ? text.toString() : (String) null);
      text.setLength(0);
      quoted = false;
      if (c != DELIMITER) return record;
    }
  }
}

RuntimeException strayQuote() {
  return failure(place() + ": a quote stands inside a field; quote the whole field and double the quote");
}
