package format

import (
	"coal.dev/coal/internal/archetype"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/taxonomy"
)

// Summary is what `coal plan` shows. Its JSON keys are a promise to users.
type Summary struct {
	Engine       string               `json:"engine"`
	Operations   []OperationSummary   `json:"operations"`
	Patterns     []PatternSummary     `json:"patterns"`
	Requirements []RequirementSummary `json:"requirements"`
	Cost         Cost                 `json:"cost"`
}

// OperationSummary is an operation, and the requirements that it feeds.
type OperationSummary struct {
	ID           string         `json:"id"`
	Kind         flow.Kind      `json:"kind"`
	Class        taxonomy.Class `json:"class"`
	Source       string         `json:"source,omitempty"`
	Inputs       []string       `json:"inputs"`
	Requirements []string       `json:"requirements"`
	// Replica is the number, from 1, of the replica of a redundant requirement that it is in.
	Replica  int      `json:"replica,omitempty"`
	Schemata Schemata `json:"schemata"`
	// Description is for people, and may change from one release to the next.
	Description string `json:"description"`
}

// PatternSummary is a part of the design that has an archetype's shape. Each operation is in one.
type PatternSummary struct {
	Kind archetype.Kind `json:"kind"`
	// Wing has all that flows into the pattern's body, and that last.
	Wing []string `json:"wing"`
	// Branches are the lines from the body to targets.
	Branches [][]string `json:"branches,omitempty"`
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
	classes, schemata, replicas := taxonomy.Classify(graph), schemataOf(graph, labels), graph.Replicas()
	for _, op := range graph.Operations() {
		summary := OperationSummary{
			ID: labels[op.ID()], Kind: op.Kind(), Class: classes[op.ID()], Inputs: inputLabels(op, labels),
			Requirements: users[op.ID()], Replica: replicas[op.ID()], Schemata: schemata[op.ID()],
			Description: flow.Describe(op),
		}
		if source, isSource := op.(*flow.Source); isSource {
			summary.Source = source.Table.Name
		}
		summaries = append(summaries, summary)
	}
	return summaries
}

// Patterns decomposes a design, inputs first.
func Patterns(graph *flow.Graph) []PatternSummary {
	labels, summaries := graph.Labels(), []PatternSummary{}
	labelled := func(ids []flow.ID) (names []string) {
		for _, id := range ids {
			names = append(names, labels[id])
		}
		return names
	}
	for _, pattern := range archetype.Of(graph) {
		summary := PatternSummary{Kind: pattern.Kind, Wing: labelled(pattern.Wing)}
		for _, branch := range pattern.Branches {
			summary.Branches = append(summary.Branches, labelled(branch))
		}
		summaries = append(summaries, summary)
	}
	return summaries
}
