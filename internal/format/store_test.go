package format_test

import (
	"encoding/json"
	"os"
	"testing"

	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/flow/flowtest"
	"coal.dev/coal/internal/format"
)

func TestStoredKeysReplicasAndWatermarksStillOpen(t *testing.T) {
	source := flowtest.Sources()[0]
	recent := flow.NewFilter(source, flowtest.Newer(source.Schema().Ref("r:id"), "t"))
	keyed := flow.NewSurrogateKey(recent, "keys", "crm", source.Schema().Ref("r:a"))
	want, err := flow.Replicate([]*flow.Target{flowtest.Target("t", keyed)}, 3)
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile("testdata/replicated_keys.json")
	if err != nil {
		t.Fatal(err)
	}
	var stored []format.Operation
	if err := json.Unmarshal(content, &stored); err != nil {
		t.Fatal(err)
	}
	got, err := format.Restore(stored, map[string]*flow.Table{"r": source.Table})
	if err != nil || !got.Has(want[0]) {
		t.Errorf("the fixture is not read as the flow that it was: %v", err)
	}
}
