package cluster_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// admit has the API server validate and default an object, and prints some of its fields.
func admit(kind, name, spec, fields string) (string, error) {
	manifest := fmt.Sprintf("apiVersion: etl.coal.dev/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}",
		kind, name, spec)
	return kube.Kubectl(ctx, manifest, "create", "--dry-run=server", "-f", "-", "-o", "jsonpath="+fields)
}

var _ = Describe("The API server", func() {
	const (
		warehouse = "warehouse: {connection: dw}, "
		database  = "{name: dw, postgres: {secretRef: {name: db}}}"
		design    = warehouse + "connections: [" + database + "], "
		columns   = "columns: [{name: id, type: integer}]"
		reference = "designRef: {name: shop}, "
	)

	It("fills in the defaults, and marks a new object as not yet observed", func() {
		Expect(admit("EtlDesign", "shop", design, "{.spec.engine} {.spec.runOnChange} {.spec.timeZone} "+
			"{.spec.connections[0].postgres.schema} {.spec.connections[0].postgres.secretRef.key} "+
			"{.status.observedGeneration}")).To(Equal("Kettle true UTC public uri -1"))
		Expect(admit("InformationRequirement", "r", reference+"sql: select 1",
			"{.spec.target.mode} {.status.observedGeneration}")).To(Equal("Replace -1"))
	})

	It("accepts the example", func() {
		Expect(kube.Kubectl(ctx, "", "create", "--dry-run=server", "-f", "../../examples/tpch")).To(ContainSubstring("ir5"))
	})

	It("rejects a design whose name cannot be a label", func() {
		Expect(admit("EtlDesign", strings.Repeat("a", 64), design, "{}")).Error().
			To(MatchError(ContainSubstring("at most 63 characters")))
	})

	rejects := func(kind string) func(spec, cause string) {
		return func(spec, cause string) {
			Expect(admit(kind, "bad", spec, "{}")).Error().To(MatchError(ContainSubstring(cause)))
		}
	}

	DescribeTable("rejects a design with", rejects("EtlDesign"),
		Entry("an unknown engine", design+"engine: Abacus", `Unsupported value: "Abacus"`),
		Entry("an unknown warehouse", "warehouse: {connection: x}, connections: ["+database+"]", "warehouse.connection"),
		Entry("a connection twice", warehouse+"connections: ["+database+", "+database+"]", "Duplicate value"),
		Entry("a connection to nothing", warehouse+"connections: [{name: dw}]", "exactly one of postgres and files"),
		Entry("a delimiter in Parquet", warehouse+"connections: [{name: dw, files: {format: Parquet, delimiter: ;}}]",
			"only to CSV"),
		Entry("a source on no connection", design+"sources: [{name: s, connection: x, "+columns+"}]", "each source"),
		Entry("a table that is a file", design+"sources: [{name: s, connection: dw, table: t, file: f, "+columns+"}]",
			"not both"),
		Entry("a zone in the schedule", design+"schedule: 'TZ=UTC 0 2 * * *'", "spec.timeZone"),
	)

	DescribeTable("rejects a requirement with", rejects("InformationRequirement"),
		Entry("no design", "sql: select 1", "designRef"),
		Entry("no form", reference, "exactly one of sql, fact and flow"),
		Entry("two forms", reference+"sql: select 1, fact: sale", "exactly one of sql, fact and flow"),
		Entry("filters on SQL", reference+"sql: select 1, filters: [id > 1]", "need a fact"),
		Entry("no columns", reference+"fact: sale", "at least one measure or dimension"),
		Entry("a schema in its table", reference+"sql: select 1, target: {table: a.b}", "no dots"),
	)
})
