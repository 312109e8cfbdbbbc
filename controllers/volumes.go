package controllers

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/mounts"
)

// scratchPath is the only place outside a warehouse of files where the runner may write.
const scratchPath = "/tmp"

type volumes struct {
	sources []corev1.Volume
	mounts  []corev1.VolumeMount
}

func (v *volumes) add(kind, path string, readOnly bool, source corev1.VolumeSource) {
	name := fmt.Sprint(kind, "-", len(v.sources))
	v.sources = append(v.sources, corev1.Volume{Name: name, VolumeSource: source})
	v.mounts = append(v.mounts, corev1.VolumeMount{Name: name, MountPath: path, ReadOnly: readOnly})
}

// connectionsOf returns the connections that a run uses, and for each whether all of the run depends on it.
func (s *state) connectionsOf(next work) map[string]bool {
	readers, needs := map[string]int{}, map[string]sets.Set[string]{}
	for _, planned := range s.revision.upstreamFirst {
		if next.Loads[s.requirement(planned.Name).UID] == "" {
			continue
		}
		needs[planned.Name] = sets.New(planned.Connections...)
		for _, upstream := range planned.Reads { // One that the run leaves out needs nothing: its table is read.
			maps.Copy(needs[planned.Name], needs[upstream])
		}
		for name := range needs[planned.Name] {
			readers[name]++
		}
	}
	vital := map[string]bool{}
	for name, count := range readers {
		vital[name] = count == len(next.Loads)
	}
	vital[s.design.Spec.Warehouse.Connection] = true
	return vital
}

// volumesOf lets the pod wait for a Secret only if nothing could be loaded without it.
func volumesOf(design *v1alpha1.EtlDesign, current *consolidation, connections map[string]bool) (v volumes) {
	parts := &corev1.ProjectedVolumeSource{}
	for i := range current.parts {
		part := &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: current.partName(i)}}
		parts.Sources = append(parts.Sources, corev1.VolumeProjection{ConfigMap: part})
	}
	v.add("revision", mounts.InPod.Revision(), true, corev1.VolumeSource{Projected: parts})
	v.add("scratch", scratchPath, false, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})

	keys, claims, vitalSecrets := map[string]sets.Set[string]{}, sets.New[string](), map[string]bool{}
	for _, connection := range design.Spec.Connections {
		switch vital, used := connections[connection.Name]; {
		case !used:
		case connection.Files != nil:
			claims.Insert(connection.Files.ClaimName)
		default:
			secret := connection.Postgres.SecretRef
			keys[secret.Name] = sets.New(secret.Key).Union(keys[secret.Name])
			vitalSecrets[secret.Name] = vitalSecrets[secret.Name] || vital
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		secret := &corev1.SecretVolumeSource{SecretName: name, Optional: new(!vitalSecrets[name])}
		for _, key := range sets.List(keys[name]) {
			secret.Items = append(secret.Items, corev1.KeyToPath{Key: key, Path: key})
		}
		v.add("secret", mounts.InPod.Secret(name), true, corev1.VolumeSource{Secret: secret})
	}
	for _, name := range sets.List(claims) {
		claim := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name, ReadOnly: name != warehouseClaim(design)}
		v.add("claim", mounts.InPod.Claim(name), claim.ReadOnly, corev1.VolumeSource{PersistentVolumeClaim: claim})
	}
	return v
}

// warehouseClaim is empty unless the warehouse is one of files.
func warehouseClaim(design *v1alpha1.EtlDesign) string {
	for _, connection := range design.Spec.Connections {
		if connection.Name == design.Spec.Warehouse.Connection && connection.Files != nil {
			return connection.Files.ClaimName
		}
	}
	return ""
}

// checkClaims refuses the folders that the CLI could read but a pod cannot.
func checkClaims(design *v1alpha1.EtlDesign) error {
	for _, connection := range design.Spec.Connections {
		switch files := connection.Files; {
		case files == nil:
		case files.ClaimName == "":
			return fmt.Errorf("connection %q: in a cluster, files need a claimName", connection.Name)
		case files.Path != "" && !filepath.IsLocal(files.Path):
			return fmt.Errorf("connection %q: path %q must be relative, and stay inside its claim", connection.Name, files.Path)
		}
	}
	return nil
}

// volumeNeeds lists what users must provide before a pod can start.
func volumeNeeds(volumes []corev1.Volume) (needs []string) {
	for _, volume := range volumes {
		if claim := volume.PersistentVolumeClaim; claim != nil {
			needs = append(needs, fmt.Sprintf("claim %q", claim.ClaimName))
		}
		if secret := volume.Secret; secret != nil && !ptr.Deref(secret.Optional, false) {
			for _, item := range secret.Items {
				needs = append(needs, fmt.Sprintf("key %q of Secret %q", item.Key, secret.SecretName))
			}
		}
	}
	return needs
}
