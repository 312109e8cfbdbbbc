// Package star derives a star schema from dimensional requirements, as requirements in the flow form.
//
// A fact table has the grain of its source and is not filtered. So all cubes on one source share it, and each can
// be computed from it, whatever its filters and measures.
package star

import (
	"fmt"
	"maps"
	"slices"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/translate"
)

// Cube is a dimensional requirement whose fact is one of the sources.
type Cube struct {
	Requirement string
	translate.Cube
}

// Table is a dimension table or a fact table.
type Table struct {
	Target v1alpha1.Target
	Flow   []v1alpha1.Step
	// Sources are those that it reads, and Keyed the one whose primary key must hold for a dimension to be right.
	Sources []*flow.Table
	Keyed   string
	// Dimensions names the tables that a fact table refers to. It is nil for a dimension table.
	Dimensions []string
}

// schema is a star schema as it is put together.
type schema struct {
	options *v1alpha1.StarSchema
	catalog translate.Catalog
	// facts and dimensions are by source.
	facts      map[string]*fact
	dimensions map[string]*dimension
	calendar   calendar
}

// Tables returns the dimension tables of some cubes, and then their fact tables. An error is in the options.
func Tables(options *v1alpha1.StarSchema, catalog translate.Catalog, cubes []Cube) ([]Table, error) {
	if err := check(options, catalog); err != nil {
		return nil, fmt.Errorf("starSchema: %w", err)
	}
	s := &schema{options: options, catalog: catalog, facts: map[string]*fact{}, dimensions: map[string]*dimension{}}
	s.calendar = newCalendar(s)
	for _, declared := range options.Dimensions {
		if declared.Mode != "" {
			s.dimension(catalog.Sources[declared.Source].Table)
		}
	}
	for _, declared := range options.Facts {
		if declared.Watermark != nil {
			s.fact(catalog.Sources[declared.Source].Table)
		}
	}
	for _, cube := range cubes {
		s.fact(catalog.Sources[cube.Fact].Table).serve(cube.Requirement, catalog.Usage(cube.Cube))
	}
	return s.tables(), nil
}

func (s *schema) tables() []Table {
	var tables []Table
	if s.calendar.used {
		tables = append(tables, s.calendar.table())
	}
	for _, source := range slices.Sorted(maps.Keys(s.dimensions)) {
		tables = append(tables, s.dimensions[source].table())
	}
	for _, source := range slices.Sorted(maps.Keys(s.facts)) {
		tables = append(tables, s.facts[source].table())
	}
	return tables
}

func (s *schema) fact(source *flow.Table) *fact {
	if s.facts[source.Name] == nil {
		s.facts[source.Name] = newFact(s, source)
	}
	return s.facts[source.Name]
}

func (s *schema) dimension(source *flow.Table) *dimension {
	if s.dimensions[source.Name] == nil {
		s.dimensions[source.Name] = newDimension(s, source)
	}
	return s.dimensions[source.Name]
}
