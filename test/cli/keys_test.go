package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// requireFlow writes NAME.yaml: a flow of steps that starts from orders, with more fields of the spec.
func (p *project) requireFlow(name, spec string, steps ...string) {
	for i, step := range steps {
		steps[i] = fmt.Sprintf("{name: step%d, %s}", i, step)
	}
	p.write(name+".yaml", fmt.Sprintf(`apiVersion: etl.coal.dev/v1alpha1
kind: InformationRequirement
metadata: {name: %s}
spec: {designRef: {name: shop}, flow: [{name: read, source: orders}, %s], %s}
`, name, strings.Join(steps, ", "), spec))
}

// otherEngine is Kettle, or DuckDB again where there is none.
func (p *project) otherEngine() string {
	if p.kettle = os.Getenv("PDI_HOME"); p.kettle == "" {
		p.t.Log("PDI_HOME is not set, so no run is on Kettle")
		return "duckdb"
	}
	return "kettle"
}

const keyItems = "surrogateKey: {columns: [items], as: key, lookup: amounts}"

func TestKeysStayAcrossRunsEnginesRevisionsAndFailures(t *testing.T) {
	p := newProject(t)
	lookup := func() string {
		return p.query("select surrogate_key || '=' || origin || natural_key from marts.amounts")
	}
	p.requireFlow("early", "", "filter: id < 5", keyItems, "select: [id, key]")
	p.requireFlow("late", "", `filter: "id in (2, 3, 6)"`, keyItems, "select: [id, key]")
	p.coal(0, "run")
	p.Expect(p.rows("early") + " / " + p.rows("late")).To(Equal("1,1 2,2 / 2,2"))

	// No requirement keys the row 5.
	p.exec("insert into orders values (3, 9), (4, null), (5, 8), (6, 10)")
	p.coal(0, "run", "--engine", p.otherEngine())
	p.Expect(p.rows("early") + " / " + p.rows("late")).To(Equal("1,1 2,2 3,4 4, / 2,2 3,4 6,3"))
	p.Expect(lookup()).To(Equal("1=0 2=5 3=10 4=9"))

	// One requirement fails on its way to the lookup, and one after it.
	p.exec("update orders set items = 7 where id = 3")
	p.requireFlow("before", "", "derive: [{name: items, expression: 100 / items}]", keyItems)
	p.requireFlow("after", "", "surrogateKey: {columns: [id], as: key, lookup: amounts, origin: id}",
		"derive: [{name: ratio, expression: key / items}]")
	p.Expect(p.coal(1, "run")).To(And(complaining("before.*zero"), complaining("after.*zero")))
	p.Expect(p.query("select e.id, natural_key from marts.early e join marts.amounts on surrogate_key = key")).
		To(Equal("1,0 2,5 3,7"))
	minted := strings.Fields(lookup())
	p.Expect(minted).To(ContainElements("1=0", "2=5", "3=10", "4=9"))

	// A key that has left the sources comes back with its number, also for a requirement that is new.
	for _, name := range []string{"before", "after", "early", "late"} {
		p.remove(name + ".yaml")
	}
	p.coal(0, "run")
	p.exec("delete from orders; insert into orders values (7, 9), (8, 0)")
	p.requireFlow("anew", "", keyItems, "select: [id, key]")
	p.coal(0, "run")
	p.Expect(p.rows("anew")).To(Equal("7,4 8,1"))
	p.Expect(strings.Fields(lookup())).To(Equal(minted))
}
