package planner

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/translate"
)

// These repeat the CRD's validation. Names go into the engines' code as they are.
var (
	functionName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,62}$`)
	argumentName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_]{0,62}$`)
)

// resolveFunctions checks the declared functions, and gives each its body for an engine.
func resolveFunctions(declared []v1alpha1.Function, engine v1alpha1.Engine) ([]*expr.Function, error) {
	var functions []*expr.Function
	for _, function := range declared {
		if slices.ContainsFunc(functions, func(other *expr.Function) bool { return other.Name == function.Name }) {
			return nil, fmt.Errorf("function %q is declared more than once", function.Name)
		}
		resolved, err := resolveFunction(function, engine)
		if err != nil {
			return nil, fmt.Errorf("function %q: %w", function.Name, err)
		}
		functions = append(functions, resolved)
	}
	return functions, nil
}

func resolveFunction(declared v1alpha1.Function, engine v1alpha1.Engine) (*expr.Function, error) {
	if !functionName.MatchString(declared.Name) {
		return nil, errors.New("its name must be a lower-case letter, then up to 62 of those, digits and underscores")
	}
	if err := translate.CheckFunctionName(declared.Name); err != nil {
		return nil, err
	}
	if declared.Body == (v1alpha1.FunctionBody{}) {
		return nil, errors.New("it needs body.sql, body.java or both")
	}
	function := &expr.Function{
		Name: declared.Name, Deterministic: declared.Deterministic, CalledOnNull: declared.CalledOnNull,
		Body: strings.TrimSpace(declared.Body.SQL),
	}
	if engine == v1alpha1.EngineKettle {
		function.Body = strings.TrimSpace(declared.Body.Java)
	}
	var err error
	if function.Result, err = translate.ParseType(declared.Result); err != nil {
		return nil, fmt.Errorf("result %q: %w", declared.Result, err)
	}
	function.Parameters, err = resolveArguments(declared.Arguments)
	return function, err
}

func resolveArguments(arguments []v1alpha1.FunctionArgument) ([]expr.Parameter, error) {
	var parameters []expr.Parameter
	for _, argument := range arguments {
		typ, err := translate.ParseType(argument.Type)
		switch {
		case !argumentName.MatchString(argument.Name):
			return nil, fmt.Errorf("argument %q: its name must be a letter, then up to 62 letters, digits and underscores",
				argument.Name)
		case slices.ContainsFunc(parameters, func(p expr.Parameter) bool { return strings.EqualFold(p.Name, argument.Name) }):
			return nil, fmt.Errorf("argument %q is declared more than once", argument.Name)
		case err != nil:
			return nil, fmt.Errorf("argument %q: type %q: %w", argument.Name, argument.Type, err)
		}
		parameters = append(parameters, expr.Parameter{Name: argument.Name, Kind: typ.Kind})
	}
	return parameters, nil
}

// functionPrints identifies each user-defined function that a requirement's own flow calls.
func functionPrints(own ...*flow.Target) []string {
	prints := map[string]bool{}
	flow.Walk(own, func(op flow.Operation) {
		for _, e := range flow.Expressions(op) {
			e.Walk(func(part *expr.Expr) {
				if part.Op() == expr.Invoke {
					called, _ := part.Invoked()
					prints["function "+called.Digest()] = true
				}
			})
		}
	})
	return slices.Sorted(maps.Keys(prints))
}
