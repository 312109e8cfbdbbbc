package v1alpha1

// Connection is a PostgreSQL schema or a folder of files.
//
// +kubebuilder:validation:XValidation:rule="has(self.postgres) != has(self.files)",message="a connection needs exactly one of postgres and files"
type Connection struct {
	// Name is what sources and the warehouse call this connection.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Postgres connects to a PostgreSQL database.
	// +optional
	Postgres *PostgresConnection `json:"postgres,omitempty"`

	// Files connects to a folder.
	// +optional
	Files *FilesConnection `json:"files,omitempty"`
}

// PostgresConnection is a schema of a PostgreSQL database.
type PostgresConnection struct {
	// SecretRef holds the database's postgres:// URI.
	SecretRef SecretKeyReference `json:"secretRef"`

	// Schema holds the tables. A warehouse's schema is created if it is missing.
	// +kubebuilder:default=public
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Schema string `json:"schema,omitempty"`
}

// DefaultSecretKey is the key that a SecretKeyReference means when it names none.
const DefaultSecretKey = "uri"

// SecretKeyReference is one value of a Secret in the design's namespace.
type SecretKeyReference struct {
	// Name is the Secret's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	Name string `json:"name"`

	// Key is the entry that holds the value.
	// +kubebuilder:default=uri
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^\.?[-_a-zA-Z0-9][-._a-zA-Z0-9]*$`
	// +optional
	Key string `json:"key,omitempty"`
}

// FileFormat is how the files of a connection are written.
//
// +kubebuilder:validation:Enum=CSV;Parquet
type FileFormat string

// The file formats.
const (
	FormatCSV     FileFormat = "CSV"
	FormatParquet FileFormat = "Parquet"
)

// FilesConnection is a folder of files in one format.
//
// +kubebuilder:validation:XValidation:rule="self.format == 'CSV' || !(has(self.delimiter) || has(self.header) || has(self.encoding))",message="delimiter, header and encoding apply only to CSV"
type FilesConnection struct {
	// Path is the folder. In a cluster it is inside the claim; in the CLI a relative path is beside the manifest.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Path string `json:"path,omitempty"`

	// Format is the format of every file.
	// +kubebuilder:default=CSV
	// +optional
	Format FileFormat `json:"format,omitempty"`

	// ClaimName is the PersistentVolumeClaim that holds the folder. The CLI does not need it.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	// +optional
	ClaimName string `json:"claimName,omitempty"`

	// Delimiter separates the fields of a CSV file. The default is a comma.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1
	// +optional
	Delimiter string `json:"delimiter,omitempty"`

	// Header says whether a CSV file starts with its columns' names. The default is true.
	// +optional
	Header *bool `json:"header,omitempty"`

	// Encoding is the character set of a CSV file. The default is UTF-8.
	// +kubebuilder:validation:MaxLength=32
	// +optional
	Encoding string `json:"encoding,omitempty"`
}
