package translate

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
)

func (b binder) operator(node *pg.A_Expr) operand {
	name := builtinName(node.GetName())
	switch {
	case node.GetKind() != pg.A_Expr_Kind_AEXPR_OP:
		return typed(b.construct(node, name))
	case node.GetLexpr() == nil:
		value := b.operand(node.GetRexpr())
		if value.interval != nil && name == "-" {
			return operand{interval: b.negated(value.interval)}
		}
		return typed(b.prefix(name, value))
	}
	left, right := b.operand(node.GetLexpr()), b.operand(node.GetRexpr())
	if result := b.intervalArithmetic(expr.Op(name), left, right); result != nil {
		return operand{interval: result}
	}
	return typed(b.infix(name, left, right))
}

// compared binds the operands of a construct that only compares them.
func (b binder) compared(first *pg.Node, others ...*pg.Node) (operand, []operand) {
	all := b.lengths(b.operands(append([]*pg.Node{first}, others...))...)
	return all[0], all[1:]
}

// construct translates the operators that SQL writes in words.
func (b binder) construct(node *pg.A_Expr, name string) *expr.Expr {
	switch kind := node.GetKind(); kind {
	case pg.A_Expr_Kind_AEXPR_LIKE, pg.A_Expr_Kind_AEXPR_ILIKE, pg.A_Expr_Kind_AEXPR_SIMILAR:
		return b.infix(name, b.operand(node.GetLexpr()), b.operand(node.GetRexpr()))
	case pg.A_Expr_Kind_AEXPR_IN:
		return negateIf(name == "<>", b.in(b.compared(node.GetLexpr(), node.GetRexpr().GetList().GetItems()...)))
	case pg.A_Expr_Kind_AEXPR_BETWEEN, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN,
		pg.A_Expr_Kind_AEXPR_BETWEEN_SYM, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		value, bounds := b.compared(node.GetLexpr(), node.GetRexpr().GetList().GetItems()...)
		between := b.between(value, bounds[0], bounds[1])
		if strings.HasSuffix(name, "SYMMETRIC") {
			between = expr.AnyOf(between, b.between(value, bounds[1], bounds[0]))
		}
		return negateIf(strings.HasPrefix(name, "NOT"), between)
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		left, right := b.compared(node.GetLexpr(), node.GetRexpr())
		return negateIf(kind == pg.A_Expr_Kind_AEXPR_DISTINCT, b.alike(left, right[0]))
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		return b.nullIf(once(b.operand(node.GetLexpr()), "NULLIF"), b.operand(node.GetRexpr()))
	default:
		return b.quantified(node, name)
	}
}

// alike is IS NOT DISTINCT FROM.
func (t *translation) alike(left, right operand) *expr.Expr {
	repeatable("IS DISTINCT FROM", left.concrete(), right.concrete())
	bothNull := expr.AllOf(expr.Test(expr.IsNull, left.value), expr.Test(expr.IsNull, right.value))
	return expr.Test(expr.Coalesce, t.compare(expr.Equal, left, right), bothNull)
}

func noSuchOperator(name string, left, right operand) refusal {
	return refusef("operator %s %s %s does not exist, or is not supported", left.typeName(), name, right.typeName())
}

func (t *translation) prefix(name string, value operand) *expr.Expr {
	switch {
	case name == "+" && value.typ().IsNumber():
		return value.value
	case name == "-" && value.typ().IsNumber():
		return t.signed(expr.Negate, value.value)
	default:
		panic(refusef("operator %s %s does not exist, or is not supported", name, value.typeName()))
	}
}

// signed applies Negate or Abs, which keep their argument's type.
func (t *translation) signed(op expr.Op, value *expr.Expr) *expr.Expr {
	typ := value.Type()
	if typ.Kind == expr.Real {
		return t.convert(t.signed(op, t.convert(value, expr.Of(expr.Double))), typ)
	}
	typ.Declared = false
	return expr.Call(op, typ, value)
}

func (t *translation) infix(name string, left, right operand) *expr.Expr {
	switch op := expr.Op(name); name {
	case "=", "<>", "<", "<=", ">", ">=":
		both := t.lengths(left, right)
		return t.compare(op, both[0], both[1])
	case "+", "-", "*", "/", "%":
		if moved := t.timeArithmetic(op, left, right); moved != nil {
			return moved
		}
		return t.arithmetic(op, left, right)
	case "&", "|", "#":
		a, b := t.resolve(name, left, right)
		if !a.Type().IsInteger() || !b.Type().IsInteger() {
			panic(noSuchOperator(name, left, right))
		}
		return expr.Call(op, expr.Of(higher(a.Type(), b.Type())), a, b)
	case "^":
		return t.function("power", []operand{left, right})
	case "^@":
		return t.function("starts_with", []operand{left, right})
	case "~", "!~", "~*", "!~*":
		return t.regexOperator(name, left, right)
	case "||":
		if !left.typ().IsText() && !right.typ().IsText() {
			panic(noSuchOperator(name, left, right))
		}
		return textCall(expr.Concat, t.text(left), t.text(right))
	case "~~", "!~~", "~~*", "!~~*":
		return negateIf(name[0] == '!', t.like(left, right, strings.HasSuffix(name, "*")))
	default:
		panic(noSuchOperator(name, left, right))
	}
}

// resolve gives an untyped operand the kind of the other, and checks that the two are of one family.
func (t *translation) resolve(name string, left, right operand) (a, b *expr.Expr) {
	switch {
	case left.interval != nil || right.interval != nil:
	case left.untyped && !right.untyped:
		return t.cast(left, expr.Of(right.typ().Kind)), right.value
	case right.untyped:
		return left.value, t.cast(right, expr.Of(left.typ().Kind))
	case sameFamily(left.typ(), right.typ()):
		return left.value, right.value
	}
	panic(noSuchOperator(name, left, right))
}

// promote converts two numbers to integers, numerics or doubles alike.
func (t *translation) promote(a, b *expr.Expr) (*expr.Expr, *expr.Expr) {
	switch {
	case a.Type().IsFloat() || b.Type().IsFloat():
		return t.convert(a, expr.Of(expr.Double)), t.convert(b, expr.Of(expr.Double))
	case a.Type().IsInteger() && b.Type().IsInteger():
		return a, b
	default:
		return toNumeric(a), toNumeric(b)
	}
}

func (t *translation) arithmetic(op expr.Op, left, right operand) *expr.Expr {
	a, b := t.resolve(string(op), left, right)
	result := expr.Of(higher(a.Type(), b.Type()))
	if !result.IsNumber() || result.IsFloat() && op == expr.Modulo {
		panic(noSuchOperator(string(op), left, right))
	}
	reals := a.Type().Kind == expr.Real && b.Type().Kind == expr.Real
	a, b = t.promote(a, b)
	switch {
	case reals: // Rounding a double's result gives exactly a real's.
		return t.convert(expr.Call(op, a.Type(), a, b), result)
	case result.IsFloat():
		return expr.Call(op, a.Type(), a, b)
	case result.IsInteger():
		return expr.Call(op, result, a, b)
	default:
		return expr.Call(op, numericResult(op, a.Type(), b.Type()), a, b)
	}
}

// comparable converts two operands to one family, with as few casts of columns as will do.
func (t *translation) comparable(name string, left, right operand) (a, b *expr.Expr) {
	a, b = t.resolve(name, left, right)
	switch {
	case a.Type().IsText():
		return t.comparableText(a, b), t.comparableText(b, a)
	case a.Type().Kind == b.Type().Kind:
		return a, b
	case a.Type().IsNumber():
		return t.promote(a, b)
	}
	a, b = asDateIfMidnight(a, b), asDateIfMidnight(b, a)
	kind := higher(a.Type(), b.Type())
	return t.convertTime(a, kind), t.convertTime(b, kind)
}

// comparableText drops a varchar's trailing spaces beside a char. It also gives all constants one type, so
// that a predicate is the same whichever kind of text it is about.
func (t *translation) comparableText(value, other *expr.Expr) *expr.Expr {
	if value.Type().Kind == expr.Varchar && other.Type().Kind == expr.Char {
		value = t.convert(value, expr.Of(expr.Char))
	}
	if value.IsValue() {
		return expr.String(value.Value())
	}
	return value
}

func (t *translation) compare(op expr.Op, left, right operand) *expr.Expr {
	a, b := t.comparable(string(op), left, right)
	return expr.Test(op, a, b)
}

func (t *translation) between(value, low, high operand) *expr.Expr {
	once(value, "BETWEEN")
	return expr.AllOf(t.compare(expr.GreaterOrEqual, value, low), t.compare(expr.LessOrEqual, value, high))
}

func (t *translation) in(value operand, items []operand) *expr.Expr {
	t.unifyConstants(value, items)
	return t.oneOf(value, items)
}

// oneOf compares a value with each item, and gathers the constants among them into lists.
func (t *translation) oneOf(value operand, items []operand) *expr.Expr {
	once(value, "IN")
	var tests []*expr.Expr
	var lists [][]*expr.Expr
	listOf := map[string]int{}
	for _, item := range items {
		a, b := t.comparable("=", value, item)
		if !b.IsValue() {
			tests = append(tests, expr.Test(expr.Equal, a, b))
			continue
		}
		if _, found := listOf[a.Key()]; !found {
			listOf[a.Key()], lists = len(lists), append(lists, []*expr.Expr{a})
		}
		lists[listOf[a.Key()]] = append(lists[listOf[a.Key()]], b)
	}
	for _, list := range lists {
		tests = append(tests, expr.Test(expr.In, list...))
	}
	return expr.AnyOf(tests...)
}

// unifyConstants follows PostgreSQL, which reads several items that have no column as the type that they have in
// common with the value: so a real is compared with 0.1 as a real, and a date with a literal's time of day if
// another item is a timestamp.
func (t *translation) unifyConstants(value operand, items []operand) {
	common := expr.Of(value.typ().Kind)
	var constants []*operand
	for i, item := range items {
		if len(expr.Columns(item.concrete())) == 0 && (item.untyped || sameFamily(common, item.typ())) {
			constants = append(constants, &items[i])
			if !item.untyped {
				common = expr.Of(higher(common, item.typ()))
			}
		}
	}
	if len(constants) > 1 && !value.untyped {
		for _, constant := range constants {
			*constant = typed(t.cast(*constant, common))
		}
	}
}

// nullIf has the type that its first argument is given for the comparison.
func (t *translation) nullIf(left, right operand) *expr.Expr {
	value, other := t.resolve("=", left, right)
	switch typ := value.Type(); {
	case typ.IsNumber() && !typ.IsFloat():
		value, _ = t.promote(value, other)
	case typ.Kind == expr.Varchar && other.Type().Kind == expr.Char:
		value = t.convert(value, expr.Of(expr.Char))
	case typ.Kind == expr.Varchar, typ.Kind == expr.Char && other.Type().Kind == expr.Text:
		value = t.text(typed(value))
	}
	return expr.Call(expr.Case, value.Type(), t.compare(expr.Equal, left, right), expr.Null(value.Type()), value)
}
