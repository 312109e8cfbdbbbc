package planner

import (
	"encoding/json"
	"reflect"
	"slices"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/star"
)

// generatedPrefix starts the name of a generated requirement. No object's name has a colon.
const generatedPrefix = "star:"

// starMember is what ties a generated entry to the rest of the star schema.
type starMember struct {
	star.Table
	// whole identifies all of the star, which is loaded as one so that no fact lacks its members.
	whole string
}

// starSchema returns the entries that load the star schema of some declared ones, dimensions first.
func (s *site) starSchema(declared []*entry, previous, merged map[string]*entry) ([]*entry, error) {
	if s.spec.StarSchema == nil {
		return nil, nil
	}
	var cubes []star.Cube
	for _, e := range declared {
		if spec := s.servedSpec(e, previous[e.Name], merged[e.Name]); spec != nil && s.isSource(spec.Fact) {
			cubes = append(cubes, star.Cube{Requirement: e.Name, Cube: cubeOf(spec)})
		}
	}
	tables, err := star.Tables(s.spec.StarSchema, s.catalog, cubes)
	whole, entries := s.starPrint(tables), make([]*entry, len(tables))
	for i, table := range tables {
		entries[i] = newEntry(generatedPrefix+table.Target.Table, &v1alpha1.InformationRequirementSpec{
			DesignRef: v1alpha1.DesignReference{Name: s.spec.Name}, Target: table.Target, Flow: table.Flow,
		})
		entries[i].Generated, entries[i].member = true, starMember{table, whole}
	}
	return entries, err
}

func (s *site) isSource(name string) bool { return s.catalog.Sources[name].Table != nil }

// servedSpec returns the spec that the star is to serve for an entry: its own, or while that is refused, its last
// good one. The star must be known before admission, since other requirements may read its tables.
func (s *site) servedSpec(e, before, merged *entry) *v1alpha1.InformationRequirementSpec {
	switch {
	case e.Spec.Fact == "", s.catalog.IsWarehouseTable(e.Spec.Fact):
	case merged != nil && reflect.DeepEqual(merged.Spec, e.Spec), s.isSource(e.Spec.Fact) && s.couldRun(e):
		return &e.Spec
	case before != nil && before.Accepted && before.Spec.Fact != "":
		e.LastGood = &before.Spec
	case before != nil:
		e.LastGood = before.LastGood
	}
	return e.LastGood
}

func (s *site) couldRun(e *entry) bool {
	own, _, err := s.ownFlow(e, s.catalog)
	return err == nil && s.checkEngine(own) == nil
}

func (s *site) starPrint(tables []star.Table) string {
	var parts []string
	for _, table := range tables {
		spec := v1alpha1.InformationRequirementSpec{Target: table.Target, Flow: table.Flow}
		text, _ := json.Marshal(spec) // It is plain data.
		parts = append(parts, string(text))
		for _, source := range table.Sources {
			parts = append(parts, s.sourcePrint(source)...)
		}
	}
	return expr.Hash(parts...)
}

// relyOnKey has the run check the primary key of a dimension's source: a member twice would count its facts twice.
func (m starMember) relyOnKey(target *flow.Target) *flow.Target {
	if m.Keyed == "" {
		return target
	}
	load := target.Load
	load.TrustedKeys = slices.Compact(slices.Sorted(slices.Values(append([]string{m.Keyed}, load.TrustedKeys...))))
	return flow.NewTarget(target.Input, load)
}

// dimensionsFirst moves the star's dimensions, which read no other requirement, to the front of an order.
func dimensionsFirst(order []*entry) []*entry {
	rank := func(e *entry) int {
		if e.Generated && e.member.Dimensions == nil {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(order, func(a, b *entry) int { return rank(a) - rank(b) })
	return order
}

// followDimensions makes a fact table wait for its dimensions as for tables that it read, and so fail with them.
func (d *Design) followDimensions(fact *entry) {
	for _, table := range fact.member.Dimensions {
		if dimension := d.entry(generatedPrefix + table); dimension.Accepted {
			fact.Reads = append(fact.Reads, dimension.Name)
		}
	}
}
