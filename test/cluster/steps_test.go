package cluster_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
)

var _ = Describe("The API server, given a flow", func() {
	admitFlow := func(steps string) (string, error) {
		return admit("InformationRequirement", "r", "designRef: {name: shop}, flow: "+steps, "{.spec.flow}")
	}

	It("keeps every verb as it was written", func() {
		content, err := os.ReadFile("../conformance/testdata/flows.yaml")
		Expect(err).NotTo(HaveOccurred())
		var cases []struct{ Flow []map[string]json.RawMessage }
		Expect(yaml.Unmarshal(content, &cases)).To(Succeed())
		var steps []map[string]json.RawMessage
		for _, c := range cases {
			for _, step := range c.Flow {
				step["name"] = fmt.Appendf(nil, `"s%d"`, len(steps))
				steps = append(steps, step)
			}
		}
		written, err := json.Marshal(steps)
		Expect(err).NotTo(HaveOccurred())
		Expect(admitFlow(string(written))).To(MatchJSON(written))
	})

	It("stores no value that the operator cannot read", func() {
		for _, value := range []string{"3000000000", "0.25", "true", `"a"`, "[1]", `{"a":1}`} {
			stored, err := admitFlow("[{name: a, generate: {as: i, from: 1, to: " + value + "}}]")
			Expect(err).NotTo(HaveOccurred())
			var steps []v1alpha1.Step
			Expect(json.Unmarshal([]byte(stored), &steps)).To(Succeed())
			Expect(json.Marshal(steps[0].Generate.To)).To(MatchJSON(value))
		}
	})

	It("can afford to validate the longest one", func() {
		steps := make([]string, 256)
		for i := range steps {
			steps[i] = fmt.Sprintf("{name: s%d, difference: {all: true}}", i)
		}
		Expect(admitFlow("[" + strings.Join(steps, ", ") + "]")).To(ContainSubstring("s255"))
	})

	DescribeTable("rejects a step with",
		func(step, cause string) {
			Expect(admitFlow("[{name: a, " + step + "}]")).Error().To(MatchError(ContainSubstring(cause)))
		},
		Entry("no verb", "inputs: [b]", "exactly one verb"),
		Entry("two verbs", "source: s, function: {name: f, as: c}", "exactly one verb"),
		Entry("the name of another", "source: s}, {name: a, load: t", "Duplicate value"),
		Entry("a route to anywhere", "route: [{name: r}]", "exactly one of condition and otherwise"),
		Entry("a join of no match", "join: {type: Left}", "exactly one of using and condition"),
		Entry("a lookup of two", "lookup: {using: [k], condition: a = b, columns: [c]}", "exactly one of using"),
		Entry("a difference of two kinds", "difference: {using: [k], all: true}", "at most one of"),
		Entry("a series with no end", "generate: {as: i, from: 1}", "generate.to: Required"),
	)
})
