package taxonomy

import (
	"fmt"
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
)

// Schema has the domain of each of some attributes. Molecules share schemata, so none changes once it is made.
type Schema map[expr.ColumnID]expr.Kind

// FunctionalityOf returns the attributes that expressions read, with the domains that they expect.
func FunctionalityOf(exprs ...*expr.Expr) Schema {
	read := Schema{}
	for _, e := range exprs {
		e.Walk(func(part *expr.Expr) {
			if part.Op() == expr.Column {
				read[part.Column()] = part.Type().Kind
			}
		})
	}
	return read
}

// Has reports whether the schema has the attribute.
func (s Schema) Has(attribute expr.ColumnID) bool {
	_, found := s[attribute]
	return found
}

// Attributes returns the attributes, sorted.
func (s Schema) Attributes() []expr.ColumnID { return slices.Sorted(maps.Keys(s)) }

// Without returns the attributes that another schema lacks.
func (s Schema) Without(other Schema) Schema { return s.except(other.Has) }

func (s Schema) except(unwanted func(expr.ColumnID) bool) Schema {
	rest := Schema{}
	for attribute, domain := range s {
		if !unwanted(attribute) {
			rest[attribute] = domain
		}
	}
	return rest
}

func (s Schema) meets(other Schema) bool { return len(s.Without(other)) < len(s) }

func unionOf(schemata ...Schema) Schema {
	all := Schema{}
	for _, schema := range schemata {
		maps.Copy(all, schema)
	}
	return all
}

// Mapping gives the provider's attribute for each of a consumer's. With nil, they have the same names.
type Mapping func(expr.ColumnID) expr.ColumnID

// Of applies the mapping.
func (m Mapping) Of(attribute expr.ColumnID) expr.ColumnID {
	if m == nil {
		return attribute
	}
	return m(attribute)
}

// provides names the first of the needed attributes that the schema lacks, or has in another domain.
func (s Schema) provides(needed Schema, mapping Mapping) error {
	var unmet []expr.ColumnID
	for attribute, domain := range needed {
		if given, found := s[mapping.Of(attribute)]; !found || given != domain {
			unmet = append(unmet, attribute)
		}
	}
	if len(unmet) == 0 {
		return nil
	}
	first := slices.Min(unmet)
	if given, found := s[mapping.Of(first)]; found {
		return fmt.Errorf("the attribute %q is %s, not %s", mapping.Of(first), given, needed[first])
	}
	return fmt.Errorf("the attribute %q is missing", mapping.Of(first))
}
