package v1alpha1

// StarSchema asks for the dimension and fact tables of the design's dimensional requirements.
type StarSchema struct {
	// Prefix starts the name of each of its tables.
	// +kubebuilder:validation:MaxLength=24
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9_]*$`
	// +optional
	Prefix string `json:"prefix,omitempty"`

	// Facts says how to load the fact tables of some sources. Any other is replaced by each run.
	// +listType=map
	// +listMapKey=source
	// +kubebuilder:validation:MaxItems=1024
	// +optional
	Facts []StarFact `json:"facts,omitempty"`

	// Dimensions says how to load the dimension tables of some sources.
	// +listType=map
	// +listMapKey=source
	// +kubebuilder:validation:MaxItems=1024
	// +optional
	Dimensions []StarDimension `json:"dimensions,omitempty"`

	// Calendar is the years of the date dimension. If unset, they are 1970 to 2069.
	// +optional
	Calendar *StarCalendar `json:"calendar,omitempty"`
}

// StarFact is the fact table of a source.
type StarFact struct {
	// Source names one of the design's sources.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Source string `json:"source"`

	// Headers are foreign keys that lead to no dimension, but to a part of the fact, as from a line to its order. The
	// columns and the dimensions at their end become the fact table's own.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=63
	// +optional
	Headers []string `json:"headers,omitempty"`

	// Watermark makes each run load only the new facts: by Merge if the source has a primary key, and else by Append.
	// +optional
	Watermark *Watermark `json:"watermark,omitempty"`

	// FullRefresh is as a target's: each new value makes the next run load the table from the start.
	// +kubebuilder:validation:MaxLength=200
	// +optional
	FullRefresh string `json:"fullRefresh,omitempty"`
}

// StarDimension is the dimension table of a source.
type StarDimension struct {
	// Source names one of the design's sources. It must have a primary key.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Source string `json:"source"`

	// Mode is Merge, to keep the members that leave the source, or History, to keep every version of each. If
	// unset, it is Merge where a fact table with a watermark refers to the dimension, and else Replace.
	// +kubebuilder:validation:XValidation:rule="self in ['Merge', 'History']",message="the mode of a dimension is Merge or History"
	// +kubebuilder:validation:MaxLength=16
	// +optional
	Mode TargetMode `json:"mode,omitempty"`

	// FullRefresh is as a target's: each new value makes the next run load the table from the start.
	// +kubebuilder:validation:MaxLength=200
	// +optional
	FullRefresh string `json:"fullRefresh,omitempty"`
}

// StarCalendar is a range of years, with both its ends.
//
// +kubebuilder:validation:XValidation:rule="self.firstYear <= self.lastYear",message="firstYear cannot be after lastYear"
type StarCalendar struct {
	// FirstYear starts it.
	// +kubebuilder:validation:Minimum=1
	FirstYear int32 `json:"firstYear"`

	// LastYear ends it.
	// +kubebuilder:validation:Maximum=9998
	LastYear int32 `json:"lastYear"`
}

// StarTableStatus is the status of the requirement that coal generates for one table of the star schema.
type StarTableStatus struct {
	// Name is the generated requirement's: "star:", then the table's.
	Name string `json:"name"`

	InformationRequirementStatus `json:",inline"`
}
