package translate

import (
	"errors"
	"strings"

	"coal.dev/coal/internal/expr"
)

// CheckFunctionName returns the reason that a user-defined function cannot have a name, if there is one.
func CheckFunctionName(name string) error {
	if functions()[name] != nil || aggregates[name] != nil || windowFunctions[name].result != nil ||
		intervalFunctions[name] != nil || name == seriesName {
		return errors.New("its name is that of a built-in function")
	}
	called, err := catch(func() string { return builtinName(parseExpression(name + "(1)").GetFuncCall().GetFuncname()) })
	if err != nil || called != name {
		return errors.New("its name is a keyword of SQL")
	}
	return nil
}

// functions returns the built-in scalar functions and the user-defined ones. Nothing else reaches an engine.
func (c Catalog) functions() map[string]function {
	all := functions()
	for _, declared := range c.Functions {
		all[declared.Name] = userDefined(declared)
	}
	return all
}

func userDefined(declared *expr.Function) function {
	parameters, words := make(signature, len(declared.Parameters)), make([]string, len(declared.Parameters))
	for i, parameter := range declared.Parameters {
		parameters[i], words[i] = parameter.Kind, parameter.Name+" "+string(parameter.Kind)
	}
	return func(t *translation, args []operand) *expr.Expr {
		values := t.fit(args, parameters)
		switch {
		case values == nil:
			panic(refusef("function %s takes (%s), and is given (%s)",
				declared.Name, strings.Join(words, ", "), typeNames(args)))
		case declared.Deterministic:
			return declared.Call("", values...)
		default:
			return declared.Call(t.volatileCall(), values...)
		}
	}
}

// volatileName names a call that makes an expression volatile.
func volatileName(e *expr.Expr) string {
	name := "random()"
	e.Walk(func(part *expr.Expr) {
		if part.Op() != expr.Invoke {
			return
		}
		if called, _ := part.Invoked(); !called.Deterministic {
			name = "function " + called.Name + ", which is not deterministic,"
		}
	})
	return name
}
