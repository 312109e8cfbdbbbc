package v1alpha1_test

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
)

func TestStoredResourcesOpenWhole(t *testing.T) {
	g := NewWithT(t)
	for file, object := range map[string]runtime.Object{
		"testdata/etldesign.yaml":               &v1alpha1.EtlDesign{},
		"testdata/informationrequirements.yaml": &v1alpha1.InformationRequirementList{},
	} {
		stored, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(yaml.UnmarshalStrict(stored, object)).To(Succeed())
		g.Expect(yaml.Marshal(object)).To(MatchYAML(stored))
	}
}
