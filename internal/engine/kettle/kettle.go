// Package kettle writes a plan as a job and a transformation for Kettle (Pentaho Data Integration) 9.4.
package kettle

import (
	"errors"

	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/engine"
)

// New returns the Kettle engine.
func New() engine.Engine { return kettle{} }

type kettle struct{}

func (kettle) Name() string { return "Kettle" }

func (kettle) Model() cost.Model { return cost.Kettle() }

func (kettle) Generate(work engine.Work) (map[string][]byte, error) {
	if files := work.Warehouse.Files; files != nil && files.Format != engine.CSV {
		return nil, errors.New("the Kettle engine cannot write Parquet files")
	}
	return map[string][]byte{}, nil
}
