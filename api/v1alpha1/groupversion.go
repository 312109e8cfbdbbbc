// Package v1alpha1 holds the two kinds of the etl.coal.dev API group: EtlDesign and InformationRequirement.
//
// +kubebuilder:object:generate=true
// +groupName=etl.coal.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of both kinds.
var GroupVersion = schema.GroupVersion{Group: "etl.coal.dev", Version: "v1alpha1"}

// AddToScheme registers both kinds with a scheme.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&EtlDesign{}, &EtlDesignList{},
		&InformationRequirement{}, &InformationRequirementList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
