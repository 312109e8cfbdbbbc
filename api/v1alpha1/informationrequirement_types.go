package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// InformationRequirement asks an EtlDesign for one table.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=ir,categories=coal
// +kubebuilder:printcolumn:name="Design",type=string,JSONPath=`.spec.designRef.name`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Table",type=string,JSONPath=`.status.table`
// +kubebuilder:printcolumn:name="Operations",type=integer,JSONPath=`.status.operations`
// +kubebuilder:printcolumn:name="Reused",type=integer,JSONPath=`.status.reused`
// +kubebuilder:printcolumn:name="Rows",type=integer,JSONPath=`.status.published.rows`
// +kubebuilder:printcolumn:name="Last run",type=date,JSONPath=`.status.lastRun.finishTime`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type InformationRequirement struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec InformationRequirementSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status InformationRequirementStatus `json:"status,omitzero"`
}

// InformationRequirementList is a list of InformationRequirements.
//
// +kubebuilder:object:root=true
type InformationRequirementList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []InformationRequirement `json:"items"`
}

// InformationRequirementSpec defines a table, in the dimensional form, in SQL or as a flow.
//
// +kubebuilder:validation:XValidation:rule="[has(self.sql), has(self.fact), has(self.flow)].exists_one(given, given)",message="a requirement needs exactly one of sql, fact and flow"
// +kubebuilder:validation:XValidation:rule="has(self.fact) || !(has(self.measures) || has(self.dimensions) || has(self.filters))",message="measures, dimensions and filters need a fact"
// +kubebuilder:validation:XValidation:rule="!has(self.fact) || (has(self.measures) && size(self.measures) > 0) || (has(self.dimensions) && size(self.dimensions) > 0)",message="a fact needs at least one measure or dimension"
type InformationRequirementSpec struct {
	// DesignRef is the design that loads the table.
	DesignRef DesignReference `json:"designRef"`

	// Target is the table in the design's warehouse.
	// +kubebuilder:default={}
	// +optional
	Target Target `json:"target,omitzero"`

	// Fact is the source, or the warehouse.TABLE, whose rows are measured. It selects the dimensional form.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=73
	// +optional
	Fact string `json:"fact,omitempty"`

	// Measures are aggregates over the fact's rows. They come after the dimensions in the table.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=1600
	// +optional
	Measures []NamedExpression `json:"measures,omitempty"`

	// Dimensions are what the fact's rows are grouped by.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=1600
	// +optional
	Dimensions []NamedExpression `json:"dimensions,omitempty"`

	// Filters are conditions that a row of the fact must all meet.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MinLength=1
	// +optional
	Filters []string `json:"filters,omitempty"`

	// SQL is one SELECT in PostgreSQL's dialect over the names of the design's sources. Another requirement's
	// table is warehouse.TABLE.
	// +kubebuilder:validation:MinLength=1
	// +optional
	SQL string `json:"sql,omitempty"`

	// Flow is a list of ETL steps. Each reads the one before it unless it names inputs, and the last loads the target.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Flow []Step `json:"flow,omitempty"`

	// Redundancy is how many times the table is computed, by replicas that share no work. A majority must agree.
	// +kubebuilder:validation:Enum=1;3;5
	// +optional
	Redundancy int32 `json:"redundancy,omitempty"`
}

// DesignReference is an EtlDesign in the requirement's namespace.
type DesignReference struct {
	// Name is the design's name.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
}

// NamedExpression is a column of the table and the SQL expression that computes it.
type NamedExpression struct {
	// Name is the column's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Expression writes each column with the foreign keys that lead to it from the fact: supplier.nation.n_name.
	// +kubebuilder:validation:MinLength=1
	Expression string `json:"expression"`
}

// InformationRequirementStatus is what the operator has made of a requirement.
type InformationRequirementStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Table is the table that the requirement loads.
	// +optional
	Table string `json:"table,omitempty"`

	// Operations is the number of operations in the requirement's flow.
	// +optional
	Operations int `json:"operations"`

	// Reused is how many of them the design already had.
	// +optional
	Reused int `json:"reused"`

	// LastRun is the latest finished run that tried to load the table.
	// +optional
	LastRun *RequirementRun `json:"lastRun,omitempty"`

	// Published describes the last good table. A failed run leaves it as it was.
	// +optional
	Published *Publication `json:"published,omitempty"`
}

// RequirementRun is one attempt to load a requirement's table.
type RequirementRun struct {
	// Job made the attempt.
	Job string `json:"job"`

	// Fingerprint identifies what was loaded. The table is loaded again when the requirement's differs. It is
	// emptied once the table may hold something else.
	Fingerprint string `json:"fingerprint"`

	// FinishTime is when the run ended.
	FinishTime metav1.Time `json:"finishTime"`

	// Error is the cause, if the table was not published.
	// +optional
	Error string `json:"error,omitempty"`

	// Append is set if the requirement appends, or did until a change of its mode failed.
	// +optional
	Append *AppendRun `json:"append,omitempty"`
}

// AppendRun is what keeps a requirement from appending the same rows twice.
type AppendRun struct {
	// RunID is committed with the rows. A later Job that tries the same load again uses it too.
	RunID string `json:"runID"`

	// Committed is whether a Job has reported that those rows are in the table.
	// +optional
	Committed bool `json:"committed,omitempty"`

	// Spec identifies the requirement's own spec, apart from what it reads.
	Spec string `json:"spec"`

	// Warehouse identifies the connection of the warehouse.
	Warehouse string `json:"warehouse"`

	// FullRefresh is the target's value for it.
	// +optional
	FullRefresh string `json:"fullRefresh,omitempty"`

	// Earlier is the last load that succeeded, while the edits since then have failed. Undoing them appends nothing.
	// +optional
	Earlier *CommittedAppend `json:"earlier,omitempty"`
}

// CommittedAppend is a load whose rows are in the table.
type CommittedAppend struct {
	// RunID was committed with the rows.
	RunID string `json:"runID"`

	// Spec identifies the requirement's own spec at the time.
	Spec string `json:"spec"`
}

// Publication is a table as a run left it.
type Publication struct {
	// Rows is the number of rows published: in a table that accumulates, those that the run added or changed.
	Rows int64 `json:"rows"`

	// Time is when the run ended.
	Time metav1.Time `json:"time"`

	// SideTables are the others that its flow published, such as a quarantine.
	// +listType=map
	// +listMapKey=table
	// +optional
	SideTables []SideTable `json:"sideTables,omitempty"`
}

// SideTable is a table besides a requirement's main one.
type SideTable struct {
	// Table is its name.
	Table string `json:"table"`

	// Rows is the number of rows published.
	Rows int64 `json:"rows"`
}
