package pattern

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	similarWords = map[rune]string{'%': ".*", '_': ".", '(': "(?:", '\\': `\\`, '.': `\.`, '^': `\^`, '$': `\$`}
	// similarBracket leaves out the brackets whose end PostgreSQL's releases find in different places.
	similarBracket = regexp.MustCompile(
		`^\[\^?(\[:[a-z]+:\][^][%_(.^$\\]*|[^][\\^][^][\\]*)(\[:[a-z]+:\][^][%_(.^$\\]*)*\]`)
)

// FromSimilar turns the pattern of SIMILAR TO, with its escape character if it has one, into a regular expression.
func FromSimilar(text, escape string) (string, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return "", errors.New("ESCAPE takes one character, or none")
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case string(r) == escape:
			escaped, more := utf8.DecodeRuneInString(text[size:])
			if more == 0 || escaped == '"' {
				return "", errors.New("an escape at the end, or before a double quote, is not supported")
			}
			out.WriteString(`\` + string(escaped))
			size += more
		case r == '[':
			bracket := similarBracket.FindString(text)
			if bracket == "" || escape != "" && strings.Contains(bracket, escape) {
				return "", errors.New("brackets that are not closed, or that hold brackets or escapes, are not supported")
			}
			out.WriteString(bracket)
			size = len(bracket)
		case similarWords[r] != "":
			out.WriteString(similarWords[r])
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return "^(?:" + out.String() + ")$", nil
}
