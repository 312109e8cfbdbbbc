package expr

import "strings"

// String returns the expression for people to read. It is not for an engine to run.
func (e *Expr) String() string { return e.Describe(func(id ColumnID) string { return string(id) }) }

// Describe is String with other names for the columns.
func (e *Expr) Describe(name func(ColumnID) string) string {
	args := make([]string, len(e.args))
	for i, arg := range e.args {
		args[i] = arg.Describe(name)
		if precedence[arg.op] > 0 && precedence[arg.op] <= precedence[e.op] {
			args[i] = "(" + args[i] + ")"
		}
	}
	switch {
	case e.op == Column:
		return name(e.Column())
	case e.op == Constant:
		return e.describeConstant()
	case e.op == Invoke:
		return e.args[0].function.Name + "(" + strings.Join(args[1:], ", ") + ")"
	case e.op == Not:
		return "not " + args[0]
	case e.op == IsNull:
		return args[0] + " is null"
	case e.op == In:
		return args[0] + " in (" + strings.Join(args[1:], ", ") + ")"
	case e.op == Cast && e.typ.Kind == Numeric && !e.typ.Declared && !e.fallible:
		return args[0] // A widening that nobody wrote.
	case e.op == Cast:
		return "cast(" + args[0] + " as " + e.typ.String() + ")"
	case precedence[e.op] > 0:
		return strings.Join(args, " "+string(e.op)+" ")
	default:
		return string(e.op) + "(" + strings.Join(args, ", ") + ")"
	}
}

func (e *Expr) describeConstant() string {
	switch {
	case e.nullable:
		return "null"
	case e.typ.IsNumber() || e.typ.Kind == Boolean:
		return e.value
	default:
		return "'" + strings.ReplaceAll(e.value, "'", "''") + "'"
	}
}

var precedence = map[Op]int{
	Or: 1, And: 2, Not: 3, IsNull: 4,
	Equal: 5, NotEqual: 5, Less: 5, LessOrEqual: 5, Greater: 5, GreaterOrEqual: 5, In: 5, Like: 5,
	Concat: 6, BitAnd: 6, BitOr: 6, BitXor: 6, Add: 7, Subtract: 7, Multiply: 8, Divide: 8, Modulo: 8,
}
