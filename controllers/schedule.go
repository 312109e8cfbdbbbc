package controllers

import (
	"fmt"
	"time"

	"github.com/robfig/cron/v3"

	"coal.dev/coal/api/v1alpha1"
)

// nextScheduled returns when the schedule is next due, or the zero time if there is none. A time in the past
// stands for all that were missed: they make one run.
func nextScheduled(design *v1alpha1.EtlDesign) (time.Time, error) {
	if design.Spec.Schedule == "" {
		return time.Time{}, nil
	}
	schedule, err := cron.ParseStandard(design.Spec.Schedule)
	if err != nil {
		return time.Time{}, fmt.Errorf("schedule %q: %w", design.Spec.Schedule, err)
	}
	zone, err := time.LoadLocation(design.Spec.TimeZone)
	if err != nil {
		return time.Time{}, fmt.Errorf("timeZone: %w", err)
	}
	last := design.CreationTimestamp.Time
	if design.Status.LastScheduleTime != nil {
		last = design.Status.LastScheduleTime.Time
	}
	// The schedule is read on a wall clock that never shifts. Read in the zone itself, it would skip 02:30 when
	// summer time starts, and meet it twice when it ends.
	for wall := sameClock(last.In(zone), time.UTC); ; {
		if wall = schedule.Next(wall); wall.IsZero() {
			return time.Time{}, fmt.Errorf("schedule %q never comes due", design.Spec.Schedule)
		}
		if due := sameClock(wall, zone); due.After(last) {
			return due, nil
		}
	}
}

// sameClock returns the instant at which a zone's clocks show what t's do.
func sameClock(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}
