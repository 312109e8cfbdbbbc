package translate

import (
	"net/url"
	"slices"
	"strings"

	"coal.dev/coal/internal/flow"
)

const (
	// maxPaths bounds the search for a path's missing start, since paths multiply in a tangled schema.
	maxPaths    = 20_000
	pathsToList = 10
)

// path is the foreign keys that lead from a fact to a dimension.
type path []*flow.ForeignKey

func (p path) names() []string {
	names := make([]string, len(p))
	for i, key := range p {
		names[i] = key.Name
	}
	return names
}

func (p path) String() string { return strings.Join(p.names(), ".") }

func (p path) role() flow.Role {
	role := "fact"
	for _, key := range p {
		role += " " + url.QueryEscape(key.Name)
	}
	return flow.Role(role)
}

func (p path) end(fact *flow.Table) *flow.Table {
	if len(p) == 0 {
		return fact
	}
	return p[len(p)-1].References
}

// follow returns the whole path that has the given names, if there is one.
func follow(fact *flow.Table, names []string) (path, bool) {
	var route path
	for _, name := range names {
		keys := route.end(fact).ForeignKeys
		i := slices.IndexFunc(keys, func(key flow.ForeignKey) bool { return key.Name == name })
		if i < 0 {
			return nil, false
		}
		route = append(route, &keys[i])
	}
	return route, true
}

// allPaths returns the paths that use no foreign key twice, shortest first, and whether they are all there.
func allPaths(fact *flow.Table) ([]path, bool) {
	paths := []path{nil}
	for i := 0; i < len(paths); i++ {
		if len(paths) > maxPaths {
			return paths, false
		}
		keys := paths[i].end(fact).ForeignKeys
		for k := range keys {
			if !slices.Contains(paths[i], &keys[k]) {
				paths = append(paths, append(slices.Clip(paths[i]), &keys[k]))
			}
		}
	}
	return paths, true
}

// resolve finds the one path that a reference means.
func (s *star) resolve(reference []string) path {
	steps, name := reference[:len(reference)-1], reference[len(reference)-1]
	hasColumn := func(route path) bool {
		table := route.end(s.fact)
		_, found := table.Column(name)
		_, unreadable := s.catalog.Sources[table.Name].Unreadable[name]
		return found || unreadable
	}
	route, whole := follow(s.fact, steps)
	if !whole && len(steps) > 0 && steps[0] == s.fact.Name {
		route, whole = follow(s.fact, steps[1:])
	}
	if !whole || !hasColumn(route) {
		route = s.complete(reference, hasColumn)
	}
	s.catalog.Sources[route.end(s.fact).Name].checkReadable(name)
	return route
}

// complete finds the start that was left out of a reference.
func (s *star) complete(reference []string, hasColumn func(path) bool) path {
	steps, name, written := reference[:len(reference)-1], reference[len(reference)-1], strings.Join(reference, ".")
	paths, exhaustive := allPaths(s.fact)
	paths = slices.DeleteFunc(paths, func(route path) bool {
		return len(route) < len(steps) || !slices.Equal(route[len(route)-len(steps):].names(), steps)
	})
	fitting := slices.DeleteFunc(slices.Clone(paths), func(route path) bool { return !hasColumn(route) })
	switch {
	case len(fitting) > 1:
		var choices []string
		for _, route := range fitting[:min(len(fitting), pathsToList)] {
			choices = append(choices, route.String()+"."+name)
		}
		if len(fitting) > pathsToList {
			choices = append(choices, "...")
		}
		panic(refusef("%q is ambiguous: %d join paths lead to it from %s; write one of %s",
			written, len(fitting), s.fact.Name, strings.Join(choices, ", ")))
	case !exhaustive:
		panic(refusef("too many paths lead from %s to tell which %q means; write the whole path", s.fact.Name, written))
	case len(fitting) == 1:
		return fitting[0]
	case len(paths) == 0:
		panic(refusef("%q: no foreign keys lead from %s to %q, and joins run only from many to one",
			written, s.fact.Name, strings.Join(steps, ".")))
	}
	var known []string
	for _, route := range paths {
		for _, column := range route.end(s.fact).Columns {
			known = append(known, column.Name)
		}
	}
	place := paths[0].end(s.fact).Name
	if len(steps) == 0 && len(paths) > 1 {
		place += " or its dimensions"
	}
	slices.Sort(known)
	panic(refusef("column %q does not exist in %s%s", name, place, suggest(name, slices.Compact(known))))
}
