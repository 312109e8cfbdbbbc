package v1alpha1

import (
	"bytes"
	"encoding/json"
)

// Scalar is a text, a number or a boolean.
//
// +kubebuilder:validation:Type=""
// +kubebuilder:pruning:PreserveUnknownFields
type Scalar struct {
	// Text is the string, or else the value's JSON.
	Text string `json:"-"`
	// Bare marks a value that is not a string.
	Bare bool `json:"-"`
}

// UnmarshalJSON takes any value, as the API server does: one object that the operator could not decode would keep it
// from listing all the others. Planning refuses what does not fit.
func (s *Scalar) UnmarshalJSON(value []byte) error {
	if s.Bare = !bytes.HasPrefix(value, []byte(`"`)); s.Bare {
		s.Text = string(value)
		return nil
	}
	return json.Unmarshal(value, &s.Text)
}

// MarshalJSON gives the value as it was written.
func (s Scalar) MarshalJSON() ([]byte, error) {
	if s.Bare {
		return []byte(s.Text), nil
	}
	return json.Marshal(s.Text)
}
