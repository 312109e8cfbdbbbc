package physical

// Sort gives its input's rows in the engine's own order of some fields. Build makes none: an engine that joins and
// groups by sorting adds them to its copy of a plan.
type Sort struct {
	By []string
}

func (*Sort) isAction() {}
