package controllers

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"coal.dev/coal/api/v1alpha1"
)

// The requirements that the planner generates for a star schema are no objects. A pass holds a stand-in for each
// beside the declared ones, so they are run and judged alike; their statuses are kept in the design's.

func (s *state) standIn(name string, status v1alpha1.InformationRequirementStatus) v1alpha1.InformationRequirement {
	return v1alpha1.InformationRequirement{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), Generation: s.design.Generation}, Status: status,
	}
}

// isGenerated relies on a generated name's colon, which no object's name has.
func isGenerated(requirement v1alpha1.InformationRequirement) bool {
	return strings.Contains(requirement.Name, ":")
}

// declared returns the requirements that are objects.
func (s *state) declared() []v1alpha1.InformationRequirement {
	return slices.DeleteFunc(slices.Clone(s.requirements), isGenerated)
}

// recallGenerated adds the stand-ins that the design's status has.
func (s *state) recallGenerated() {
	for _, table := range s.design.Status.StarSchema {
		s.requirements = append(s.requirements, s.standIn(table.Name, table.InformationRequirementStatus))
	}
	slices.SortFunc(s.requirements, byName)
}

// followRevision leaves a stand-in for each generated requirement of the revision, and no other.
func (s *state) followRevision() {
	statuses := map[string]v1alpha1.InformationRequirementStatus{}
	for _, table := range s.generatedStatuses() {
		statuses[table.Name] = table.InformationRequirementStatus
	}
	s.requirements = slices.DeleteFunc(s.requirements, isGenerated)
	for name, planned := range s.revision.requirements {
		if planned.Generated {
			s.requirements = append(s.requirements, s.standIn(name, statuses[name]))
		}
	}
	slices.SortFunc(s.requirements, byName)
}

func (s *state) generatedStatuses() (tables []v1alpha1.StarTableStatus) {
	for _, requirement := range s.requirements {
		if isGenerated(requirement) {
			tables = append(tables, v1alpha1.StarTableStatus{
				Name: requirement.Name, InformationRequirementStatus: requirement.Status,
			})
		}
	}
	return tables
}
