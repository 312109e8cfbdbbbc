package runner

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/planner"
	"coal.dev/coal/internal/report"
	"coal.dev/coal/internal/runner/warehouse"
)

// outcome is how far one requirement has got.
type outcome struct {
	report.Requirement
	adopt bool
	// staged is nil until the requirement's staging area is complete.
	staged *warehouse.Staged
	// area is where its readers find the staged rows: see planner.Staged.
	area string
	// reads names the requirements whose tables it reads, and blocker is the one further up whose failure is its own.
	reads   []string
	blocker *outcome
}

// outcomes has the requirements that a run was asked for, by name. An Ephemeral one has nothing to run.
type outcomes map[string]*outcome

func newOutcomes(requirements []planner.Requirement, only []string) outcomes {
	all := outcomes{}
	for _, name := range only {
		all[name] = &outcome{Requirement: report.Requirement{Name: name, Message: "the design has no such requirement"}}
	}
	for _, requirement := range requirements {
		if requirement.Ephemeral {
			delete(all, requirement.Name)
			continue
		}
		if all[requirement.Name] == nil && (only != nil || !requirement.Accepted) {
			continue
		}
		entry := report.Requirement{Name: requirement.Name, Table: requirement.Table, Fingerprint: requirement.Fingerprint}
		if !requirement.Accepted {
			entry.Message = "refused: " + requirement.Message
		}
		all[requirement.Name] = &outcome{Requirement: entry, adopt: requirement.Adopt, reads: requirement.Reads}
	}
	return all
}

func (o outcomes) names() []string { return slices.Sorted(maps.Keys(o)) }

// pending lists those that are neither staged nor failed.
func (o outcomes) pending() []string {
	return slices.DeleteFunc(o.names(), func(name string) bool { return o[name].staged != nil || o[name].Message != "" })
}

// conclude gives the run's error as the cause to each unpublished requirement that has none of its own.
func (o outcomes) conclude(runErr error) []report.Requirement {
	entries := make([]report.Requirement, 0, len(o))
	for _, name := range o.names() {
		entry := o[name].Requirement
		if !entry.Published && entry.Message == "" {
			entry.Message = oneLine(runErr)
		}
		entries = append(entries, entry)
	}
	return entries
}
