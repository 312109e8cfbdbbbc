package v1alpha1

// Step is one activity of a flow.
type Step struct {
	// Name is what other steps, and messages, call the step.
	Name string `json:"name"`
}
