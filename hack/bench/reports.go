package main

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"time"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/workload"
)

// lastReports is how many of the last reports are each merged by a plan of their own.
const lastReports = 21

// reports merges dashboard reports by the hundred and by the thousand.
func reports(design *v1alpha1.EtlDesign) error {
	var all requirements
	for i, sql := range workload.Reports(1000, 1) {
		all = append(all, requirement(design, fmt.Sprintf("report-%04d", i+1), sql))
	}
	printHeader("Dashboard reports:", "Planned for", "Reports", "All, s", "Against 100", "Against no search",
		"One more, median ms", "One more, slowest ms", "Operations", "Cost against apart", "Peak memory, MiB")
	for _, engine := range engines {
		var hundred time.Duration
		for _, count := range []int{100, len(all)} {
			s := settingOf(design, engine)
			_, baseline, err := s.withoutSearch().plan(all[:count], nil)
			if err != nil {
				return err
			}
			planned, took, err := s.plan(all[:count], nil)
			if err != nil {
				return err
			}
			last, err := s.lastMerges(all[:count])
			if err != nil {
				return err
			}
			if hundred == 0 {
				hundred = took
			}
			printRow(string(engine), strconv.Itoa(count), fmt.Sprintf("%.1f", took.Seconds()),
				fmt.Sprintf("%.1f×", took.Seconds()/hundred.Seconds()), fmt.Sprintf("%.1f×", took.Seconds()/baseline.Seconds()),
				milliseconds(last[len(last)/2]), milliseconds(last[len(last)-1]), strconv.Itoa(len(planned.Summary().Operations)),
				percent(planned.Cost().Consolidated/planned.Cost().Separate), peakMemory())
		}
	}
	return nil
}

// lastMerges returns, sorted, the time to plan each of the last reports into the design of all those before it.
func (s setting) lastMerges(wanted requirements) ([]time.Duration, error) {
	var design *planner.Design
	var times []time.Duration
	for count := len(wanted) - lastReports; count <= len(wanted); count++ {
		next, took, err := s.plan(wanted[:count], design)
		if err != nil {
			return nil, err
		}
		design, times = next, append(times, took)
	}
	return slices.Sorted(slices.Values(times[1:])), nil
}

// peakMemory is all that Go has asked of the system so far, which it never counts down.
func peakMemory() string {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return strconv.FormatUint(stats.Sys>>20, 10)
}
