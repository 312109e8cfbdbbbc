package cluster_test

import (
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	batchv1 "k8s.io/api/batch/v1"

	"coal.dev/coal/api/v1alpha1"
)

// The operator's metrics, each with its value as the last word.
var (
	passes = regexp.MustCompile(`(?m)^controller_runtime_reconcile_total\{.*"success"\} (\d+)$`)
	reads  = regexp.MustCompile(`(?m)^rest_client_requests_total\{.*method="GET"\} (\d+)$`)
	writes = regexp.MustCompile(`(?m)^rest_client_requests_total\{.*method="(?:POST|PUT|PATCH|DELETE)"\} (\d+)$`)
)

func total(metric *regexp.Regexp) (sum int, err error) {
	response, err := http.Get("http://" + metricsAddress + "/metrics")
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	for _, match := range metric.FindAllSubmatch(text, -1) {
		value, _ := strconv.Atoi(string(match[1])) // The pattern admits only digits.
		sum += value
	}
	return sum, err
}

var _ = Describe("The operator", func() {
	It("writes nothing at rest, even after a restart", func() {
		var designs v1alpha1.EtlDesignList
		Expect(kube.Client.List(ctx, &designs)).To(Succeed())
		for i := range designs.Items {
			remove(&designs.Items[i]) // The metrics count every design's writes.
		}
		var requirements v1alpha1.InformationRequirementList
		Expect(kube.Client.List(ctx, &requirements)).To(Succeed())
		for i := range requirements.Items {
			remove(&requirements.Items[i])
		}

		s := newSite()
		s.publish("second", byCity)
		// Planned from scratch, "first" would be merged first, so this also shows that the referent is read back.
		await(s.require("first", byCity+" having sum(amount) > 10"), "Ready", "Published")
		await(s.require("refused", "select nothing from sale"), "Stalled", "Refused")
		await(s.require("failing", dividesByZero), "Stalled", "RunFailed")
		s.awaitRun(3)
		Eventually(s.configMaps).Should(HaveLen(2 * history))

		whileOperatorIsDown(func() {})
		Eventually(total).WithArguments(passes).Should(BeNumerically(">=", 1))
		before, err := total(passes)
		Expect(err).NotTo(HaveOccurred())
		patch(s.design, `{"metadata": {"annotations": {"note": "look again"}}}`)
		Eventually(total).WithArguments(passes).Should(BeNumerically(">", before))
		Expect(total(reads)).To(BeNumerically(">", 0), "requests are being counted")
		Expect(total(writes)).To(BeZero())
	})

	It("lets a Job patch its own report and nothing else", func() {
		s := newSite()
		s.publish("big", bigSales)
		earlier := s.design.Status.LastRun.Job
		await(s.require("by-city", byCity), "Ready", "Published")
		run := s.awaitRun(2)
		var job batchv1.Job
		Expect(s.get(run.Job, &job)).To(Succeed())

		may := func(verb, resource, name string) bool {
			review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				User: "system:serviceaccount:" + s.namespace + ":" + job.Spec.Template.Spec.ServiceAccountName,
				ResourceAttributes: &authorizationv1.ResourceAttributes{
					Namespace: s.namespace, Verb: verb, Resource: resource, Name: name,
				},
			}}
			create(review)
			return review.Status.Allowed
		}
		Expect(may("patch", "configmaps", run.Job)).To(BeTrue())
		Expect(may("patch", "configmaps", earlier)).To(BeFalse())
		Expect(may("patch", "configmaps", run.ConfigMap)).To(BeFalse())
		Expect(may("get", "secrets", "db")).To(BeFalse())
	})

	It("links no engine and no database driver", func() {
		packages, err := exec.Command("go", "list", "-deps", "../../cmd/manager").Output()
		Expect(err).NotTo(HaveOccurred())
		Expect(string(packages)).To(ContainSubstring("coal.dev/coal/internal/planner"))
		Expect(string(packages)).NotTo(MatchRegexp(`github.com/(duckdb|jackc)/|coal/internal/runner`))
	})
})
