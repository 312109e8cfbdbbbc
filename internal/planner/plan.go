// Package planner turns an EtlDesign and its requirements into a consolidated design. The CLI and the operator
// both plan through it.
package planner

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/robfig/cron/v3"
	apiequality "k8s.io/apimachinery/pkg/api/equality"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/consolidate"
	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/flow"
)

// Plan merges the requirements that are new or changed into the stored design, which may be nil, and takes out
// those that are gone. They go by name, but each after those whose tables it reads. An error is the EtlDesign's: a
// bad requirement is only refused.
func Plan(design *v1alpha1.EtlDesign, requirements []v1alpha1.InformationRequirement, stored *Design) (*Design, error) {
	return PlanWithin(siteOf(design).limits(), design, requirements, stored)
}

// PlanWithin is Plan with other limits on the search than the design sets, for experiments.
func PlanWithin(
	limits consolidate.Limits, design *v1alpha1.EtlDesign, requirements []v1alpha1.InformationRequirement, stored *Design,
) (*Design, error) {
	site, err := newSite(siteOf(design))
	if err != nil {
		return nil, err
	}
	if schedule := design.Spec.Schedule; schedule != "" {
		if _, err := cron.ParseStandard(schedule); err != nil {
			return nil, fmt.Errorf("schedule %q: %w", schedule, err)
		}
	}
	entries := make([]*entry, len(requirements))
	for i := range requirements {
		entries[i] = newEntry(requirements[i].Name, &requirements[i].Spec)
	}
	site.limits = limits
	switch {
	case stored == nil:
		return site.plan(entries, nil, nil)
	case !site.sameFlows(stored.site):
		return site.plan(entries, stored.entries, nil)
	default:
		return site.plan(entries, stored.entries,
			consolidate.NewReferent(stored.graph.Clone(), stored.pricer.For(stored.graph), limits))
	}
}

// sameFlows reports whether a flow that was planned for the other site is as right and as cheap on this one.
func (s *site) sameFlows(other *site) bool {
	return s.spec.Engine == other.spec.Engine && s.spec.TimeZone == other.spec.TimeZone && s.limits == other.limits &&
		reflect.DeepEqual(s.connections, other.connections) &&
		s.spec.Warehouse.Connection == other.spec.Warehouse.Connection &&
		(reflect.DeepEqual(s.spec.Sources, other.spec.Sources) || // The quicker test.
			apiequality.Semantic.DeepEqual(s.spec.Sources, other.spec.Sources))
}

// emptyReferent returns a design with no requirements.
func (s *site) emptyReferent() *consolidate.Referent { return s.referentOf(flow.NewGraph()) }

func (s *site) referentOf(graph *flow.Graph) *consolidate.Referent {
	return consolidate.NewReferent(graph, cost.NewPricer(s.engine.Model()), s.limits)
}

// plan starts from the referent that the earlier entries were merged into, or afresh if that is nil.
func (s *site) plan(entries, earlier []*entry, referent *consolidate.Referent) (*Design, error) {
	slices.SortFunc(entries, byName)
	previous, merged := make(map[string]*entry, len(earlier)), make(map[string]*entry, len(earlier))
	for _, e := range earlier {
		previous[e.Name] = e
		if referent != nil && len(referent.Graph().TargetsOf(e.Name)) > 0 {
			merged[e.Name] = e
		}
	}
	for i, e := range entries {
		if i > 0 && entries[i-1].Name == e.Name {
			return nil, fmt.Errorf("requirement %q is given more than once", e.Name)
		}
	}
	if referent == nil {
		referent = s.emptyReferent()
	}
	design := &Design{site: s, entries: entries, order: s.admitAll(entries, previous, merged)}
	for _, e := range design.order {
		if before := merged[e.Name]; e.Accepted && before != nil && before.own == e.own && before.Table == e.Table {
			e.Fingerprint, e.Connections, e.alone = before.Fingerprint, before.Connections, before.alone
		} else if e.Accepted {
			s.inherit(e)
			e.alone = referent.Price(flow.NewGraph(e.own))
		}
	}
	design.consolidate(merged, referent)
	return design, nil
}
