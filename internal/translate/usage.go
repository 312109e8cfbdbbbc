package translate

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// Usage is what a cube needs of a star schema.
type Usage struct {
	Columns  []Reference
	Measures []Measure
}

// Reference is a column, with the foreign keys that lead to it from a fact.
type Reference struct {
	Path   []*flow.ForeignKey
	Column string
}

// Measure is one of a cube's.
type Measure struct {
	Name string
	// Summed is nil unless the measure adds up what takes computing, and is safe to compute on every row of the fact.
	Summed *Summed
}

// Summed is the expression that a measure adds up.
type Summed struct {
	star       *star
	expression *pg.Node
	value      *expr.Expr
}

// Usage lists what a cube on one of the sources reads. It leaves out whatever does not resolve, so it also serves
// for a cube that was written for earlier sources.
func (c Catalog) Usage(cube Cube) Usage {
	s := &star{translation: &translation{catalog: c, functions: c.functions()}, used: map[flow.Role]path{}}
	s.fact = c.Sources[cube.Fact].Table
	expressions := slices.Clone(cube.Filters)
	for _, named := range slices.Concat(cube.Dimensions, cube.Measures) {
		expressions = append(expressions, named.Expression)
	}
	var usage Usage
	for _, text := range expressions {
		node, _ := catch(func() *pg.Node { return parseExpression(text) })
		eachColumn(node, func(column *pg.ColumnRef) {
			if reference, err := catch(func() Reference { return s.reference(column) }); err == nil {
				usage.Columns = append(usage.Columns, reference)
			}
		})
	}
	for _, measure := range cube.Measures {
		summed, _ := catch(func() *Summed { return s.summed(measure.Expression) })
		usage.Measures = append(usage.Measures, Measure{measure.Name, summed})
	}
	return usage
}

func eachColumn(node *pg.Node, do func(*pg.ColumnRef)) {
	visit(node, func(part proto.Message) bool {
		column, isColumn := part.(*pg.ColumnRef)
		if isColumn {
			do(column)
		}
		return !isColumn
	})
}

func (s *star) reference(column *pg.ColumnRef) Reference {
	written := names(column.GetFields())
	return Reference{Path: s.resolve(written), Column: written[len(written)-1]}
}

func (s *star) summed(measure string) *Summed {
	call := parseExpression(measure).GetFuncCall()
	if builtinName(call.GetFuncname()) != "sum" || !isPlainCall(call) || len(call.GetArgs()) != 1 {
		return nil
	}
	bind, argument := binder{translation: s.translation, find: s.column}, call.GetArgs()[0]
	value, readsClock := bind.value(argument), false
	value.Walk(func(part *expr.Expr) { readsClock = readsClock || part.Op() == expr.Now })
	if len(value.Args()) == 0 || !value.Movable() || readsClock || value.Type().Scaling == expr.Quotient {
		return nil
	}
	if !expr.Same(bind.value(parseExpression(deparse(argument))), value) { // The library can drop parentheses.
		return nil
	}
	return &Summed{star: s, expression: argument, value: value}
}

// Same reports whether neither is nil, and they are spellings of one expression.
func (s *Summed) Same(other *Summed) bool {
	return s != nil && other != nil && expr.Same(s.value, other.value)
}

// SQL writes the expression over columns with other names.
func (s *Summed) SQL(name func(Reference) string) string {
	expression := proto.CloneOf(s.expression)
	eachColumn(expression, func(column *pg.ColumnRef) {
		column.Fields = []*pg.Node{pg.MakeStrNode(name(s.star.reference(column)))}
	})
	return deparse(expression)
}

// deparse returns the text of an expression, or one that does not parse.
func deparse(expression *pg.Node) string {
	tree, _ := pg.Parse("select 1") // It gives the tree the parser's version.
	tree.GetStmts()[0].GetStmt().GetSelectStmt().GetTargetList()[0].GetResTarget().Val = expression
	text, _ := pg.Deparse(tree)
	return strings.TrimPrefix(text, "SELECT ")
}
