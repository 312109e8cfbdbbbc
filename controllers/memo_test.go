package controllers

import (
	"fmt"
	"testing"
	"time"
)

func second(n int) time.Time { return time.Date(2026, 1, 1, 0, 0, n, 0, time.UTC) }

func TestEachChangeProlongsTheWait(t *testing.T) {
	var m memo
	for at, step := range []struct {
		inputs string
		wait   float64
	}{{"a", 2}, {"b", 2}, {"b", 1}, {"b", 0}, {"b", 0}, {"c", 2}} {
		if wait := m.settle(step.inputs, second(at), 2*time.Second); wait.Seconds() != step.wait {
			t.Errorf("at second %d: got a wait of %v, want %v s", at, wait, step.wait)
		}
	}
}

func TestAStreamOfChangesCannotWaitForEver(t *testing.T) {
	var m memo
	for at := range 2*maxSettles + 1 {
		if waits := m.settle(fmt.Sprint(at), second(at), 2*time.Second) > 0; waits != (at < 2*maxSettles) {
			t.Errorf("at second %d: waits is %v", at, waits)
		}
	}
}
