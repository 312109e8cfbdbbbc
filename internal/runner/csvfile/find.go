package csvfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Find returns the files of a folder that match a glob, sorted and relative to the folder. There is at least one.
func Find(folder, glob string) ([]string, error) {
	glob = filepath.ToSlash(filepath.Clean(glob))
	if !fs.ValidPath(glob) {
		return nil, fmt.Errorf("file pattern %q leaves the connection's folder", glob)
	}
	root := os.DirFS(folder)
	matches, err := fs.Glob(root, glob)
	if err != nil {
		return nil, fmt.Errorf("file pattern %q: %w", glob, err)
	}
	var files []string
	for _, match := range matches {
		info, err := fs.Stat(root, match)
		if err != nil {
			return nil, fmt.Errorf("in %s: %w", folder, err)
		}
		if !info.IsDir() {
			files = append(files, match)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("no file matches %q in %s", glob, folder)
	}
	return files, nil
}
