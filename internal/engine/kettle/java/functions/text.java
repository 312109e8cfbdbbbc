int sizeOf(String s) {
  return s.codePointCount(0, s.length());
}

// The code points from start up to end, counted from 0 and kept within the text.
String slice(String s, long start, long end) {
  long from = Math.max(start, 0L), to = Math.min(end, (long) sizeOf(s));
  if (from >= to) return "";
  return s.substring(s.offsetByCodePoints(0, (int) from), s.offsetByCodePoints(0, (int) to));
}

String concatText(String[] parts) {
  StringBuilder out = new StringBuilder();
  for (int i = 0; i < parts.length; i++) {
    if (parts[i] == null) return null;
    out.append(parts[i]);
  }
  return out.toString();
}

// One code point at a time, in no locale.
String changeCase(String s, boolean upper) {
  if (s == null) return null;
  StringBuilder out = new StringBuilder(s.length());
  for (int i = 0; i < s.length(); i = s.offsetByCodePoints(i, 1)) {
    int c = s.codePointAt(i);
    out.appendCodePoint(upper ? Character.toUpperCase(c) : Character.toLowerCase(c));
  }
  return out.toString();
}

String lowerText(String s) {
  return changeCase(s, false);
}

String upperText(String s) {
  return changeCase(s, true);
}

Long lengthOf(String s) {
  if (s == null) return null;
  return Long.valueOf((long) sizeOf(s));
}

String substringFrom(String s, Long start) {
  if (s == null || start == null) return null;
  return slice(s, start.longValue() - 1L, Long.MAX_VALUE);
}

String substringFor(String s, Long start, Long count) {
  if (s == null || start == null || count == null) return null;
  if (count.longValue() < 0L) throw failure("negative substring length not allowed: " + count);
  return slice(s, start.longValue() - 1L, start.longValue() - 1L + count.longValue());
}

String leftText(String s, Long count) {
  if (s == null || count == null) return null;
  long n = count.longValue();
  return slice(s, 0L, n < 0L ? sizeOf(s) + n : n);
}

String rightText(String s, Long count) {
  if (s == null || count == null) return null;
  long n = count.longValue();
  return slice(s, n < 0L ? -n : sizeOf(s) - n, Long.MAX_VALUE);
}

String trimLeft(String s, String characters) {
  if (s == null || characters == null) return null;
  int i = 0;
  while (i < s.length() && characters.indexOf(s.codePointAt(i)) >= 0) i = s.offsetByCodePoints(i, 1);
  return s.substring(i);
}

String trimRight(String s, String characters) {
  if (s == null || characters == null) return null;
  int i = s.length();
  while (i > 0 && characters.indexOf(s.codePointBefore(i)) >= 0) i = s.offsetByCodePoints(i, -1);
  return s.substring(0, i);
}

String padding(String s, long size, String fill) {
  if (size > 268435454L) throw failure("requested length too large: " + size);
  if (fill.isEmpty()) return "";
  long missing = size - sizeOf(s);
  StringBuilder out = new StringBuilder();
  for (long have = 0L; have < missing; have += sizeOf(fill)) out.append(fill);
  return slice(out.toString(), 0L, missing);
}

String padLeft(String s, Long size, String fill) {
  if (s == null || size == null || fill == null) return null;
  return padding(s, size.longValue(), fill) + slice(s, 0L, size.longValue());
}

String padRight(String s, Long size, String fill) {
  if (s == null || size == null || fill == null) return null;
  return slice(s, 0L, size.longValue()) + padding(s, size.longValue(), fill);
}

String replaceText(String s, String from, String to) {
  if (s == null || from == null || to == null) return null;
  return from.isEmpty() ? s : s.replace(from, to);
}

Long positionOf(String s, String wanted) {
  if (s == null || wanted == null) return null;
  int at = s.indexOf(wanted);
  return Long.valueOf(at < 0 ? 0L : s.codePointCount(0, at) + 1L);
}

String splitPart(String s, String delimiter, Long position) {
  if (s == null || delimiter == null || position == null) return null;
  if (position.longValue() == 0L) throw failure("field position must not be zero");
  java.util.ArrayList parts = new java.util.ArrayList();
  int from = 0;
  while (!delimiter.isEmpty() && s.indexOf(delimiter, from) >= 0) {
    int to = s.indexOf(delimiter, from);
    parts.add(s.substring(from, to));
    from = to + delimiter.length();
  }
  parts.add(s.substring(from));
  long index = position.longValue() + (position.longValue() < 0L ? parts.size() : -1);
  return index < 0L || index >= parts.size() ? "" : (String) parts.get((int) index);
}

Boolean hasPrefix(String s, String prefix) {
  if (s == null || prefix == null) return null;
  return Boolean.valueOf(s.startsWith(prefix));
}

String md5Of(String s) {
  if (s == null) return null;
  try {
    byte[] sum = java.security.MessageDigest.getInstance("MD5").digest(s.getBytes(StandardCharsets.UTF_8));
    return new BigInteger(1, sum).setBit(128).toString(16).substring(1);
  } catch (java.security.NoSuchAlgorithmException missing) {
    throw failure("this Java has no MD5");
  }
}

String reverseText(String s) {
  if (s == null) return null;
  return new StringBuilder(s).reverse().toString();
}

Long octetsOf(String s) {
  if (s == null) return null;
  return Long.valueOf((long) s.getBytes(StandardCharsets.UTF_8).length);
}

String repeatText(String s, Long count) {
  if (s == null || count == null) return null;
  if (octetsOf(s).longValue() * count.longValue() > 1073741819L) throw failure("requested length too large");
  StringBuilder out = new StringBuilder();
  for (long i = 0L; i < count.longValue() && !s.isEmpty(); i++) out.append(s);
  return out.toString();
}

String translateText(String s, String from, String to) {
  if (s == null || from == null || to == null) return null;
  StringBuilder out = new StringBuilder(s.length());
  for (int i = 0; i < s.length(); i = s.offsetByCodePoints(i, 1)) {
    int at = from.indexOf(s.codePointAt(i));
    if (at < 0) out.appendCodePoint(s.codePointAt(i));
    else out.append(slice(to, (long) from.codePointCount(0, at), from.codePointCount(0, at) + 1L));
  }
  return out.toString();
}

String initcapText(String s) {
  if (s == null) return null;
  StringBuilder out = new StringBuilder(s.length());
  boolean inWord = false;
  for (int i = 0; i < s.length(); i = s.offsetByCodePoints(i, 1)) {
    int c = s.codePointAt(i);
    out.appendCodePoint(inWord ? Character.toLowerCase(c) : Character.toUpperCase(c));
    inWord = Character.isAlphabetic(c) || Character.isDigit(c);
  }
  return out.toString();
}

Long codePointOf(String s) {
  if (s == null) return null;
  return Long.valueOf(s.isEmpty() ? 0L : (long) s.codePointAt(0));
}

String characterOf(Long code) {
  if (code == null) return null;
  int c = code.intValue();
  if (c <= 0 || c > 0x10FFFF || (c >= 0xD800 && c <= 0xDFFF)) throw failure("requested character not valid: " + code);
  return new String(Character.toChars(c));
}

// On a mismatch the latest wildcard takes one more code point; earlier ones need never be retried.
Boolean like(String s, String pattern) {
  if (s == null || pattern == null) return null;
  int i = 0, p = 0, retryText = 0, retryPattern = -1;
  while (i < s.length()) {
    int c = p < pattern.length() ? pattern.codePointAt(p) : -1;
    boolean escaped = c == '\\';
    if (escaped && ++p == pattern.length()) throw failure("LIKE pattern must not end with escape character");
    if (c == '%') {
      retryPattern = ++p;
      retryText = i;
    } else if (c == '_' || (c >= 0 && pattern.codePointAt(p) == s.codePointAt(i))) {
      i = s.offsetByCodePoints(i, 1);
      p = pattern.offsetByCodePoints(p, 1);
    } else if (retryPattern >= 0) {
      retryText = s.offsetByCodePoints(retryText, 1);
      i = retryText;
      p = retryPattern;
    } else {
      return Boolean.FALSE;
    }
  }
  while (p < pattern.length() && pattern.charAt(p) == '%') p++;
  return Boolean.valueOf(p == pattern.length());
}

String cutText(String s, int size) {
  if (s == null || s.length() <= size) return s;
  return slice(s, 0L, (long) size);
}

// As when a value is stored: only spaces may be cut.
String fitText(String s, int size) {
  if (s == null || s.length() <= size) return s;
  if (sizeOf(trimRight(s, " ")) > size) throw failure("value too long for " + size + " characters: \"" + s + "\"");
  return cutText(s, size);
}

// Kettle's own steps order text by UTF-16 units. One unit for each UTF-8 byte gives the order of code points.
String textKey(String s) {
  if (s == null) return null;
  return new String(s.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
}

String textOfKey(String key) {
  if (key == null) return null;
  return new String(key.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
}
