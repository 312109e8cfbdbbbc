package controllers

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// maxSettles bounds the wait under a steady stream of changes, in multiples of the settle time.
const maxSettles = 15

// memo saves work between passes over one design. Losing it costs a wait and a plan, and never a run.
type memo struct {
	design types.UID
	// inputs were first seen at changed. They have been changing since unsettled, which is zero at rest.
	inputs             string
	changed, unsettled time.Time
	// latest is the last consolidation, which may be of earlier inputs.
	latest *consolidation
}

// settle returns how much longer to wait for further changes. One commit applies many objects, one by one, and
// they should make one revision and one Job.
func (m *memo) settle(inputs string, now time.Time, quiet time.Duration) time.Duration {
	if inputs != m.inputs {
		m.inputs, m.changed = inputs, now
		if m.unsettled.IsZero() {
			m.unsettled = now
		}
	}
	if m.unsettled.IsZero() {
		return 0
	}
	if wait := min(m.changed.Add(quiet).Sub(now), m.unsettled.Add(maxSettles*quiet).Sub(now)); wait > 0 {
		return wait
	}
	m.unsettled = time.Time{}
	return 0
}

// memos needs no lock for each memo, because a design is never reconciled twice at once.
type memos struct {
	lock     sync.Mutex
	byDesign map[client.ObjectKey]*memo
}

func (m *memos) of(key client.ObjectKey, design types.UID) *memo {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.byDesign == nil {
		m.byDesign = map[client.ObjectKey]*memo{}
	}
	if known := m.byDesign[key]; known == nil || known.design != design {
		m.byDesign[key] = &memo{design: design}
	}
	return m.byDesign[key]
}

func (m *memos) forget(key client.ObjectKey) {
	m.lock.Lock()
	defer m.lock.Unlock()
	delete(m.byDesign, key)
}
