java.util.regex.Matcher matcherOf(String s, String pattern) {
  return java.util.regex.Pattern.compile(pattern).matcher(s).useAnchoringBounds(false);
}

// Matcher.find might start in the middle of a code point.
boolean findFrom(java.util.regex.Matcher matcher, String s, int start) {
  try {
    for (int i = start; !matcher.region(i, s.length()).lookingAt(); i = s.offsetByCodePoints(i, 1)) {
      if (i == s.length()) return false;
    }
    return true;
  } catch (StackOverflowError tooDeep) {
    throw failure("a text of " + sizeOf(s) + " characters is too long for a regular expression that repeats a group");
  }
}

Boolean hasMatch(String s, String pattern) {
  if (s == null) return null;
  return Boolean.valueOf(findFrom(matcherOf(s, pattern), s, 0));
}

String groupText(java.util.regex.Matcher matcher, int group) {
  return matcher.group(group) == null ? "" : matcher.group(group);
}

String captureOf(String s, String pattern, Long group) {
  if (s == null) return null;
  java.util.regex.Matcher matcher = matcherOf(s, pattern);
  return findFrom(matcher, s, 0) ? groupText(matcher, group.intValue()) : "";
}

String replaceMatches(String s, String pattern, String replacement, boolean all) {
  if (s == null) return null;
  java.util.regex.Matcher matcher = matcherOf(s, pattern);
  StringBuilder out = new StringBuilder();
  int done = 0, next = 0;
  while (findFrom(matcher, s, next)) {
    out.append(s.substring(done, matcher.start()));
    done = matcher.end();
    for (int i = 0; i < replacement.length(); i++) {
      char c = replacement.charAt(i);
      if (c == '\\' && replacement.charAt(++i) != '\\') out.append(groupText(matcher, replacement.charAt(i) - '0'));
      else out.append(c);
    }
    if (!all || done == s.length()) break;
    next = done > matcher.start() ? done : s.offsetByCodePoints(done, 1);
  }
  return out.append(s.substring(done)).toString();
}

String replaceFirstMatch(String s, String pattern, String replacement) {
  return replaceMatches(s, pattern, replacement, false);
}

String replaceAllMatches(String s, String pattern, String replacement) {
  return replaceMatches(s, pattern, replacement, true);
}
