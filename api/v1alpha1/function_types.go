package v1alpha1

// Function is a user-defined function.
type Function struct {
	// Name is what requirements call it by.
	Name string `json:"name"`
}
