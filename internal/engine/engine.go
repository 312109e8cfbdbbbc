// Package engine is the interface to what runs a design. Engines write text, and run nothing.
package engine

import (
	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/physical"
)

// Engine writes a plan as the files that one execution engine runs.
type Engine interface {
	// Name is the engine's value of spec.engine.
	Name() string
	// Model prices operations on this engine.
	Model() cost.Model
	// Generate returns files by name; the same work gives the same bytes. They hold no credentials.
	// An error names what the engine cannot do.
	Generate(work Work) (map[string][]byte, error)
	// Check returns the error that Generate would. The planner tries each requirement alone, and refuses it with that.
	Check(work Work) error
}

// Work is a plan, with where it reads and writes.
type Work struct {
	// Owner is the design's namespace/name.
	Owner string
	Plan  *physical.Plan
	// Connections has the design's connections by name.
	Connections map[string]Connection
	Warehouse   Connection
	// TimeZone is the design's. Only reading needs it, for an instant that a file gives without an offset.
	TimeZone string
	Policy   physical.Policy
}

// Connection is a connection of the design, with its defaults applied. Exactly one of Postgres and Files is set.
type Connection struct {
	Name     string
	Postgres *Postgres
	Files    *Files
}

// Postgres is a schema in a database whose URI is in a Secret.
type Postgres struct {
	SecretName, SecretKey string
	Schema                string
}

// Format is a kind of file.
type Format string

// The formats of files.
const (
	CSV     Format = "CSV"
	Parquet Format = "Parquet"
)

// Files is a folder.
type Files struct {
	Path      string
	ClaimName string
	Format    Format
	// Delimiter, Header and Encoding describe CSV files. The delimiter is one character, and the encoding is
	// as the user spelt it: UTF-8 by default.
	Delimiter string
	Header    bool
	Encoding  string
}
