package v1alpha1

// Function is a user-defined function. coal never looks into its body: it knows only what is declared here.
type Function struct {
	// Name is what requirements call it by. It may not be that of a built-in function.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z][a-z0-9_]*$`
	Name string `json:"name"`

	// Arguments are in the order in which a call gives them.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	// +optional
	Arguments []FunctionArgument `json:"arguments,omitempty"`

	// Result is a PostgreSQL type name. The body's value is cast to it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Result string `json:"result"`

	// Deterministic promises equal results for equal arguments, so that requirements may share a call.
	// +optional
	Deterministic bool `json:"deterministic,omitempty"`

	// CalledOnNull gives NULL arguments to the body. Otherwise a call with one is NULL, and the body is not evaluated.
	// +optional
	CalledOnNull bool `json:"calledOnNull,omitempty"`

	// Body computes the result from the arguments, which it reads by name.
	Body FunctionBody `json:"body"`
}

// FunctionArgument is an argument of a user-defined function.
type FunctionArgument struct {
	// Name is what the body reads it by.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-zA-Z][a-zA-Z0-9_]*$`
	Name string `json:"name"`

	// Type is a PostgreSQL type name. As in PostgreSQL, a size in it is ignored.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Type string `json:"type"`
}

// FunctionBody has one expression for each kind of engine.
//
// +kubebuilder:validation:MinProperties=1
type FunctionBody struct {
	// SQL is an expression in the dialect of a SQL engine.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=8192
	// +optional
	SQL string `json:"sql,omitempty"`

	// Java is an expression for Kettle.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=8192
	// +optional
	Java string `json:"java,omitempty"`
}
