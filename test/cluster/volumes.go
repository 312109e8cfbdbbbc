package cluster

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func (k *Kubelet) mountVolumes(ctx context.Context, pod *corev1.Pod, root string) error {
	if err := os.RemoveAll(root); err != nil {
		return err
	}
	for _, mount := range pod.Spec.Containers[0].VolumeMounts {
		index := slices.IndexFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == mount.Name })
		if err := k.mount(ctx, pod.Namespace, pod.Spec.Volumes[index], filepath.Join(root, mount.MountPath)); err != nil {
			return err
		}
	}
	return nil
}

func (k *Kubelet) mount(ctx context.Context, namespace string, volume corev1.Volume, folder string) (err error) {
	var files map[string][]byte
	switch {
	case volume.PersistentVolumeClaim != nil:
		return link(k.ClaimFolder(namespace, volume.PersistentVolumeClaim.ClaimName), folder)
	case volume.Secret != nil:
		files, err = k.secretFiles(ctx, namespace, volume.Secret)
	case volume.Projected != nil:
		files, err = k.projectedFiles(ctx, namespace, volume.Projected)
	}
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o400); err != nil {
			return err
		}
	}
	return nil
}

func link(target, name string) error {
	if _, err := os.Stat(target); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return os.Symlink(target, name)
}

func (k *Kubelet) secretFiles(
	ctx context.Context, namespace string, source *corev1.SecretVolumeSource,
) (map[string][]byte, error) {
	var secret corev1.Secret
	key := client.ObjectKey{Namespace: namespace, Name: source.SecretName}
	optional := ptr.Deref(source.Optional, false)
	if err := k.cluster.Client.Get(ctx, key, &secret); err != nil && (!optional || client.IgnoreNotFound(err) != nil) {
		return nil, err
	}
	files := map[string][]byte{}
	for _, item := range source.Items {
		if value, found := secret.Data[item.Key]; found {
			files[item.Path] = value
		} else if !optional {
			return nil, fmt.Errorf("the Secret %s has no key %s", key, item.Key)
		}
	}
	return files, nil
}

func (k *Kubelet) projectedFiles(
	ctx context.Context, namespace string, projected *corev1.ProjectedVolumeSource,
) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, source := range projected.Sources {
		if source.ServiceAccountToken != nil {
			return nil, nil // The process gets its token in a kubeconfig instead.
		}
		var configMap corev1.ConfigMap
		key := client.ObjectKey{Namespace: namespace, Name: source.ConfigMap.Name}
		if err := k.cluster.Client.Get(ctx, key, &configMap); err != nil {
			return nil, err
		}
		maps.Copy(files, configMap.BinaryData)
		for name, text := range configMap.Data {
			files[name] = []byte(text)
		}
	}
	return files, nil
}
