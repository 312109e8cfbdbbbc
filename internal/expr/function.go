package expr

import "strconv"

// Function is a user-defined function. Only an engine looks into its Body.
type Function struct {
	Name       string      `json:"name"`
	Parameters []Parameter `json:"parameters,omitempty"`
	Result     Type        `json:"result"`
	// Deterministic functions give equal results for equal arguments.
	Deterministic bool `json:"deterministic,omitempty"`
	// CalledOnNull functions are given NULL arguments. For any other, the result is then NULL.
	CalledOnNull bool `json:"calledOnNull,omitempty"`
	// Body is in the language of the design's engine. It is empty if the function has none in that.
	Body string `json:"body,omitempty"`
}

// Parameter is an argument as a function declares it.
type Parameter struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
}

// Digest identifies a definition. It lists fields by hand, so that a new optional one changes no digest.
func (f *Function) Digest() string {
	parts := []string{
		f.Name, f.Result.String(), strconv.FormatBool(f.Deterministic), strconv.FormatBool(f.CalledOnNull), f.Body,
	}
	for _, parameter := range f.Parameters {
		parts = append(parts, parameter.Name, string(parameter.Kind))
	}
	return Hash(parts...)
}

// Call applies the function to arguments of its parameters' kinds. Unless the function is deterministic, the call
// equals none with another owner.
func (f *Function) Call(owner string, args ...*Expr) *Expr {
	if f.Deterministic {
		owner = ""
	}
	return Call(Invoke, f.Result, append([]*Expr{callee(f, owner)}, args...)...)
}

// callee returns the first argument of an Invoke. As an argument it survives every rebuilding of the call, and as a
// constant that no user can write it is never replaced or computed apart.
func callee(f *Function, owner string) *Expr {
	key := "function " + f.Digest() + strconv.Quote(owner)
	return &Expr{op: Constant, typ: Of("function"), value: owner, key: key, size: 1, function: f}
}

// Invoked returns the function that an Invoke calls, and the arguments that it is given.
func (e *Expr) Invoked() (*Function, []*Expr) { return e.args[0].function, e.args[1:] }
