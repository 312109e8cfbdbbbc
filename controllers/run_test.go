package controllers

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// runBesideSidecar is a run whose Job is still open, and whose runner is in the given state.
func runBesideSidecar(runner corev1.ContainerState) *run {
	return &run{job: &batchv1.Job{}, pods: []*corev1.Pod{{Status: corev1.PodStatus{
		ContainerStatuses: []corev1.ContainerStatus{
			{Name: "proxy", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
			{Name: runnerContainer, State: runner},
		},
	}}}}
}

func TestASidecarDoesNotKeepARunOpen(t *testing.T) {
	if !runBesideSidecar(corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}).finished() {
		t.Error("the runner has succeeded, yet the run is not finished")
	}
}

func TestAWithdrawnJobIsNotAFailedRun(t *testing.T) {
	withdrawn := &run{job: &batchv1.Job{}}
	withdrawn.job.DeletionTimestamp = new(metav1.Now())
	withdrawn.job.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue}}
	if withdrawn.finished() {
		t.Error("it would be recorded as failed")
	}
}

func TestAnUnfinishedRunSaysWhatHoldsItUp(t *testing.T) {
	for want, runner := range map[string]corev1.ContainerState{
		"cannot start: ImagePullBackOff: no such image": {
			Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff", Message: "no such image"},
		},
		"failed an attempt: exit status 137: OOMKilled": {
			Terminated: &corev1.ContainerStateTerminated{ExitCode: 137, Reason: "OOMKilled"},
		},
	} {
		if r := runBesideSidecar(runner); r.finished() || r.activity() != want {
			t.Errorf("got %q, finished %v; want %q", r.activity(), r.finished(), want)
		}
	}
}
