package kettle_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAChainIsOneStepThatNamesItsOperations(t *testing.T) {
	g := NewWithT(t)
	steps := transformations(g, workFor(g, "select id, 100 / items as each from orders where items > 0"))[0]
	g.Expect(steps).To(HaveExactElements(HaveField("Type", "TableInput"), And(
		HaveField("Name", "c1 chain f1 to p1"),
		HaveField("Description", MatchRegexp(`^f1: items > 0\nc1: 100 / items\np1: .*\nFor r000$`)),
	), HaveField("Type", "TableOutput")))
}

func TestAChainTooLargeForOneClassIsSplit(t *testing.T) {
	g, terms := NewWithT(t), make([]string, 700)
	for i := range terms {
		terms[i] = fmt.Sprint("items + ", i+1)
	}
	query := fmt.Sprintf("select greatest(%s) as n from orders where least(%[1]s) > 3", strings.Join(terms, ", "))
	g.Expect(transformations(g, workFor(g, query))[0][1:3]).To(
		HaveExactElements(HaveField("Name", "f1 filter"), HaveField("Name", "c1 chain c1 to p1")))
}
