package v1alpha1

// DesignLabel names the EtlDesign on everything that the operator creates for it.
const DesignLabel = "etl.coal.dev/design"

// The condition types of both kinds, as kstatus defines them.
const (
	// ConditionReady is true once the object's current spec has taken effect.
	ConditionReady = "Ready"
	// ConditionReconciling is present while the operator is working towards Ready.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is present while the object cannot become Ready, and gives the cause.
	ConditionStalled = "Stalled"
)
