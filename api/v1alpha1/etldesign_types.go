package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// EtlDesign declares sources and a warehouse. Its requirements are merged into one flow between them.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=etl,categories=coal
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name of an EtlDesign is a label value, so it may have at most 63 characters"
// +kubebuilder:printcolumn:name="Engine",type=string,JSONPath=`.spec.engine`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Requirements",type=integer,JSONPath=`.status.requirements`
// +kubebuilder:printcolumn:name="Saved %",type=integer,JSONPath=`.status.savedPercent`
// +kubebuilder:printcolumn:name="Last run",type=date,JSONPath=`.status.lastRun.finishTime`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.configMap`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type EtlDesign struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EtlDesignSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status EtlDesignStatus `json:"status,omitzero"`
}

// EtlDesignList is a list of EtlDesigns.
//
// +kubebuilder:object:root=true
type EtlDesignList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EtlDesign `json:"items"`
}

// Engine is the program that executes a design.
//
// +kubebuilder:validation:Enum=Kettle;DuckDB
type Engine string

// The engines.
const (
	EngineKettle Engine = "Kettle"
	EngineDuckDB Engine = "DuckDB"
)

// EtlDesignSpec says where data comes from, where it goes, and when.
//
// +kubebuilder:validation:XValidation:rule="self.connections.exists(c, c.name == self.warehouse.connection)",message="warehouse.connection must name one of the connections"
// +kubebuilder:validation:XValidation:rule="!has(self.sources) || self.sources.all(s, self.connections.exists(c, c.name == s.connection))",message="the connection of each source must name one of the connections"
type EtlDesignSpec struct {
	// Engine executes the design.
	// +kubebuilder:default=Kettle
	// +optional
	Engine Engine `json:"engine,omitempty"`

	// Connections are the databases and folders that sources and the warehouse are in.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	Connections []Connection `json:"connections"`

	// Sources are the tables and files that requirements may read.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=1024
	// +optional
	Sources []Source `json:"sources,omitempty"`

	// Functions are user-defined functions, which requirements of every form may call.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Functions []Function `json:"functions,omitempty"`

	// Warehouse is where the requirements' tables are published.
	Warehouse Warehouse `json:"warehouse"`

	// StarSchema makes the dimensional requirements also yield conformed dimension tables, and fact tables.
	// +optional
	StarSchema *StarSchema `json:"starSchema,omitempty"`

	// Schedule is a five-field cron expression. Each time it comes due, every requirement is loaded.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule="!self.contains('TZ=')",message="give the time zone in spec.timeZone"
	// +optional
	Schedule string `json:"schedule,omitempty"`

	// RunOnChange loads a requirement as soon as it is new or changed, without waiting for the schedule.
	// +kubebuilder:default=true
	// +optional
	RunOnChange *bool `json:"runOnChange,omitempty"`

	// TimeZone is the IANA time zone of the schedule and of SQL.
	// +kubebuilder:default=UTC
	// +kubebuilder:validation:MaxLength=64
	// +optional
	TimeZone string `json:"timeZone,omitempty"`

	// Suspend stops new runs from starting. Requirements are still merged, and a run under way finishes.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// Search bounds the search for shared work. Changing it merges all requirements afresh, and starts no run.
	// +optional
	Search *Search `json:"search,omitempty"`

	// SchedulingPolicy orders the work within a run. It changes no table's rows, and changing it starts no run.
	// If unset, it is MinimumCost.
	// +optional
	SchedulingPolicy SchedulingPolicy `json:"schedulingPolicy,omitempty"`
}

// SchedulingPolicy is how a run chooses among the steps whose inputs are ready.
//
// +kubebuilder:validation:Enum=RoundRobin;MinimumCost;MinimumMemory
type SchedulingPolicy string

// The scheduling policies.
const (
	// RoundRobin gives each part of the design its turn.
	RoundRobin SchedulingPolicy = "RoundRobin"
	// MinimumCost aims for the shortest run.
	MinimumCost SchedulingPolicy = "MinimumCost"
	// MinimumMemory aims to hold the fewest rows at once.
	MinimumMemory SchedulingPolicy = "MinimumMemory"
)

// Search bounds the search that merges one requirement. No setting changes any table's rows.
type Search struct {
	// MaxStates is how many designs the search may price. If unset, it is 1000.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	MaxStates int32 `json:"maxStates,omitempty"`

	// WithoutR1 makes the search also reorder operations that match fully as they stand. That takes more states.
	// +optional
	WithoutR1 bool `json:"withoutR1,omitempty"`
}

// Warehouse is where tables are published.
type Warehouse struct {
	// Connection names one of the design's connections.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Connection string `json:"connection"`

	// Prune drops the tables of requirements that have been removed.
	// +optional
	Prune bool `json:"prune,omitempty"`
}

// EtlDesignStatus is what the operator has made of a design.
type EtlDesignStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// ConfigMap holds the current revision: design.json and the engine's files.
	// +optional
	ConfigMap string `json:"configMap,omitempty"`

	// Requirements is the number of requirements merged into the current revision.
	// +optional
	Requirements int `json:"requirements"`

	// Refused is the number of requirements left out of it.
	// +optional
	Refused int `json:"refused,omitempty"`

	// SavedPercent is how much less the design costs than its requirements apart, by the cost model.
	// +optional
	SavedPercent int `json:"savedPercent"`

	// StarSchema has the state of each table of the star schema.
	// +listType=map
	// +listMapKey=name
	// +optional
	StarSchema []StarTableStatus `json:"starSchema,omitempty"`

	// ActiveJob is the Job of the run under way.
	// +optional
	ActiveJob string `json:"activeJob,omitempty"`

	// LastRun is the latest run that has finished.
	// +optional
	LastRun *DesignRun `json:"lastRun,omitempty"`

	// LastScheduleTime is when the latest finished scheduled run was launched.
	// +optional
	LastScheduleTime *metav1.Time `json:"lastScheduleTime,omitempty"`
}

// DesignRun is the outcome of one run of a design.
type DesignRun struct {
	// Number counts the design's runs from 1.
	Number int64 `json:"number"`

	// Job made the run.
	Job string `json:"job"`

	// ConfigMap is the revision that ran.
	ConfigMap string `json:"configMap"`

	// FinishTime is when the run ended.
	FinishTime metav1.Time `json:"finishTime"`

	// Published is the number of tables that it published.
	Published int `json:"published"`

	// Failed is the number of requirements that failed in it.
	Failed int `json:"failed"`

	// PrunedTo identifies the set of tables that the run was to keep, if it pruned the warehouse.
	// +optional
	PrunedTo string `json:"prunedTo,omitempty"`

	// Error is the cause, if the run failed as a whole.
	// +optional
	Error string `json:"error,omitempty"`
}
