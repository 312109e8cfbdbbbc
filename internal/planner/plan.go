// Package planner turns an EtlDesign and its requirements into a consolidated design. The CLI and the operator
// both plan through it.
package planner

import (
	"fmt"
	"math"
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
	if stored == nil {
		return site.plan(entries, nil, nil)
	}
	if !site.sameFlows(stored.site) {
		return site.plan(entries, stored.entries, nil)
	}
	return site.plan(entries, stored.entries, stored.graph)
}

// sameFlows reports whether a flow that was planned for the other site is as right and as cheap on this one.
func (s *site) sameFlows(other *site) bool {
	return s.spec.Engine == other.spec.Engine && s.spec.TimeZone == other.spec.TimeZone &&
		reflect.DeepEqual(s.connections, other.connections) &&
		s.spec.Warehouse.Connection == other.spec.Warehouse.Connection &&
		apiequality.Semantic.DeepEqual(s.spec.Sources, other.spec.Sources)
}

// plan starts from the referent that the earlier entries were merged into, or afresh if that is nil.
func (s *site) plan(entries, earlier []*entry, referent *flow.Graph) (*Design, error) {
	slices.SortFunc(entries, byName)
	previous, merged := map[string]*entry{}, map[string]*entry{}
	for _, e := range earlier {
		previous[e.Name] = e
		if referent != nil && len(referent.TargetsOf(e.Name)) > 0 {
			merged[e.Name] = e
		}
	}
	for i, e := range entries {
		if i > 0 && entries[i-1].Name == e.Name {
			return nil, fmt.Errorf("requirement %q is given more than once", e.Name)
		}
	}
	design := &Design{site: s, entries: entries, order: s.admitAll(entries, previous, merged)}
	if len(entries) == 1 && len(earlier) > 1 { // The last one left owes nothing to the others.
		merged, referent = nil, nil
	}
	pricer := cost.NewPricer(s.engine.Model())
	for _, e := range design.order {
		if e.Accepted {
			s.inherit(e)
			design.cost.Separate += pricer.Total(flow.NewGraph(e.own))
		}
	}
	if design.consolidate(merged, referent, pricer); len(merged) > 0 && design.cost.Consolidated > design.cost.Separate {
		// What was reordered for requirements that have since gone no longer pays.
		design.consolidate(nil, nil, pricer)
	}
	return design, nil
}

func (d *Design) consolidate(merged map[string]*entry, referent *flow.Graph, pricer *cost.Pricer) {
	unchanged := map[string]bool{}
	changed := func(e *entry) bool { return !unchanged[e.Name] }
	for _, e := range d.order {
		before := merged[e.Name]
		if e.Accepted && before != nil && before.Flow == e.Flow && !slices.ContainsFunc(e.upstreams, changed) {
			unchanged[e.Name] = true
			e.Operations, e.Reused, e.States = before.Operations, before.Reused, before.States
		}
	}
	d.graph = flow.NewGraph()
	if referent != nil {
		d.graph = referent.Slice(func(name string) bool { return unchanged[name] })
	}
	for _, e := range d.order {
		if e.followUpstreams(); e.Accepted && changed(e) {
			d.merge(e, pricer)
		}
	}
	// Slicing to all sheds what a query computed and never used, so that planning again changes no byte.
	d.graph = d.graph.Slice(func(string) bool { return true })
	d.cost.Consolidated = pricer.Total(d.graph)
	if math.Abs(d.cost.Consolidated-d.cost.Separate) < d.cost.Separate*1e-12 {
		d.cost.Consolidated = d.cost.Separate // The same prices, added in another order.
	}
}

// merge adds a requirement. The search changes only drafts, so after a defect in it the referent is still whole.
func (d *Design) merge(e *entry, pricer *cost.Pricer) {
	err := guard(func() error {
		outcome := consolidate.Merge(d.graph, d.linked(e), pricer)
		e.Operations, e.Reused, e.States = outcome.Operations, outcome.Reused, outcome.States
		return nil
	})
	if err != nil {
		e.refuse(err)
	}
}
