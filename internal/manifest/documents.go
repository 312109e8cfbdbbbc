package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	yamlstream "go.yaml.in/yaml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/yaml"
)

// splitDocuments returns each document of a YAML or JSON stream as JSON.
func splitDocuments(content []byte) ([]json.RawMessage, error) {
	text, err := asUTF8(content)
	if err != nil {
		return nil, err
	}
	if documents, ok := splitJSON(text); ok {
		return documents, nil
	}
	return splitYAML(text)
}

// asUTF8 goes by the byte order mark. Without one, another encoding could only be guessed.
func asUTF8(content []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, err
	}
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d is not UTF-8: save the file as UTF-8", i+1)
		}
	}
	return text, nil
}

// splitJSON reads values that follow each other, as jq prints them, which is not YAML.
func splitJSON(text []byte) (documents []json.RawMessage, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		var document json.RawMessage
		if err := decoder.Decode(&document); err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		documents = append(documents, document)
	}
}

// splitYAML uses kubectl's parser, but on the whole stream, so that errors give lines of the file.
func splitYAML(text []byte) ([]json.RawMessage, error) {
	decoder := yamlstream.NewDecoder(bytes.NewReader(text))
	decoder.SetStrict(true)
	var documents []json.RawMessage
	for {
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, withHint(err, text)
		}
		alone, err := yamlstream.Marshal(value)
		if err != nil {
			return nil, err
		}
		document, err := yaml.YAMLToJSON(alone)
		if err != nil {
			// The converter's own error prints values, which may be a Secret's.
			return nil, fmt.Errorf("document %d has a key or a number that JSON cannot hold", len(documents)+1)
		}
		documents = append(documents, document)
	}
}

// pastingFaults are what a web page or an editor leaves in YAML, and the parser does not name.
var pastingFaults = []struct {
	pattern *regexp.Regexp
	name    string
}{
	{regexp.MustCompile("(?m)^```"), "a Markdown fence"},
	{regexp.MustCompile(`(?m)^ *\t`), "a tab in its indentation"},
	{regexp.MustCompile(`(?m)(^ *|:)\x{a0}`), "a no-break space"},
}

func withHint(err error, text []byte) error {
	for _, fault := range pastingFaults {
		if at := fault.pattern.FindIndex(text); at != nil {
			return fmt.Errorf("%w (line %d has %s)", err, 1+bytes.Count(text[:at[0]], []byte("\n")), fault.name)
		}
	}
	return err
}
