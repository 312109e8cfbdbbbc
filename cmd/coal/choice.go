package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// choice is a flag that picks one of a table's values by its name, in any case.
type choice[T any] struct {
	chosen  *T
	name    string
	options map[string]T
}

// newChoice starts at the option of the given name, or at the zero value if that is empty.
func newChoice[T any](chosen *T, options map[string]T, name string) *choice[T] {
	*chosen = options[name]
	return &choice[T]{chosen: chosen, name: name, options: options}
}

func (c *choice[T]) Set(name string) error {
	option, ok := c.options[strings.ToLower(name)]
	if !ok {
		return fmt.Errorf("want one of %s", c.Type())
	}
	*c.chosen, c.name = option, name
	return nil
}

func (c *choice[T]) String() string { return c.name }

func (c *choice[T]) Type() string { return strings.Join(slices.Sorted(maps.Keys(c.options)), "|") }
