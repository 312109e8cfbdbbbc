package controllers

import (
	"testing"
	"time"
	_ "time/tzdata"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"coal.dev/coal/api/v1alpha1"
)

func scheduled(t *testing.T, schedule, last string) *v1alpha1.EtlDesign {
	t.Helper()
	lastTime, err := time.Parse(time.RFC3339, last)
	if err != nil {
		t.Fatal(err)
	}
	return &v1alpha1.EtlDesign{
		Spec:   v1alpha1.EtlDesignSpec{Schedule: schedule, TimeZone: "Europe/Madrid"},
		Status: v1alpha1.EtlDesignStatus{LastScheduleTime: &metav1.Time{Time: lastTime}},
	}
}

func TestADailyScheduleIsDueOnceEachDay(t *testing.T) {
	for name, test := range map[string]struct{ last, want string }{
		"in winter":                 {"2026-01-10T02:30:00+01:00", "2026-01-11T02:30:00+01:00"},
		"when 02:30 does not exist": {"2026-03-28T02:30:00+01:00", "2026-03-29T03:30:00+02:00"},
		"the day after":             {"2026-03-29T03:30:00+02:00", "2026-03-30T02:30:00+02:00"},
		"when 02:30 comes twice":    {"2026-10-24T02:30:00+02:00", "2026-10-25T02:30:00+01:00"},
		"after the first 02:30":     {"2026-10-25T02:30:00+02:00", "2026-10-26T02:30:00+01:00"},
		"after the second 02:30":    {"2026-10-25T02:30:00+01:00", "2026-10-26T02:30:00+01:00"},
	} {
		due, err := nextScheduled(scheduled(t, "30 2 * * *", test.last))
		if got := due.Format(time.RFC3339); err != nil || got != test.want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, test.want)
		}
	}
}

func TestAScheduleThatNeverComesIsInvalid(t *testing.T) {
	if due, err := nextScheduled(scheduled(t, "0 0 30 2 *", "2026-01-01T00:00:00Z")); err == nil {
		t.Errorf("30 February is due at %v", due)
	}
}
