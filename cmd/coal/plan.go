package main

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"coal.dev/coal/internal/planner"
)

type printer func(io.Writer, *planner.Design) error

var printers = map[string]printer{"text": printText, "json": printJSON}

func newPlanCommand() *cobra.Command {
	var in inputs
	var show printer
	command := &cobra.Command{
		Use:     "plan -f MANIFESTS",
		Short:   "Merge the requirements as the cluster would, and show the result",
		Long:    "Merge the requirements as the cluster would, and show the result. It needs no database or Secret.",
		Example: "  coal plan -f design.yaml -f requirements/",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			result, err := in.plan(command)
			if err != nil {
				return err
			}
			return errors.Join(show(command.OutOrStdout(), result.design), result.refusals())
		},
	}
	in.addFlags(command)
	command.Flags().VarP(newChoice(&show, printers, "text"), "output", "o", "how to show the design")
	return command
}

func printText(to io.Writer, design *planner.Design) error {
	_, err := io.WriteString(to, design.Summary().Text())
	return err
}

func printJSON(to io.Writer, design *planner.Design) error {
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(design.Summary())
}
