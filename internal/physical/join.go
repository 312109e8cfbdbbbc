package physical

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/cost"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

func (b *builder) join(op *flow.Join, wanted flow.ColumnSet) stream {
	return b.joinTree(op, b.sizes.JoinOrder(op), wanted)
}

// joinTree returns a stream with at least the wanted columns, all of which the tree covers.
func (b *builder) joinTree(op *flow.Join, tree *cost.JoinTree, wanted flow.ColumnSet) stream {
	if tree.First == nil {
		input := b.built[op.Side(tree.Role).Input.ID()]
		side := stream{step: input.step, fields: fields{}}
		for id, field := range input.fields {
			side.fields[tree.Role.Column(id)] = field
		}
		return side
	}
	carried := wanted.With(expr.Columns(tree.Residual...)...)
	first, second := b.joinInput(op, tree, 0, carried), b.joinInput(op, tree, 1, carried)
	clash := slices.ContainsFunc(second.step.Fields, func(field Field) bool {
		return hasName(first.step.Fields, field.Name)
	})
	if clash || first.step == second.step {
		second = b.keep(second, flow.ColumnSet{}.Add(slices.Collect(maps.Keys(second.fields))...), first.step.Fields)
	}

	join, available := &Join{Left: tree.Left}, first.fields.clone()
	for _, key := range tree.Keys {
		join.Keys = append(join.Keys, KeyPair{
			first.fields.of(flow.ColumnOf(key[0])).Name, second.fields.of(flow.ColumnOf(key[1])).Name,
		})
	}
	for id, field := range second.fields {
		field.Nullable = field.Nullable || tree.Left
		available[id] = field
	}
	if len(tree.Residual) > 0 {
		join.Residual = available.condition(tree.Residual)
	}
	return b.add(join, available, wanted, tree.Rows, first, second)
}

// joinInput builds the first (0) or second (1) input of a binary join, with its keys as fields.
func (b *builder) joinInput(op *flow.Join, tree *cost.JoinTree, which int, carried flow.ColumnSet) stream {
	subtree := []*cost.JoinTree{tree.First, tree.Second}[which]
	carried = carried.With()
	maps.DeleteFunc(carried, func(id expr.ColumnID, _ bool) bool { return !subtree.Covers(id) })
	var keys []*expr.Expr
	for _, key := range tree.Keys {
		keys = append(keys, key[which])
	}
	return b.prepare(b.joinTree(op, subtree, carried.With(expr.Columns(keys...)...)), keys, carried)
}
