package main

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/internal/revision"
)

// exportFormat is a way to write a design as files.
type exportFormat struct {
	// engine is the one whose files these are, if any.
	engine v1alpha1.Engine
	// files may return some, and an error for what it left out.
	files func(*planner.Design) (map[string][]byte, error)
}

var exportFormats = map[string]exportFormat{
	"design": {files: designFile},
	"kettle": {engine: v1alpha1.EngineKettle, files: (*planner.Design).Standalone},
	"sql":    {engine: v1alpha1.EngineDuckDB, files: (*planner.Design).Standalone},
}

func newExportCommand() *cobra.Command {
	var in inputs
	var format exportFormat
	var folder string
	command := &cobra.Command{
		Use:     "export -f MANIFESTS --out FOLDER",
		Short:   "Write design.json, or an engine's files",
		Example: "  coal export -f manifests/ --format kettle --out etl/",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if folder == "" {
				return usagef("--out needs a folder")
			}
			if format.engine != "" && in.engine != "" && in.engine != format.engine {
				return usagef("--format %s is for the engine %s, not %s", command.Flag("format").Value, format.engine, in.engine)
			}
			in.engine = cmp.Or(format.engine, in.engine)
			result, err := in.plan(command)
			if err != nil {
				return err
			}
			files, err := format.files(result.design)
			if files != nil {
				err = errors.Join(err, writeFiles(folder, files, command.OutOrStdout()))
			}
			return errors.Join(result.refusals(), err)
		},
	}
	in.addFlags(command)
	command.Flags().Var(newChoice(&format, exportFormats, "design"), "format", "what to write")
	command.Flags().StringVar(&folder, "out", "", "the folder to write in; it is created if missing")
	cobra.CheckErr(command.MarkFlagRequired("out"))
	return command
}

func designFile(design *planner.Design) (map[string][]byte, error) {
	encoded, err := design.Encode()
	if err != nil {
		return nil, err
	}
	return map[string][]byte{revision.DesignFile: encoded}, nil
}

// writeFiles lists each file as it writes it.
func writeFiles(folder string, files map[string][]byte, list io.Writer) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, files[name], 0o666); err != nil {
			return err
		}
		if _, err := io.WriteString(list, path+"\n"); err != nil {
			return err
		}
	}
	return nil
}
