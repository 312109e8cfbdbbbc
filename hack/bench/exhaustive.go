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

// feasible is the number of states up to which a search is taken to its end.
const feasible = 20_000

// exhaustive compares the usual search with one that explores every state, for each pair of the paper's queries.
func exhaustive(design *v1alpha1.EtlDesign) error {
	queries, err := papersQueries(design)
	if err != nil {
		return err
	}
	printHeader("Each pair of the six queries, the dearer order against the cheaper order of an exhaustive search:",
		"Planned for", "Pairs", "Searched to the end", "States, usual", "States, exhaustive", "Mean excess", "Worst excess")
	for _, engine := range engines {
		usual := settingOf(design, engine)
		full := usual
		full.limits = consolidate.Limits{States: feasible, Counterparts: math.MaxInt32, Exhaustive: true}
		var excess []float64
		ended, states := 0, [2]int{}
		worst := map[float64]string{}
		for i, first := range queries {
			for _, second := range queries[:i] {
				dearest, _, usualStates, err := usual.extremes(requirements{first, second})
				if err != nil {
					return err
				}
				_, cheapest, fullStates, err := full.extremes(requirements{first, second})
				if err != nil {
					return err
				}
				if fullStates < feasible {
					ended++
				}
				states[0], states[1] = states[0]+usualStates, states[1]+fullStates
				excess = append(excess, dearest/cheapest-1)
				worst[dearest/cheapest-1] = strings.ToUpper(second.Name + " and " + first.Name)
			}
		}
		total, most := 0.0, slices.Max(slices.Collect(maps.Keys(worst)))
		for _, share := range excess {
			total += share
		}
		printRow(string(engine), strconv.Itoa(len(excess)), strconv.Itoa(ended), strconv.Itoa(states[0]/len(excess)),
			strconv.Itoa(states[1]/len(excess)), percent(total/float64(len(excess))), fmt.Sprintf("%s (%s)", percent(most), worst[most]))
	}
	return nil
}

// extremes returns the costs of the dearest and the cheapest order of some requirements, and the most states of any.
func (s setting) extremes(wanted requirements) (dearest, cheapest float64, states int, err error) {
	cheapest = math.Inf(1)
	err = s.inEveryOrder(arrival{}, wanted, func(a arrival) {
		if cost := a.design.Cost().Consolidated; len(a.wanted) == len(wanted) {
			dearest, cheapest, states = max(dearest, cost), min(cheapest, cost), max(states, a.states)
		}
	})
	return dearest, cheapest, states, err
}
