package kettle

import (
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/internal/expr"
)

// A user-defined function's body travels as a string, which the step compiles on its own. So it sees its arguments
// and nothing of the step, and a fault in it is reported under the function's name.

// bodyType is how a body sees the values of a kind.
type bodyType struct {
	// class is the argument's type. If it cannot be NULL, primitive is: == on two Longs compares their addresses.
	class, primitive string
	// argument converts to it from Kettle's representation, and result converts a body's value back.
	argument, result string
}

func bodyTypeOf(typ expr.Type) bodyType {
	switch {
	case typ.Kind == expr.Boolean:
		return bodyType{class: "Boolean", primitive: "boolean", result: "booleanResult"}
	case typ.IsInteger():
		return bodyType{class: "Long", primitive: "long", result: "integerResult"}
	case typ.IsFloat():
		return bodyType{class: "Double", primitive: "double", result: "doubleResult"}
	case typ.Kind == expr.Numeric:
		return bodyType{class: "BigDecimal", result: "numericResult"}
	case typ.Kind == expr.Date:
		return bodyType{class: "LocalDate", argument: "dateArgument", result: "dateResult"}
	case typ.Kind == expr.Timestamp:
		return bodyType{class: "LocalDateTime", argument: "timestampArgument", result: "timestampResult"}
	case typ.Kind == expr.Instant:
		return bodyType{class: "Instant", argument: "instantArgument", result: "instantResult"}
	default:
		return bodyType{class: "String", result: "textResult"}
	}
}

func javaInvoke(f *expr.Function, args []*expr.Expr) (string, error) {
	if f.Body == "" {
		return "", fmt.Errorf("the Kettle engine cannot call function %s, which has no body.java", f.Name)
	}
	values, err := javaValues(args)
	if err != nil {
		return "", err
	}
	var parameters []string
	for i, parameter := range f.Parameters {
		if slices.Contains(reservedWords, parameter.Name) {
			return "", fmt.Errorf("the Kettle engine cannot call function %s: Java reserves its argument's name, %s",
				f.Name, parameter.Name)
		}
		seen := bodyTypeOf(expr.Of(parameter.Kind))
		if seen.argument != "" {
			values[i] = call(seen.argument, values[i])
		}
		if seen.primitive != "" && !f.CalledOnNull {
			seen.class = seen.primitive
		}
		parameters = append(parameters, seen.class+" "+parameter.Name)
	}
	source := "import java.math.*; import java.time.*; public static Object body(" + strings.Join(parameters, ", ") +
		") throws Exception { return (\n" + f.Body + "\n); }"
	name := javaString(f.Name)
	return javaResult(name, call("invoke", name, javaString(source), fmt.Sprint(f.CalledOnNull), array("Object", values)),
		f.Result), nil
}

// javaResult casts the value of a body to the function's type.
func javaResult(name, java string, typ expr.Type) string {
	convert := bodyTypeOf(typ).result
	switch {
	case typ.IsInteger():
		return call(convert, name, java, bits(typ))
	case typ.Kind == expr.Numeric:
		return call(convert, name, java, fmt.Sprint(typ.Precision), fmt.Sprint(typ.Scale))
	case typ.IsFloat():
		return call(convert, name, java, fmt.Sprint(typ.Kind == expr.Real))
	case typ.IsText():
		return fromText(call(convert, name, java), typ)
	default:
		return call(convert, name, java)
	}
}
