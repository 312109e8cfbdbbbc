package manifest

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// standardInput is how errors name "-".
const standardInput = "standard input"

var extensions = []string{".yaml", ".yml", ".json"}

// expand replaces each folder with the manifests under it. A file that is named twice is read once.
func expand(paths []string) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			absolute, err := filepath.Abs(file)
			if err != nil {
				return nil, err
			}
			if !seen[absolute] {
				files, seen[absolute] = append(files, file), true
			}
		}
	}
	return files, nil
}

func filesAt(path string) ([]string, error) {
	if path == "-" {
		return []string{path}, nil
	}
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	// The separator makes WalkDir follow a root that is a link.
	root := path + string(filepath.Separator)
	var files []string
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == root {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(file))) {
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// readFile returns a file's content, and what to call it.
func readFile(file string, stdin io.Reader) (content []byte, name string, err error) {
	if file == "-" {
		content, err = io.ReadAll(stdin)
		return content, standardInput, err
	}
	content, err = os.ReadFile(file)
	return content, file, err
}
