package v1alpha1

// Source is a table, or a set of files, that requirements may read.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.table) && has(self.file))",message="a source has a table or a file, not both"
type Source struct {
	// Name is what requirements call this source.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Connection names one of the design's connections.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Connection string `json:"connection"`

	// Table is the table or view on a PostgreSQL connection. The default is the source's name.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Table string `json:"table,omitempty"`

	// File is a glob within a files connection. The default is NAME.csv or NAME.parquet.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	File string `json:"file,omitempty"`

	// Rows is an estimate of the source's size, for the cost model.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Rows int64 `json:"rows,omitempty"`

	// Columns are the columns that requirements may read.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1600
	Columns []Column `json:"columns"`

	// PrimaryKey lists the columns that identify a row.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +optional
	PrimaryKey []string `json:"primaryKey,omitempty"`

	// ForeignKeys say how to join this source to others, never that a match exists.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +optional
	ForeignKeys []ForeignKey `json:"foreignKeys,omitempty"`
}

// Column is a column of a source.
type Column struct {
	// Name is the column's name in the table or file.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Type is a PostgreSQL type name, such as bigint or numeric(12,2).
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	Type string `json:"type"`

	// NotNull declares that the column holds no NULL.
	// +optional
	NotNull bool `json:"notNull,omitempty"`
}

// ForeignKey leads from some columns of a source to the primary key of another.
type ForeignKey struct {
	// Name is the key's step in the path to a column. The default is the name of the source that it references.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Name string `json:"name,omitempty"`

	// Columns are in the order of the primary key that they reference.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	Columns []string `json:"columns"`

	// References names a source that has a primary key.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	References string `json:"references"`
}
