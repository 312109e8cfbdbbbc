package translate

import (
	"maps"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
)

// function translates a call, or returns nil if the arguments do not fit.
type function func(t *translation, args []operand) *expr.Expr

// functions is every built-in scalar function that a requirement may call.
func functions() map[string]function {
	all := numberFunctions()
	maps.Copy(all, textFunctions())
	maps.Copy(all, patternFunctions())
	maps.Copy(all, timeFunctions())
	maps.Copy(all, castFunctions())
	return all
}

func (b binder) call(node *pg.FuncCall) operand {
	name := builtinName(node.GetFuncname())
	switch {
	case node.GetFuncVariadic():
		panic(unsupported("VARIADIC"))
	case node.GetOver() != nil || windowFunctions[name].result != nil:
		return b.windowCall(node)
	case name == seriesName:
		return typed(b.seriesCall(node))
	case isAggregateCall(node):
		return b.aggregate(name, node)
	case b.functions[name] == nil && intervalFunctions[name] == nil:
		known := slices.Concat(slices.Collect(maps.Keys(b.functions)), slices.Collect(maps.Keys(aggregates)))
		panic(refusef("function %s is not supported%s", name, suggest(name, known)))
	case !isPlainCall(node):
		panic(refusef("%s is not an aggregate function", name))
	case intervalFunctions[name] != nil:
		return operand{interval: b.intervalCall(name, node)}
	default:
		return typed(b.function(name, b.operands(node.GetArgs())))
	}
}

// isPlainCall reports whether a call has nothing but arguments.
func isPlainCall(node *pg.FuncCall) bool {
	return node.GetOver() == nil && node.GetAggFilter() == nil && len(node.GetAggOrder()) == 0 &&
		!node.GetFuncVariadic() && !node.GetAggStar() && !node.GetAggDistinct()
}

func (t *translation) function(name string, args []operand) *expr.Expr {
	result := t.functions[name](t, args)
	if result == nil {
		panic(noSuchFunction(name, args))
	}
	return result
}

func noSuchFunction(name string, args []operand) refusal {
	return refusef("function %s(%s) does not exist, or is not supported", name, typeNames(args))
}

func typeNames(args []operand) string {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = arg.typeName()
	}
	return strings.Join(types, ", ")
}

// signature is a list of parameters.
type signature []expr.Kind

// fit converts arguments as PostgreSQL does implicitly, or returns nil if they do not fit.
func (t *translation) fit(args []operand, parameters signature) []*expr.Expr {
	if len(args) != len(parameters) {
		return nil
	}
	for i, arg := range args {
		if !arg.untyped && (!sameFamily(arg.typ(), expr.Of(parameters[i])) || rank[arg.typ().Kind] > rank[parameters[i]]) {
			return nil
		}
	}
	values := make([]*expr.Expr, len(args))
	for i, arg := range args {
		values[i] = t.cast(arg, expr.Of(parameters[i]))
	}
	return values
}

// direct is a function that is one Op. Arguments that are left off the end take the defaults.
func direct(op expr.Op, result expr.Kind, parameters signature, defaults ...*expr.Expr) function {
	return func(t *translation, args []operand) *expr.Expr {
		if missing := len(parameters) - len(args); missing > 0 && missing <= len(defaults) {
			for _, value := range defaults[len(defaults)-missing:] {
				args = append(slices.Clip(args), typed(value))
			}
		}
		values := t.fit(args, parameters)
		if values == nil {
			return nil
		}
		return expr.Call(op, expr.Of(result), values...)
	}
}

// firstOf tries overloads in turn.
func firstOf(overloads ...function) function {
	return func(t *translation, args []operand) *expr.Expr {
		for _, overload := range overloads {
			if result := overload(t, args); result != nil {
				return result
			}
		}
		return nil
	}
}

// constantArg returns an argument that engines must know when they write their code.
func constantArg(value *expr.Expr, what string) *expr.Expr {
	if !value.IsValue() {
		panic(refusef("%s must be a constant other than NULL", what))
	}
	return value
}
