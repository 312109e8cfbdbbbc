package kettle

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode"
)

// globParts translates a glob with the syntax of path.Match, which is not Java's. Each part is a name, or a slash
// and a Java regular expression.
func globParts(glob string) ([]string, error) {
	glob = path.Clean(glob)
	if !fs.ValidPath(glob) {
		return nil, fmt.Errorf("file pattern %q leaves the connection's folder", glob)
	}
	parts := strings.Split(glob, "/")
	for i, part := range parts {
		if _, err := path.Match(part, ""); err != nil {
			return nil, fmt.Errorf("file pattern %q: %w", glob, err)
		}
		if strings.ContainsAny(part, `*?[\`) {
			parts[i] = "/(?s)" + globExpression([]rune(part))
		}
	}
	return parts, nil
}

func globExpression(glob []rune) string {
	var expression strings.Builder
	inClass := false
	for i := 0; i < len(glob); i++ {
		switch r := glob[i]; {
		case r == '\\':
			i++
			expression.WriteString(literalRune(glob[i]))
		case !inClass && r == '*':
			expression.WriteString(".*")
		case !inClass && r == '?':
			expression.WriteString(".")
		case !inClass && r == '[' && glob[i+1] == '^':
			expression.WriteString("[^")
			inClass = true
			i++
		case !inClass && r == '[', inClass && (r == ']' || r == '-'):
			expression.WriteRune(r)
			inClass = r != ']'
		default:
			expression.WriteString(literalRune(r))
		}
	}
	return expression.String()
}

func literalRune(r rune) string {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return string(r)
	}
	return fmt.Sprintf(`\x{%x}`, r)
}
