package controllers

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"coal.dev/coal/api/v1alpha1"
)

// maxMessage keeps a long cause from swelling every requirement of a design.
const maxMessage = 2048

// verdict is the one condition that is true of an object.
type verdict struct{ condition, reason, message string }

func ready(reason, format string, arguments ...any) verdict {
	return verdict{v1alpha1.ConditionReady, reason, fmt.Sprintf(format, arguments...)}
}

func reconciling(reason, format string, arguments ...any) verdict {
	return verdict{v1alpha1.ConditionReconciling, reason, fmt.Sprintf(format, arguments...)}
}

func stalled(reason, format string, arguments ...any) verdict {
	return verdict{v1alpha1.ConditionStalled, reason, fmt.Sprintf(format, arguments...)}
}

// apply follows kstatus: Ready is always there, and Reconciling and Stalled only while they are true.
func (v verdict) apply(conditions *[]metav1.Condition, generation int64, now time.Time) {
	for _, kind := range []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		condition := metav1.Condition{
			Type: kind, Status: metav1.ConditionTrue, Reason: v.reason, Message: clip(v.message),
			ObservedGeneration: generation, LastTransitionTime: metav1.NewTime(now),
		}
		switch kind {
		case v.condition:
			meta.SetStatusCondition(conditions, condition)
		case v1alpha1.ConditionReady:
			condition.Status = metav1.ConditionFalse
			meta.SetStatusCondition(conditions, condition)
		default:
			meta.RemoveStatusCondition(conditions, kind)
		}
	}
}

// clip also makes the text valid UTF-8. The API server would otherwise store it changed, and it would be written
// again for ever.
func clip(message string) string {
	if len(message) > maxMessage {
		message = message[:maxMessage] + "…"
	}
	return strings.ToValidUTF8(message, "")
}
