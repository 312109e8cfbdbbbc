package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/consolidate"
)

// An exhaustive search is feasible for so many queries, and is given so many states for each merge.
const (
	feasibleQueries = 3
	feasibleStates  = 5000
)

// spread is what the orders of one set of requirements come to.
type spread struct {
	queries, orders, states int
	cheapest, dearest       float64
	exhausted               bool
}

// spreads returns that of each set of a few requirements, by their names.
func (s setting) spreads(queries requirements) (map[string]spread, error) {
	found := map[string]spread{}
	return found, s.inEveryOrder(arrival{}, queries, feasibleQueries, func(a arrival) {
		var names []string
		for _, r := range a.design.Requirements() {
			names = append(names, r.Name)
		}
		key, cost := strings.Join(names, ", "), a.design.Cost().Consolidated
		set, seen := found[key]
		if !seen {
			set = spread{queries: len(names), cheapest: cost}
		}
		set.orders, set.states, set.exhausted = set.orders+1, set.states+a.states, set.exhausted || a.exhausted
		set.cheapest, set.dearest = min(set.cheapest, cost), max(set.dearest, cost)
		found[key] = set
	})
}

// exhaustive compares the usual search with one that explores every state, on a few of the paper's queries at a time.
func exhaustive(design *v1alpha1.EtlDesign) error {
	queries, err := papersQueries(design)
	if err != nil {
		return err
	}
	printHeader("The dearest order of the usual search, against the cheapest order of an exhaustive one:", "Planned for",
		"Queries", "Sets", "Searched to the end", "States, usual", "States, exhaustive", "Mean excess", "Worst excess")
	for _, engine := range engines {
		s := settingOf(design, engine)
		usual, err := s.spreads(queries)
		if err != nil {
			return err
		}
		s.limits = consolidate.Limits{States: feasibleStates, Counterparts: math.MaxInt16, Exhaustive: true}
		full, err := s.spreads(queries)
		if err != nil {
			return err
		}
		for count := 2; count <= feasibleQueries; count++ {
			printExcess(engine, count, usual, full)
		}
	}
	return nil
}

func printExcess(engine v1alpha1.Engine, queries int, usual, full map[string]spread) {
	var sets, ended, orders, usualStates, fullStates int
	total, worst, worstSet := 0.0, math.Inf(-1), ""
	for _, names := range slices.Sorted(maps.Keys(usual)) {
		if usual[names].queries != queries {
			continue
		}
		excess := usual[names].dearest/full[names].cheapest - 1
		sets, orders, total = sets+1, orders+usual[names].orders, total+excess
		usualStates, fullStates = usualStates+usual[names].states, fullStates+full[names].states
		if !full[names].exhausted {
			ended++
		}
		if excess > worst {
			worst, worstSet = excess, names
		}
	}
	printRow(string(engine), strconv.Itoa(queries), strconv.Itoa(sets), strconv.Itoa(ended),
		strconv.Itoa(usualStates/orders), strconv.Itoa(fullStates/orders),
		percent(total/float64(sets)), fmt.Sprintf("%s (%s)", percent(worst), worstSet))
}
