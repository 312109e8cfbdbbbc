package translate

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"coal.dev/coal/internal/expr"
)

// split gives the rows of string_to_table.
func (a *activity) split() stream {
	spec := a.Split
	a.needs("a column and a delimiter", spec.Column != "" && spec.Delimiter != "")
	whole := a.scope(a.in.relation).column(spec.Column)
	if !whole.value.Type().IsText() {
		panic(refusef("column %q has type %s, and only text can be split", whole.name, whole.value.Type()))
	}
	text, delimiter, empty := a.text(typed(whole.value)), literalText(spec.Delimiter), expr.String("")
	removed := a.minus(lengthOf(text), lengthOf(textCall(expr.Replace, text, delimiter, empty)))
	pieces := a.plus(a.quotient(removed, expr.Int(int64(utf8.RuneCountInString(spec.Delimiter)))), a.bigint(1))
	filled, fewest := a.is(text, expr.NotEqual, empty), a.bigint(0)
	if spec.KeepEmpty {
		fewest = a.bigint(1)
	}
	rows, copied := a.in.repeated(a.either(filled, pieces, fewest))
	position := a.plus(copied, a.bigint(1))
	added := []column{
		{name: cmp.Or(spec.As, whole.name), value: textCall(expr.SplitPart, text, delimiter, a.as(expr.Integer, position))},
	}
	if spec.PositionAs != "" {
		added = append(added, column{name: spec.PositionAs, value: position})
	}
	s := a.in.then(rows)
	for _, c := range distinctNames(added) {
		if spec.KeepEmpty {
			c.value = a.either(filled, c.value, expr.Null(c.value.Type()))
		}
		s = s.setting(c)
	}
	return s
}

// literalText makes a constant of text that the parser has not seen.
func literalText(text string) *expr.Expr {
	if strings.ContainsRune(text, 0) || !utf8.ValidString(text) {
		panic(refusef("%q must be UTF-8, without NUL", text))
	}
	return expr.String(text)
}

// unpivot repeats each row once for each column, so that the input is read only once.
func (a *activity) unpivot() stream {
	spec := a.Unpivot
	a.needs("columns, nameAs and valueAs", len(spec.Columns) > 0 && spec.NameAs != "" && spec.ValueAs != "")
	var labels []*expr.Expr
	var operands []operand
	for _, c := range a.scope(a.in.relation).named(spec.Columns).columns {
		labels, operands = append(labels, literalText(c.name)), append(operands, c.operand())
	}
	s, values := a.without(spec.Columns).holding(everything, a.unify("unpivot", operands)...)
	rows, position := s.repeated(a.bigint(int64(len(values))))
	s, value := a.choose(s.then(rows), position, values)
	s, label := a.choose(s, position, labels)
	if !spec.KeepNulls {
		s = s.then(s.where(expr.Negation(isNull(value))))
	}
	return s.adding(column{name: spec.NameAs, value: label}, column{name: spec.ValueAs, value: value})
}

// maxChoices keeps an expression from reading more columns than Java lets a method take.
const maxChoices = 64

// choose gives the value at a position, from 0. Among many it chooses in two rounds.
func (t *translation) choose(s stream, position *expr.Expr, values []*expr.Expr) (stream, *expr.Expr) {
	if len(values) > maxChoices {
		var finalists []*expr.Expr
		for group := range slices.Chunk(values, maxChoices) {
			_, finalist := t.choose(s, t.remainder(position, expr.Int(maxChoices)), group)
			finalists = append(finalists, finalist)
		}
		s, values = s.holding(everything, finalists...)
		position = t.quotient(position, expr.Int(maxChoices))
	}
	last := len(values) - 1
	if last == 0 {
		return s, values[0]
	}
	var args []*expr.Expr
	for i, value := range values[:last] {
		args = append(args, t.is(position, expr.Equal, expr.Int(int64(i))), value)
	}
	return s, expr.Call(expr.Case, values[last].Type(), append(args, values[last])...)
}
