package conformance_test

import (
	"os"
	"testing"

	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/shop"
)

func TestUserDefinedFunctions(t *testing.T) {
	var suite struct {
		Functions []v1alpha1.Function `json:"functions"`
		Postgres  string              `json:"postgres"`
		Cases     []testCase          `json:"cases"`
		Failures  []testCase          `json:"failures"`
	}
	content, err := os.ReadFile("testdata/functions.yaml")
	must(t, err)
	must(t, yaml.UnmarshalStrict(content, &suite))
	db := newShop(t)
	db.exec(t, suite.Postgres)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		design := shop.Design(engine)
		design.Spec.Functions = suite.Functions
		t.Run("give PostgreSQL's rows", func(t *testing.T) { db.check(t, design, suite.Cases) })
		t.Run("fail only their callers", func(t *testing.T) { db.check(t, design, suite.Failures) })
	})
}
