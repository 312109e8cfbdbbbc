package star

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/translate"
)

var prefix = regexp.MustCompile(`^\w{0,24}$`)

// check also repeats the CRD's validation, which manifests given to the CLI have not been through.
func check(options *v1alpha1.StarSchema, catalog translate.Catalog) error {
	if !prefix.MatchString(options.Prefix) {
		return fmt.Errorf("prefix %q may have up to 24 letters, digits and underscores", options.Prefix)
	}
	if years := options.Calendar; years != nil &&
		(years.FirstYear < 1 || years.FirstYear > years.LastYear || years.LastYear > 9998) {
		return errors.New("calendar needs a firstYear and a lastYear, in that order, from 1 to 9998")
	}
	listed := map[string]bool{}
	for _, declared := range options.Facts {
		if err := checkFact(declared, catalog.Sources[declared.Source].Table, listed); err != nil {
			return fmt.Errorf("fact %q: %w", declared.Source, err)
		}
	}
	clear(listed)
	for _, declared := range options.Dimensions {
		if err := checkDimension(declared, catalog.Sources[declared.Source].Table, listed); err != nil {
			return fmt.Errorf("dimension %q: %w", declared.Source, err)
		}
	}
	return nil
}

func checkSource(source *flow.Table, listed map[string]bool) error {
	switch {
	case source == nil:
		return errors.New("the design has no such source")
	case listed[source.Name]:
		return errors.New("it is listed more than once")
	}
	listed[source.Name] = true
	return nil
}

func checkFact(declared v1alpha1.StarFact, source *flow.Table, listed map[string]bool) error {
	if err := checkSource(source, listed); err != nil {
		return err
	}
	var keys []string
	for _, next := range (route{root: source}).onwards() {
		keys = append(keys, next.last().Name)
	}
	for _, header := range declared.Headers {
		if !slices.Contains(keys, header) {
			return fmt.Errorf("header %q is not one of its foreign keys, %q", header, keys)
		}
	}
	return nil
}

func checkDimension(declared v1alpha1.StarDimension, source *flow.Table, listed map[string]bool) error {
	switch err := checkSource(source, listed); {
	case err != nil:
		return err
	case len(source.PrimaryKey) == 0:
		return errors.New("its source needs a primary key")
	case declared.Mode != "" && declared.Mode != v1alpha1.ModeMerge && declared.Mode != v1alpha1.ModeHistory:
		return fmt.Errorf("mode %q is not Merge or History", declared.Mode)
	default:
		return nil
	}
}
