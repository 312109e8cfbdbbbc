package format

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"coal.dev/coal/internal/flow"
)

// Summary is what `coal plan` shows. Its JSON keys are a promise to users.
type Summary struct {
	Engine       string               `json:"engine"`
	Operations   []OperationSummary   `json:"operations"`
	Requirements []RequirementSummary `json:"requirements"`
	Cost         Cost                 `json:"cost"`
}

// OperationSummary is an operation, and the requirements that it feeds.
type OperationSummary struct {
	ID           string    `json:"id"`
	Kind         flow.Kind `json:"kind"`
	Source       string    `json:"source,omitempty"`
	Inputs       []string  `json:"inputs"`
	Requirements []string  `json:"requirements"`
	// Description is for people, and may change from one release to the next.
	Description string `json:"description"`
}

// RequirementSummary is the outcome of merging one requirement.
type RequirementSummary struct {
	Name       string `json:"name"`
	Accepted   bool   `json:"accepted"`
	Message    string `json:"message,omitempty"`
	Table      string `json:"table,omitempty"`
	Operations int    `json:"operations"`
	Reused     int    `json:"reused"`
	States     int    `json:"states"`
	// BudgetExhausted is set if the search was cut short.
	BudgetExhausted bool `json:"budgetExhausted,omitempty"`
	// Ephemeral means that Table is only a name for others to read.
	Ephemeral bool `json:"ephemeral,omitempty"`
	// Reads names the requirements whose tables it reads, directly or through Ephemeral ones.
	Reads []string `json:"reads,omitempty"`
	// Mode is the target's: Replace, Append, Merge, History or Ephemeral.
	Mode string `json:"mode,omitempty"`
	// SideTables names the tables that it loads beside Table: its quarantines and routes.
	SideTables []string `json:"sideTables,omitempty"`
	// Lookups names the tables from which it takes surrogate keys.
	Lookups []string `json:"lookups,omitempty"`
	// Generated marks a requirement that coal derived, such as a table of the star schema.
	Generated bool `json:"generated,omitempty"`
}

// Cost compares a design with its requirements run apart, in the units of its engine's cost model.
type Cost struct {
	Consolidated float64 `json:"consolidated"`
	Separate     float64 `json:"separate"`
}

// Summarize lists a design's operations, inputs first.
func Summarize(graph *flow.Graph) []OperationSummary {
	labels, users, summaries := graph.Labels(), graph.Users(), []OperationSummary{}
	for _, op := range graph.Operations() {
		summary := OperationSummary{
			ID: labels[op.ID()], Kind: op.Kind(), Inputs: inputLabels(op, labels),
			Requirements: users[op.ID()], Description: flow.Describe(op),
		}
		if source, isSource := op.(*flow.Source); isSource {
			summary.Source = source.Table.Name
		}
		summaries = append(summaries, summary)
	}
	return summaries
}

const (
	descriptionWidth = 100
	usersToName      = 3
)

// Text lays the summary out for a terminal.
func (s Summary) Text() string {
	var text strings.Builder
	requirements := [][]string{{"REQUIREMENT", "TABLE", "OUTCOME"}}
	for _, requirement := range s.Requirements {
		outcome := fmt.Sprintf("reused %d of %d operations", requirement.Reused, requirement.Operations)
		if requirement.Ephemeral {
			outcome = "ephemeral; " + outcome
		}
		if requirement.BudgetExhausted {
			outcome += fmt.Sprintf("; the search used up its %d states", requirement.States)
		}
		if !requirement.Accepted {
			outcome = "refused: " + requirement.Message
		}
		requirements = append(requirements, []string{requirement.Name, requirement.Table, outcome})
	}
	writeTable(&text, requirements)
	if len(s.Operations) == 0 {
		return text.String()
	}
	operations := [][]string{{"ID", "KIND", "INPUTS", "FOR", "DOES"}}
	for _, op := range s.Operations {
		users := strings.Join(op.Requirements, ", ")
		if len(op.Requirements) > usersToName {
			users = fmt.Sprintf("%d requirements", len(op.Requirements))
		}
		operations = append(operations, []string{
			op.ID, string(op.Kind), strings.Join(op.Inputs, " "), users, shorten(op.Description),
		})
	}
	text.WriteString("\n")
	writeTable(&text, operations)
	fmt.Fprintf(&text, "\nEstimated cost on %s: %.0f%% of running each requirement alone.\n",
		s.Engine, 100*s.Cost.Consolidated/s.Cost.Separate)
	return text.String()
}

func writeTable(text *strings.Builder, rows [][]string) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.Map(printable, cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t")) // A Builder takes every write.
	}
	_ = table.Flush()
}

// printable keeps users' text from breaking the layout, or steering the terminal.
func printable(character rune) rune {
	if unicode.IsControl(character) {
		return ' '
	}
	return character
}

func shorten(text string) string {
	if characters := []rune(text); len(characters) > descriptionWidth {
		return string(characters[:descriptionWidth-3]) + "..."
	}
	return text
}
