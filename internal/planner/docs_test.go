package planner_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"coal.dev/coal/internal/manifest"
	"coal.dev/coal/internal/planner"
)

func TestTheManualsManifestsAreAccepted(t *testing.T) {
	page, err := os.ReadFile("../../docs/resources.md")
	if err != nil {
		t.Fatal(err)
	}
	var documents []string
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		documents = append(documents, block[1])
	}
	set, err := manifest.Read([]string{"-"}, strings.NewReader(strings.Join(documents, "---\n")))
	if err != nil {
		t.Fatal(err)
	}
	design, err := planner.Plan(set.Design, set.Requirements, nil)
	if err != nil || len(design.Requirements()) == 0 {
		t.Fatalf("no requirement was planned: %v", err)
	}
	for _, requirement := range design.Requirements() {
		if !requirement.Accepted {
			t.Errorf("%s: %s", requirement.Name, requirement.Message)
		}
	}
}
