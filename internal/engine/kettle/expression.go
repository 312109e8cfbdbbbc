package kettle

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"coal.dev/coal/internal/expr"
)

// maxExpressionSize keeps an expression within the 64 KB of a Java method.
const maxExpressionSize = 3000

// scratch is a variable that holds an operand between its test and its use. One serves all depths, since Java
// evaluates from left to right.
const scratch = "_seen"

// functions has the Ops that are one function of java/functions, on the same arguments.
var functions = map[expr.Op]string{
	expr.Not: "not", expr.Equal: "equal", expr.NotEqual: "notEqual", expr.Less: "less", expr.LessOrEqual: "lessOrEqual",
	expr.Greater: "greater", expr.GreaterOrEqual: "greaterOrEqual", expr.Like: "like",
	expr.Lower: "lowerText", expr.Upper: "upperText", expr.Length: "lengthOf",
	expr.Left: "leftText", expr.Right: "rightText",
	expr.TrimLeft: "trimLeft", expr.TrimRight: "trimRight", expr.PadLeft: "padLeft", expr.PadRight: "padRight",
	expr.Replace: "replaceText", expr.Position: "positionOf", expr.SplitPart: "splitPart", expr.StartsWith: "hasPrefix",
	expr.MD5: "md5Of", expr.AddDays: "addDays", expr.DaysBetween: "daysBetween", expr.AddInterval: "addInterval",
	expr.Truncate: "truncateTo", expr.ToLocal: "toLocal", expr.FromLocal: "fromLocal", expr.MakeDate: "makeDate",
	expr.MicrosecondsBetween: "microsecondsBetween", expr.Reverse: "reverseText", expr.Repeat: "repeatText",
	expr.Translate: "translateText", expr.Initcap: "initcapText", expr.OctetLength: "octetsOf",
	expr.CodePoint: "codePointOf", expr.Character: "characterOf", expr.Matches: "hasMatch", expr.Capture: "captureOf",
	expr.ReplaceFirst: "replaceFirstMatch", expr.ReplaceAll: "replaceAllMatches",
	expr.BitAnd: "bitAnd", expr.BitOr: "bitOr", expr.BitXor: "bitXor",
}

// arithmetic has the Ops with a function for each family of numbers, such as addInteger.
var arithmetic = map[expr.Op]string{
	expr.Add: "add", expr.Subtract: "subtract", expr.Multiply: "multiply", expr.Divide: "divide", expr.Modulo: "modulo",
	expr.Negate: "negate", expr.Abs: "abs",
	expr.Round: "round", expr.Trunc: "trunc", expr.Floor: "floor", expr.Ceil: "ceil",
	expr.Sqrt: "sqrt", expr.Ln: "ln", expr.Ln1p: "ln1p", expr.Exp: "exp", expr.Power: "power", expr.Log10: "log10",
	expr.Sin: "sin", expr.Cos: "cos", expr.Tan: "tan", expr.Asin: "asin", expr.Acos: "acos", expr.Atan2: "atan2",
}

// javaCondition returns Java of type boolean that says whether a predicate is true.
func javaCondition(predicate *expr.Expr) (string, error) {
	if err := checkSize(predicate); err != nil {
		return "", err
	}
	conjuncts := []*expr.Expr{predicate}
	if predicate.Op() == expr.And {
		conjuncts = predicate.Args()
	}
	values, err := javaValues(conjuncts)
	return strings.Join(mapped(values, func(value string) string { return call("isTrue", value) }), "\n      && "), err
}

func checkSize(e *expr.Expr) error {
	if e.Size() > maxExpressionSize {
		return fmt.Errorf("an expression has %d parts, and the Kettle engine can compile %d; put long lists in a table",
			e.Size(), maxExpressionSize)
	}
	return nil
}

func javaValues(exprs []*expr.Expr) ([]string, error) {
	values := make([]string, len(exprs))
	for i, e := range exprs {
		var err error
		if values[i], err = javaValue(e); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// javaValue returns Java whose type is the boxed one that represents the expression's, and whose null is NULL.
func javaValue(e *expr.Expr) (string, error) {
	if err := checkSize(e); err != nil {
		return "", err
	}
	if e.Op() == expr.Invoke {
		return javaInvoke(e.Invoked())
	}
	args, err := javaValues(e.Args())
	if err != nil {
		return "", err
	}
	if name, found := functions[e.Op()]; found {
		return call(name, args...), nil
	}
	if name, found := arithmetic[e.Op()]; found {
		return javaArithmetic(name, e, args)
	}
	if e.Op() == expr.Cast {
		return javaCast(args[0], e.Args()[0].Type(), e.Type())
	}
	if java := javaLeaf(e) + javaLogic(e, args) + javaOverloaded(e, args); java != "" {
		return java, nil
	}
	return "", fmt.Errorf("the Kettle engine cannot compute %s", e.Op())
}

func javaLeaf(e *expr.Expr) string {
	switch e.Op() {
	case expr.Column:
		return fieldName(string(e.Column()))
	case expr.Constant:
		return javaConstant(e)
	case expr.Now:
		return nowColumn.name
	case expr.Random:
		return "Double.valueOf(Math.random())"
	default:
		return ""
	}
}

func javaLogic(e *expr.Expr, args []string) string {
	javaType := represent(e.Type()).javaType
	switch e.Op() {
	case expr.And:
		return fold(args, "(isFalse((Boolean) ("+scratch+" = %s)) ? Boolean.FALSE : and((Boolean) "+scratch+", %s))")
	case expr.Or:
		return fold(args, "(isTrue((Boolean) ("+scratch+" = %s)) ? Boolean.TRUE : or((Boolean) "+scratch+", %s))")
	case expr.Coalesce:
		return fold(args, "(("+scratch+" = %s) != null ? ("+javaType+") "+scratch+" : %s)")
	case expr.Case:
		var branches strings.Builder
		for pair := range slices.Chunk(args[:len(args)-1], 2) {
			branches.WriteString(call("isTrue", pair[0]) + " ? " + pair[1] + " : ")
		}
		return "(" + branches.String() + args[len(args)-1] + ")"
	case expr.Single:
		return "((" + javaType + ") " + call("onlyRow", args...) + ")"
	case expr.Fail:
		return "((" + javaType + ") " + call("failWith", args...) + ")"
	case expr.IsNull:
		return call("isAbsent", args[0])
	case expr.In:
		return call("isIn", args[0], array("Object", args[1:]))
	case expr.Greatest, expr.Least:
		return "((" + javaType + ") " + call(string(e.Op()), array("Object", args)) + ")"
	default:
		return ""
	}
}

// fold combines operands from the left, by a format with a place for two.
func fold(args []string, format string) string {
	java := args[0]
	for _, arg := range args[1:] {
		java = fmt.Sprintf(format, java, arg)
	}
	return java
}

// javaOverloaded handles the Ops whose function depends on their arguments.
func javaOverloaded(e *expr.Expr, args []string) string {
	switch {
	case e.Op() == expr.Concat:
		return call("concatText", array("String", args))
	case e.Op() == expr.Substring && len(args) == 2:
		return call("substringFrom", args...)
	case e.Op() == expr.Substring:
		return call("substringFor", args...)
	case e.Op() == expr.Extract && e.Args()[1].Type().Kind == expr.Date:
		return call("dateField", args...)
	case e.Op() == expr.Extract:
		return call("timestampField", args...)
	default:
		return ""
	}
}

func javaArithmetic(name string, e *expr.Expr, args []string) (string, error) {
	switch typ := e.Type(); {
	case typ.IsInteger():
		name, args = name+"Integer", append(args, bits(typ))
	case typ.IsFloat():
		name += "Double"
	default:
		name += "Numeric"
	}
	if _, known := library()[name]; !known {
		return "", fmt.Errorf("the Kettle engine cannot compute %s on %s", e.Op(), e.Type())
	}
	if e.Type().Kind == expr.Real {
		return call("doubleToReal", call(name, args...)), nil
	}
	return call(name, args...), nil
}

func bits(typ expr.Type) string { return strconv.Itoa(typ.Bits()) }

func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

func array(javaType string, items []string) string {
	return "new " + javaType + "[] {" + strings.Join(items, ", ") + "}"
}
