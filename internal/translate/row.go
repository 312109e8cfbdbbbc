package translate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
)

// row binds a row constructor, or any other expression as a row of one.
func (b binder) row(node *pg.Node) []operand {
	if row := node.GetRowExpr(); row != nil {
		return b.operands(row.GetArgs())
	}
	return []operand{b.operand(node)}
}

// rowTest translates what SQL can ask of a row constructor. It returns nil for any other expression.
func (b binder) rowTest(node *pg.Node) *expr.Expr {
	if test := node.GetNullTest(); test.GetArg().GetRowExpr() != nil {
		var tests []*expr.Expr
		for _, field := range b.row(test.GetArg()) {
			tests = append(tests, negateIf(test.GetNulltesttype() == pg.NullTestType_IS_NOT_NULL, isNull(field.concrete())))
		}
		return expr.AllOf(tests...)
	}
	test := node.GetAExpr()
	if test.GetLexpr().GetRowExpr() == nil {
		return nil
	}
	name, left := builtinName(test.GetName()), b.row(test.GetLexpr())
	switch kind := test.GetKind(); kind {
	case pg.A_Expr_Kind_AEXPR_OP:
		if link := test.GetRexpr().GetSubLink(); link.GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK {
			return b.compareRows(name, left, b.onlyRow(link, len(left)))
		}
		return b.compareRows(name, left, b.otherRow(test.GetRexpr(), left))
	case pg.A_Expr_Kind_AEXPR_IN:
		var tests []*expr.Expr
		for _, item := range test.GetRexpr().GetList().GetItems() {
			tests = append(tests, b.compareRows("=", left, b.otherRow(item, left)))
		}
		return negateIf(name == "<>", expr.AnyOf(tests...))
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		var tests []*expr.Expr
		for i, right := range b.otherRow(test.GetRexpr(), left) {
			tests = append(tests, b.alike(left[i], right))
		}
		return negateIf(kind == pg.A_Expr_Kind_AEXPR_DISTINCT, expr.AllOf(tests...))
	default:
		panic(unsupported(nodeName(test.GetLexpr()) + " here"))
	}
}

func (b binder) otherRow(node *pg.Node, first []operand) []operand {
	if len(first) == 0 || len(node.GetRowExpr().GetArgs()) != len(first) {
		panic(refusef("a row of %d values is compared only with another of as many", len(first)))
	}
	second := b.row(node)
	for _, field := range slices.Concat(first, second) {
		once(field, "a row")
	}
	return second
}

// compareRows goes from left to right, and the first pair that is unequal or NULL decides an order.
func (t *translation) compareRows(name string, left, right []operand) *expr.Expr {
	op := expr.Op(name)
	if len(left) == 0 || len(left) > 1 && !op.IsComparison() {
		panic(refusef("operator %s does not compare rows of %d values", name, len(left)))
	}
	last := len(left) - 1
	result := t.infix(name, left[last], right[last])
	if result.Type().Kind != expr.Boolean {
		panic(refusef("operator %s gives no boolean", name))
	}
	for i := last - 1; i >= 0; i-- {
		equal := t.compare(expr.Equal, once(left[i], "a row"), right[i])
		switch op {
		case expr.Equal:
			result = expr.AllOf(equal, result)
		case expr.NotEqual:
			result = expr.AnyOf(expr.Negation(equal), result)
		default:
			result = expr.AnyOf(t.compare(expr.Op(name[:1]), left[i], right[i]), expr.AllOf(equal, result))
		}
	}
	return result
}
