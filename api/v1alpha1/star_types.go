package v1alpha1

// StarSchema asks for the dimension and fact tables of the design's dimensional requirements.
type StarSchema struct{}
