package kettle

import (
	"fmt"
	"strconv"

	"coal.dev/coal/internal/expr"
)

// conversions has the function for each cast that is not to or from text, nor between numbers.
var conversions = map[[2]expr.Kind]string{
	{expr.Boolean, expr.Integer}: "booleanToInteger",
	{expr.Integer, expr.Boolean}: "integerToBoolean",
	{expr.Date, expr.Timestamp}:  "dateToTimestamp",
	{expr.Timestamp, expr.Date}:  "timestampToDate",
}

func javaCast(java string, from, to expr.Type) (string, error) {
	switch function, direct := conversions[[2]expr.Kind{from.Kind, to.Kind}]; {
	case direct:
		return call(function, java), nil
	case from.IsNumber() && to.IsNumber():
		return castNumber(java, from, to), nil
	case from.IsText() && to.Kind != expr.Instant:
		return fromText(java, to), nil
	case to.IsText() && !from.IsFloat() && from.Kind != expr.Instant:
		return fromText(toText(java, from), to), nil
	case from.Kind == to.Kind:
		return java, nil
	default:
		return "", fmt.Errorf("the Kettle engine cannot cast %s to %s", from, to)
	}
}

func castNumber(java string, from, to expr.Type) string {
	switch {
	case to.IsInteger() && from.IsInteger():
		return call("fitInteger", java, bits(to))
	case to.IsInteger():
		return call(family(from)+"ToInteger", java, bits(to))
	case to.Kind == expr.Real:
		return call(family(from)+"ToReal", java)
	case to.Kind == expr.Double && from.IsFloat():
		return java
	case to.Kind == expr.Double:
		return call(family(from)+"ToDouble", java)
	case from.IsInteger():
		return declared(call("integerToNumeric", java), to)
	case from.Kind == expr.Real:
		return declared(call("doubleToNumeric", java, "6"), to)
	case from.Kind == expr.Double:
		return declared(call("doubleToNumeric", java, "15"), to)
	default:
		return declared(java, to)
	}
}

func family(number expr.Type) string {
	switch {
	case number.IsInteger():
		return "integer"
	case number.IsFloat():
		return "double"
	default:
		return "numeric"
	}
}

// declared rounds a numeric to its type, if a user wrote that type.
func declared(java string, to expr.Type) string {
	if !to.Declared {
		return java
	}
	return call("fitNumeric", java, strconv.Itoa(to.Precision), strconv.Itoa(to.Scale))
}

// fromText casts text to any type but Instant.
func fromText(java string, to expr.Type) string {
	switch {
	case to.Kind == expr.Boolean:
		return call("parseBoolean", java)
	case to.IsInteger():
		return call("parseInteger", java, bits(to))
	case to.Kind == expr.Numeric:
		return declared(call("parseNumeric", java), to)
	case to.IsFloat():
		return call("parseDouble", java, strconv.FormatBool(to.Kind == expr.Real))
	case to.Kind == expr.Date:
		return call("parseDate", java)
	case to.Kind == expr.Timestamp:
		return call("parseTimestamp", java)
	case to.Length > 0:
		return unpadded(call("cutText", java, strconv.Itoa(to.Length)), to)
	default:
		return unpadded(java, to)
	}
}

func unpadded(java string, typ expr.Type) string {
	if typ.Kind == expr.Char {
		return call("trimRight", java, `" "`)
	}
	return java
}

// toText casts any type but a float or an Instant to text.
func toText(java string, from expr.Type) string {
	switch {
	case from.IsText():
		return java
	case from.Kind == expr.Date:
		return call("dateText", java)
	case from.Kind == expr.Timestamp:
		return call("timestampText", java, `""`)
	default:
		return call("plainText", java)
	}
}
