// Package manifest reads what the CLI's -f names: one EtlDesign, its requirements and its Secrets.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"

	"coal.dev/coal/api/v1alpha1"
)

// Set is one design, with what goes with it.
type Set struct {
	Design *v1alpha1.EtlDesign
	// DesignFile is where the design was read.
	DesignFile   string
	Requirements []v1alpha1.InformationRequirement

	secrets map[string]*corev1.Secret
}

// Read reads files, folders and, for "-", standard input. Objects of other kinds are ignored.
func Read(paths []string, stdin io.Reader) (*Set, error) {
	files, err := expand(paths)
	if err != nil {
		return nil, err
	}
	var all objects
	for _, file := range files {
		if err := all.addFile(file, stdin); err != nil {
			return nil, err
		}
	}
	return all.set()
}

// Secret returns one value of a Secret. As in a cluster, stringData overrides data.
func (s *Set) Secret(name, key string) (string, error) {
	secret, ok := s.secrets[name]
	if !ok {
		return "", fmt.Errorf("the manifests have no Secret %q in the design's namespace", name)
	}
	if value, ok := secret.StringData[key]; ok {
		return value, nil
	}
	if value, ok := secret.Data[key]; ok {
		return string(value), nil
	}
	return "", fmt.Errorf("the Secret %q has no key %q", name, key)
}

// Resolve puts a relative path beside the design's file, or in the working folder if that is standard input.
func (s *Set) Resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(s.DesignFile), path)
}

func (o *objects) set() (*Set, error) {
	if len(o.designs) == 0 {
		return nil, errors.New("the manifests have no EtlDesign")
	}
	design := o.designs[0]
	if len(o.designs) > 1 {
		return nil, fmt.Errorf("the manifests must have one EtlDesign, but have %s and %s", design, o.designs[1])
	}
	set := &Set{Design: design.object, DesignFile: design.file, secrets: map[string]*corev1.Secret{}}
	for _, requirement := range o.requirements {
		if !requirement.mayBeIn(set.Design.Namespace) {
			return nil, fmt.Errorf("%s is in the namespace %s, but %s is in %s",
				requirement, requirement.object.Namespace, design, set.Design.Namespace)
		}
		set.Requirements = append(set.Requirements, *requirement.object)
	}
	var secrets []located[*corev1.Secret]
	for _, secret := range o.secrets {
		if secret.mayBeIn(set.Design.Namespace) {
			secrets = append(secrets, secret)
			set.secrets[secret.object.Name] = secret.object
		}
	}
	if err := errors.Join(checkDistinct(o.requirements), checkDistinct(secrets)); err != nil {
		return nil, err
	}
	return set, nil
}
