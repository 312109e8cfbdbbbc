package main

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/tpch"
)

func papersQueries(design *v1alpha1.EtlDesign) (requirements, error) {
	var queries requirements
	for _, number := range []int{3, 5, 7, 8, 9, 10} {
		sql, err := tpch.Query(number)
		if err != nil {
			return nil, err
		}
		queries = append(queries, requirement(design, fmt.Sprint("q", number), sql))
	}
	return queries, nil
}

// arrival is a design after some requirements have arrived one by one, and what all their merges took.
type arrival struct {
	design                                  *planner.Design
	wanted                                  requirements
	took                                    time.Duration
	states, matches, transitions, solutions int
	exhausted                               bool
}

// inEveryOrder visits each sequence of distinct requirements, up to some length. Those that start alike
// share that start.
func (s setting) inEveryOrder(from arrival, remaining requirements, length int, visit func(arrival)) error {
	for i := 0; i < len(remaining) && len(from.wanted) < length; i++ {
		if err := s.startingWith(i, from, remaining, length, visit); err != nil {
			return err
		}
	}
	return nil
}

// startingWith visits those of the sequences that go on with one of the remaining requirements.
func (s setting) startingWith(i int, from arrival, remaining requirements, length int, visit func(arrival)) error {
	next, added := from, remaining[i]
	next.wanted = append(slices.Clip(from.wanted), added)
	planned, took, err := s.plan(next.wanted, from.design)
	if err != nil {
		return err
	}
	all := planned.Requirements()
	merged := all[slices.IndexFunc(all, func(r planner.Requirement) bool { return r.Name == added.Name })]
	next.design, next.took, next.exhausted = planned, next.took+took, next.exhausted || merged.BudgetExhausted
	next.states, next.matches = next.states+merged.States, next.matches+merged.Effort.Matches
	next.transitions, next.solutions = next.transitions+merged.Effort.Transitions, next.solutions+merged.Effort.Solutions
	visit(next)
	return s.inEveryOrder(next, slices.Delete(slices.Clone(remaining), i, i+1), length, visit)
}

// tally sums up the arrivals of one length.
type tally struct {
	arrival
	count, operations, cutShort int
	// shares has each one's cost, as a share of that of its requirements apart.
	shares []float64
}

// tallies returns, for each setting, the tally of each length. The settings take turns, one first query at a time, so
// that a machine's changing speed affects them alike.
func tallies(settings []setting, queries requirements) ([][]tally, error) {
	all := make([][]tally, len(settings))
	for i := range all {
		all[i] = make([]tally, len(queries)+1)
	}
	for first := range queries {
		for i, s := range settings {
			add := func(a arrival) { all[i][len(a.wanted)].add(a) }
			if err := s.startingWith(first, arrival{}, queries, len(queries), add); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

func (t *tally) add(a arrival) {
	t.count, t.operations, t.took = t.count+1, t.operations+len(a.design.Summary().Operations), t.took+a.took
	t.states, t.matches = t.states+a.states, t.matches+a.matches
	t.transitions, t.solutions = t.transitions+a.transitions, t.solutions+a.solutions
	t.shares = append(t.shares, a.design.Cost().Consolidated/a.design.Cost().Separate)
	if a.exhausted {
		t.cutShort++
	}
}

func (t tally) mean(total int) string { return fmt.Sprintf("%.0f", float64(total)/float64(t.count)) }

func (t tally) meanTime() time.Duration { return t.took / time.Duration(t.count) }

// paper repeats the experiment of the CoAl paper: six TPC-H queries, in all their orders, with rule R1 and without.
func paper(design *v1alpha1.EtlDesign) error {
	queries, err := papersQueries(design)
	if err != nil {
		return err
	}
	kettle := settingOf(design, v1alpha1.EngineKettle)
	withoutR1 := kettle
	withoutR1.limits.WithoutR1 = true
	names := []string{"Kettle, no search", "Kettle", "Kettle, without R1", "DuckDB, no search", "DuckDB"}
	duckDB := settingOf(design, v1alpha1.EngineDuckDB)
	results, err := tallies([]setting{kettle.withoutSearch(), kettle, withoutR1, duckDB.withoutSearch(), duckDB}, queries)
	if err != nil {
		return err
	}

	printHeader("Means over all orders, for Kettle, summed over the merges so far:",
		"Queries", "R1", "States", "Search, ms", "Matches", "Transitions", "Solutions", "Operations")
	for count := 2; count <= len(queries); count++ {
		for i, r1 := range []string{"on", "off"} {
			t := results[1+i][count]
			printRow(strconv.Itoa(count), r1, t.mean(t.states), milliseconds(t.meanTime()-results[0][count].meanTime()),
				t.mean(t.matches), t.mean(t.transitions), t.mean(t.solutions), t.mean(t.operations))
		}
	}
	printHeader("All six queries:", "Planned for", "Planning, ms", "Against no search", "Cheapest order", "Dearest order",
		"Dearest over cheapest", "Orders that ran out of states")
	for i, name := range names {
		t, baseline := results[i][len(queries)], results[i/3*3][len(queries)]
		cheapest, dearest := slices.Min(t.shares), slices.Max(t.shares)
		printRow(name, milliseconds(t.meanTime()), fmt.Sprintf("%.1f×", t.took.Seconds()/baseline.took.Seconds()),
			percent(cheapest), percent(dearest), "+"+percent(dearest/cheapest-1), strconv.Itoa(t.cutShort))
	}
	return nil
}
