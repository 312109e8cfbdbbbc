package planner

import (
	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/translate"
)

func translateFlow(
	catalog translate.Catalog, destination translate.Destination, steps []v1alpha1.Step, watermark string,
) (translate.Loads, error) {
	return catalog.Flow(destination, steps, watermark)
}

func sideTables(steps []v1alpha1.Step) []string { return translate.SideTables(steps) }
