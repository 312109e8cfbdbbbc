package warehouse

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// filesVersion is the format of the record of owners.
const filesVersion = 1

const (
	ownersFile = "owners.json"
	// maxFileNameBytes is the limit of the common file systems.
	maxFileNameBytes = 255
)

// owners is the record of a folder. An entry whose file is missing claims nothing.
type owners struct {
	FormatVersion int                  `json:"formatVersion"`
	Files         map[string]fileOwner `json:"files"`
}

type fileOwner struct {
	Owner       string `json:"owner"`
	Requirement string `json:"requirement"`
}

func (f *files) readOwners() (owners, error) {
	path := f.private(ownersFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return owners{FormatVersion: filesVersion, Files: map[string]fileOwner{}}, nil
	}
	if err != nil {
		return owners{}, err
	}
	var record owners
	if err := json.Unmarshal(text, &record); err != nil {
		return owners{}, fmt.Errorf("%s: %w", path, err)
	}
	if record.Files == nil {
		record.Files = map[string]fileOwner{}
	}
	return record, checkVersion(path, record.FormatVersion, filesVersion)
}

func (f *files) writeOwners(record owners) error {
	text, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return err
	}
	draft := filepath.Join(f.stagingFolder(), ownersFile)
	if err := os.WriteFile(draft, append(text, '\n'), fileMode); err != nil {
		return err
	}
	if err := flush(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, f.private(ownersFile)); err != nil {
		return err
	}
	return flush(f.private(""))
}

// claim checks that the design may write a target.
func (f *files) claim(record owners, target Target) error {
	name := f.fileName(target.Table)
	if strings.ContainsAny(name, "/\\\x00") || len(name) > maxFileNameBytes {
		return fmt.Errorf("table %q cannot be the name of a file", target.Table)
	}
	info, err := os.Lstat(f.pathOf(target.Table))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s exists, and is not a regular file", f.pathOf(target.Table))
	}
	return checkOwner(target, record.Files[name].Owner, f.owner)
}

func (f *files) Owned(context.Context) ([]Holding, error) {
	record, err := f.readOwners()
	if err != nil {
		return nil, err
	}
	var owned []Holding
	for name, entry := range record.Files {
		table, inFormat := strings.CutSuffix(name, f.fileName(""))
		if !inFormat || entry.Owner != f.owner || filepath.Base(name) != name {
			continue
		}
		if _, err := os.Lstat(f.pathOf(table)); err == nil {
			owned = append(owned, Holding{Table: table, Requirement: entry.Requirement})
		}
	}
	slices.SortFunc(owned, func(a, b Holding) int { return strings.Compare(a.Table, b.Table) })
	return owned, nil
}

func (f *files) Drop(ctx context.Context, table string) error {
	return f.exclusively(ctx, func(record owners) error {
		if record.Files[f.fileName(table)].Owner != f.owner {
			return notOwnedError(table, f.owner)
		}
		if err := os.Remove(f.pathOf(table)); err != nil {
			return err
		}
		delete(record.Files, f.fileName(table))
		return f.writeOwners(record)
	})
}
