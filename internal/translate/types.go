package translate

import (
	"errors"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
)

const maxPrecision = 1000

var kinds = map[string]expr.Kind{
	"bool": expr.Boolean, "int2": expr.SmallInt, "int4": expr.Integer, "int8": expr.BigInt, "numeric": expr.Numeric,
	"float4": expr.Real, "float8": expr.Double, "text": expr.Text, "varchar": expr.Varchar, "bpchar": expr.Char,
	"date": expr.Date, "timestamp": expr.Timestamp, "timestamptz": expr.Instant,
}

// plainTypes need no parser: the serials, which only a table's declaration knows, and the commonest types.
var plainTypes = map[string]expr.Kind{
	"smallserial": expr.SmallInt, "serial": expr.Integer, "bigserial": expr.BigInt,
	"integer": expr.Integer, "bigint": expr.BigInt, "text": expr.Text, "date": expr.Date, "boolean": expr.Boolean,
}

// ParseType reads the PostgreSQL name of a type.
func ParseType(name string) (expr.Type, error) {
	if kind, found := plainTypes[name]; found {
		return expr.Of(kind), nil
	}
	cast, err := catch(func() *pg.TypeCast { return parseExpression("null::" + name).GetTypeCast() })
	if err != nil || cast.GetArg().GetAConst() == nil {
		return expr.Type{}, errors.New("it is not the name of a type")
	}
	return catch(func() expr.Type { return typeOf(cast.GetTypeName()) })
}

func typeOf(node *pg.TypeName) expr.Type {
	name := builtinName(node.GetNames())
	kind, known := kinds[name]
	if len(node.GetArrayBounds()) > 0 {
		panic(unsupported("an array"))
	}
	if !known {
		panic(unsupported("type " + name))
	}
	typ, sizes := expr.Of(kind), modifiers(node)
	switch {
	case len(sizes) == 0 || typ.IsTemporal() && kind != expr.Date:
		return typ
	case kind == expr.Numeric && len(sizes) <= 2:
		precision, scale := sizes[0], append(sizes, 0)[1]
		if precision < 1 || precision > maxPrecision || scale < 0 || scale > precision {
			panic(refusef("numeric(%d,%d) needs a precision from 1 to %d, and a scale from 0 to that",
				precision, scale, maxPrecision))
		}
		return expr.Decimal(precision, scale)
	case (kind == expr.Varchar || kind == expr.Char) && len(sizes) == 1 && sizes[0] > 0:
		typ.Length = sizes[0]
		return typ
	default:
		panic(refusef("type %s cannot have the size %v", kind, sizes))
	}
}

func modifiers(node *pg.TypeName) []int {
	var sizes []int
	for _, modifier := range node.GetTypmods() {
		if modifier.GetAConst().GetIval() == nil {
			panic(refusef("the size of a type must be a whole number"))
		}
		sizes = append(sizes, int(modifier.GetAConst().GetIval().GetIval()))
	}
	return sizes
}

// rank orders the kinds of one family: each converts implicitly to those after it. All texts rank alike.
var rank = map[expr.Kind]int{
	expr.SmallInt: 1, expr.Integer: 2, expr.BigInt: 3, expr.Numeric: 4, expr.Real: 5, expr.Double: 6,
	expr.Date: 1, expr.Timestamp: 2, expr.Instant: 3,
}

func sameFamily(a, b expr.Type) bool {
	return a.Kind == b.Kind || a.IsNumber() && b.IsNumber() || a.IsText() && b.IsText() || a.IsTemporal() && b.IsTemporal()
}

func higher(a, b expr.Type) expr.Kind {
	if rank[b.Kind] > rank[a.Kind] {
		return b.Kind
	}
	return a.Kind
}

// unify converts the branches of a construct to one type, chosen as PostgreSQL does.
func (t *translation) unify(construct string, operands []operand) []*expr.Expr {
	var common *expr.Type
	for _, o := range operands {
		switch {
		case o.untyped:
		case common == nil:
			common = new(o.typ())
		case !sameFamily(*common, o.typ()):
			panic(refusef("%s types %s and %s cannot be matched", construct, common.Kind, o.typeName()))
		case *common != o.typ():
			common = new(expr.Of(higher(*common, o.typ())))
		}
	}
	if common == nil {
		common = new(expr.Of(expr.Text))
	}
	values := make([]*expr.Expr, len(operands))
	for i, o := range operands {
		// A literal is not cut or rounded to its neighbours' size. Beside NULL a char keeps it, for its padding.
		if o.untyped && (common.Kind != expr.Char || !o.value.IsNullConstant()) {
			common = new(expr.Of(common.Kind))
		}
		values[i] = t.cast(o, expr.Of(common.Kind))
	}
	if common.Kind == expr.Numeric && !common.Declared {
		common = new(numericHolding(values))
	}
	for i, value := range values {
		if !operands[i].untyped && operands[i].typ() == *common {
			value = operands[i].value
		}
		values[i] = expr.Call(expr.Cast, *common, value)
	}
	return values
}
