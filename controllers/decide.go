package controllers

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"coal.dev/coal/api/v1alpha1"
)

// work is what a run is asked to do. Its Job carries it, so that no crash can part the two.
type work struct {
	Number     int64  `json:"number"`
	Generation int64  `json:"generation"`
	Revision   string `json:"revision"`
	// At is the value of now() in every attempt.
	At        time.Time `json:"at"`
	Scheduled bool      `json:"scheduled,omitempty"`
	// Loads has the fingerprint of each requirement to load.
	Loads map[types.UID]string `json:"loads"`
	// Appends has those of them that append.
	Appends  map[types.UID]v1alpha1.AppendRun `json:"appends,omitempty"`
	PrunedTo string                           `json:"prunedTo,omitempty"`
}

// decide returns the run to launch now, if there is one. The schedule is next due at the given time.
func (s *state) decide(due time.Time) (work, bool) {
	if s.design.Spec.Suspend || s.active() != nil {
		return work{}, false
	}
	next := work{
		Number:     s.nextRunNumber(),
		Generation: s.design.Generation,
		Revision:   s.revision.name,
		At:         s.now.UTC().Truncate(time.Second),
		Scheduled:  !due.IsZero() && !due.After(s.now),
		Loads:      map[types.UID]string{},
		Appends:    map[types.UID]v1alpha1.AppendRun{},
		PrunedTo:   s.tablesToKeep(),
	}
	if !next.Scheduled && !runsOnChange(s.design) {
		return work{}, false
	}
	outlooks := s.outlooks(func(requirement *v1alpha1.InformationRequirement) bool {
		return next.Scheduled || !s.attempted(requirement)
	})
	for i := range s.requirements {
		if requirement := &s.requirements[i]; outlooks[requirement.Name].loads {
			next.Loads[requirement.UID] = s.fingerprint(requirement)
			if s.revision.requirements[requirement.Name].Appends() {
				next.Appends[requirement.UID] = s.nextAppend(requirement, next)
			}
		}
	}
	last := s.design.Status.LastRun
	mustPrune := next.PrunedTo != "" && last != nil && last.PrunedTo != next.PrunedTo
	return next, len(next.Loads) > 0 || mustPrune
}

func runsOnChange(design *v1alpha1.EtlDesign) bool { return ptr.Deref(design.Spec.RunOnChange, true) }

// nextRunNumber names the next Job. A pass that has not yet seen the latest Job, through a crash or a stale
// cache, arrives at that Job's name again, and so cannot start a second.
func (s *state) nextRunNumber() int64 {
	var latest int64
	if last := s.design.Status.LastRun; last != nil {
		latest = last.Number
	}
	for _, run := range s.runs {
		latest = max(latest, run.Number)
	}
	return latest + 1
}

// attempted reports whether the last run of an accepted requirement was of its current definition.
func (s *state) attempted(requirement *v1alpha1.InformationRequirement) bool {
	last := requirement.Status.LastRun
	return last != nil && last.Fingerprint == s.fingerprint(requirement) || s.appended(requirement)
}

// outdated reports whether a requirement's last run was in another design, or of another definition.
func (s *state) outdated(requirement *v1alpha1.InformationRequirement) bool {
	last := requirement.Status.LastRun
	if last != nil && !strings.HasPrefix(last.Job, childName(s.design, "")) {
		return true
	}
	return s.revision != nil && s.revision.requirements[requirement.Name].Accepted && !s.attempted(requirement)
}

// forgetLoad makes a requirement run again even if it returns to what it was. Meanwhile its table may be pruned,
// taken by another, or replaced by a Job that is deleted before it reports.
func forgetLoad(requirement *v1alpha1.InformationRequirement) {
	if last := requirement.Status.LastRun; last != nil {
		last.Fingerprint = ""
	}
}

func (s *state) fingerprint(requirement *v1alpha1.InformationRequirement) string {
	return s.scoped(s.revision.requirements[requirement.Name].Fingerprint)
}

// scoped ties the planner's fingerprint to the design, so that a requirement that moves is loaded again.
func (s *state) scoped(fingerprint string) string { return digest(string(s.design.UID), fingerprint) }

// tablesToKeep identifies the tables that pruning would leave, or is empty if the design does not prune.
func (s *state) tablesToKeep() string {
	if !s.design.Spec.Warehouse.Prune {
		return ""
	}
	var tables []string
	for _, requirement := range s.revision.requirements {
		if requirement.Table != "" && !requirement.Ephemeral {
			tables = append(tables, requirement.Tables()...)
		}
	}
	slices.Sort(tables)
	return digest(slices.Compact(tables)...)
}
