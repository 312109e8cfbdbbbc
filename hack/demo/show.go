package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/cluster"
)

const (
	namespace = "demo"
	// name is that of the example's design, and of its Secret.
	name     = "tpch"
	examples = "examples/tpch"

	pollInterval = 200 * time.Millisecond
	patience     = 10 * time.Minute
)

type demo struct {
	engine   v1alpha1.Engine
	database string
	cluster  *cluster.Cluster
}

func (d *demo) show(ctx context.Context) error {
	if err := d.applyDesign(ctx); err != nil {
		return err
	}
	var tables []string
	for _, requirement := range []string{"ir1", "ir2", "ir3", "ir4", "ir5"} {
		table, err := d.applyRequirement(ctx, requirement)
		if err != nil {
			return err
		}
		tables = append(tables, table)
	}
	if err := d.runAll(ctx); err != nil {
		return err
	}
	if err := d.kubectl(ctx, "get", "etl,ir"); err != nil {
		return err
	}
	if err := printTables(ctx, d.database, tables); err != nil {
		return err
	}
	return d.saveRevision(ctx)
}

func (d *demo) kubectl(ctx context.Context, arguments ...string) error {
	fmt.Println("\n$ kubectl", strings.Join(arguments, " "))
	output, err := d.cluster.Kubectl(ctx, "", append(arguments, "--namespace", namespace)...)
	fmt.Print(output)
	return err
}

func (d *demo) get(ctx context.Context, name string, object client.Object) error {
	return d.cluster.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object)
}

func (d *demo) applyDesign(ctx context.Context) error {
	if err := d.cluster.CreateNamespace(ctx, namespace); err != nil {
		return err
	}
	err := d.cluster.Client.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		StringData: map[string]string{v1alpha1.DefaultSecretKey: d.database},
	})
	if err != nil {
		return err
	}
	if err := d.kubectl(ctx, "apply", "-f", filepath.Join(examples, "design.yaml")); err != nil {
		return err
	}
	return d.patchDesign(ctx, "engine", string(d.engine))
}

func (d *demo) patchDesign(ctx context.Context, field, value string) error {
	return d.kubectl(ctx, "patch", "etl", name, "--type=merge", "-p", fmt.Sprintf(`{"spec":{%q:%q}}`, field, value))
}

// applyRequirement returns the requirement's table once it has been published.
func (d *demo) applyRequirement(ctx context.Context, name string) (string, error) {
	file := filepath.Join(examples, name+".yaml")
	manifest, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	if err := d.kubectl(ctx, "apply", "-f", file); err != nil {
		return "", err
	}
	question, _, _ := strings.Cut(strings.TrimPrefix(string(manifest), "# "), "\n")
	fmt.Println("  asks:     ", question)

	status, err := d.awaitReady(ctx, name)
	if err != nil {
		return "", err
	}
	fmt.Printf("  reused:    %d of its %d operations\n", status.Reused, status.Operations)
	if err := d.printJob(ctx, status.LastRun.Job); err != nil {
		return "", err
	}
	fmt.Printf("  published: %d rows in %s\n", status.Published.Rows, status.Table)
	return status.Table, nil
}

// runAll has the schedule run the whole consolidated design. So far each Job has run only the newcomer's slice.
func (d *demo) runAll(ctx context.Context) error {
	var design v1alpha1.EtlDesign
	if err := d.get(ctx, name, &design); err != nil {
		return err
	}
	age := time.Since(design.CreationTimestamp.Time).Round(time.Second) // As an interval, it is due at once.
	if err := d.patchDesign(ctx, "schedule", fmt.Sprint("@every ", age)); err != nil {
		return err
	}
	if err := d.await(ctx, name, &design, func() bool { return design.Status.LastScheduleTime != nil }); err != nil {
		return err
	}
	last := design.Status.LastRun
	if err := d.printJob(ctx, last.Job); err != nil {
		return err
	}
	if last.Failed > 0 {
		return fmt.Errorf("%d requirements failed in Job %s", last.Failed, last.Job)
	}
	fmt.Printf("  published: all %d tables, from one consolidated flow\n", last.Published)
	return nil
}

func (d *demo) printJob(ctx context.Context, name string) error {
	var job batchv1.Job
	if err := d.get(ctx, name, &job); err != nil {
		return err
	}
	pod := job.Spec.Template.Spec
	fmt.Println("  ConfigMap:", pod.Volumes[0].Projected.Sources[0].ConfigMap.Name)
	fmt.Println("  Job ran:  ", strings.Join(append(pod.Containers[0].Command, pod.Containers[0].Args...), " "))
	return nil
}

// await reads an object again and again, until done says so.
func (d *demo) await(ctx context.Context, name string, object client.Object, done func() bool) error {
	return wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(ctx context.Context) (bool, error) {
		err := d.get(ctx, name, object)
		return err == nil && done(), err
	})
}

func (d *demo) awaitReady(ctx context.Context, name string) (v1alpha1.InformationRequirementStatus, error) {
	var requirement v1alpha1.InformationRequirement
	status := &requirement.Status
	err := d.await(ctx, name, &requirement, func() bool {
		return meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady) ||
			meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionStalled)
	})
	if stalled := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionStalled); stalled != nil {
		err = fmt.Errorf("%s is stalled: %s", name, stalled.Message)
	}
	return *status, err
}

func (d *demo) saveRevision(ctx context.Context) error {
	var design v1alpha1.EtlDesign
	if err := d.get(ctx, name, &design); err != nil {
		return err
	}
	var revision corev1.ConfigMap
	if err := d.get(ctx, design.Status.ConfigMap, &revision); err != nil {
		return err
	}
	for file, text := range revision.Data {
		if err := os.WriteFile(filepath.Join(folder, file), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}
