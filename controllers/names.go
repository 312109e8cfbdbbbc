package controllers

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"coal.dev/coal/api/v1alpha1"
)

// maxStem leaves room in 63 characters for the longest suffix.
const maxStem = 36

// digest is a short hash of some strings.
func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part) // A hash never fails.
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// childName starts with the design's name, for people. The hash of its UID keeps apart long names that start
// alike, and keeps a new design clear of what the garbage collector has yet to take from an old one.
func childName(design *v1alpha1.EtlDesign, suffix string) string {
	stem := strings.ReplaceAll(design.Name, ".", "-")
	return fmt.Sprintf("%s-%.6s-%s", stem[:min(len(stem), maxStem)], digest(string(design.UID)), suffix)
}

// childMeta copies nothing from the design's own labels and annotations: Argo CD would adopt and prune the child.
func childMeta(design *v1alpha1.EtlDesign, name string) metav1.ObjectMeta {
	owner := metav1.NewControllerRef(design, v1alpha1.GroupVersion.WithKind("EtlDesign"))
	return metav1.ObjectMeta{
		Name:            name,
		Namespace:       design.Namespace,
		Labels:          map[string]string{v1alpha1.DesignLabel: design.Name},
		OwnerReferences: []metav1.OwnerReference{*owner},
	}
}

// runName is the name of a run's Job, and of the ConfigMap that takes its report.
func runName(design *v1alpha1.EtlDesign, number int64) string {
	return childName(design, fmt.Sprint("run-", number))
}
