package controllers

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"coal.dev/coal/api/v1alpha1"
)

func TestEachScheduledRunAppendsUnderItsOwnID(t *testing.T) {
	g := NewWithT(t)
	store, design, requirement := newStore(g, "* * * * *"), &v1alpha1.EtlDesign{}, &v1alpha1.InformationRequirement{}
	g.Expect(store.Get(t.Context(), shop, design)).To(Succeed())
	g.Expect(store.Get(t.Context(), client.ObjectKey{Namespace: shop.Namespace, Name: "r"}, requirement)).To(Succeed())
	design.Spec.Connections = append(design.Spec.Connections, v1alpha1.Connection{
		Name: "dw", Postgres: &v1alpha1.PostgresConnection{SecretRef: v1alpha1.SecretKeyReference{Name: "dw"}},
	})
	design.Spec.Warehouse.Connection, requirement.Spec.Target.Mode = "dw", v1alpha1.ModeAppend
	g.Expect(store.Update(t.Context(), design)).To(Succeed())
	g.Expect(store.Update(t.Context(), requirement)).To(Succeed())

	ids := map[string]bool{}
	for minute := range 3 {
		g.Expect(pass(store, second(60*minute+1))).To(BeZero())
		jobs, err := jobsIn(store)
		g.Expect(jobs, err).To(HaveLen(minute + 1))
		// It leaves no report, so only the schedule keeps the next one from being a retry.
		job := &jobs[minute]
		job.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue}}
		g.Expect(store.Status().Update(t.Context(), job)).To(Succeed())
		arguments := job.Spec.Template.Spec.Containers[0].Args
		g.Expect(arguments).To(ContainElement("--append-id"))
		ids[arguments[slices.Index(arguments, "--append-id")+1]] = true
	}
	g.Expect(ids).To(HaveLen(3))
}
