package flow

import (
	"cmp"
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
)

// Branch is one input of a Union or a Voter, with the column that it gives for each of that one's.
type Branch struct {
	Input   Operation
	Columns []expr.ColumnID
}

// Union is an n-ary UNION ALL. The columns at one position of its branches have one type.
type Union struct {
	properties
	Branches []Branch
	// Columns has the output at each position.
	Columns []expr.ColumnID
}

// NewUnion returns a Union, and its column for each position of the given branches.
func NewUnion(branches []Branch) (*Union, []expr.ColumnID) {
	branches = slices.Clone(branches)
	slices.SortStableFunc(branches, func(a, b Branch) int { return cmp.Compare(label(a.Input), label(b.Input)) })
	outputs, position, schema := make([]expr.ColumnID, len(branches[0].Columns)), map[expr.ColumnID]int{}, Schema{}
	for i := range outputs {
		definition := []string{"union"}
		for _, branch := range branches {
			definition = append(definition, string(branch.Columns[i]))
		}
		outputs[i] = generated(definition...)
		position[outputs[i]], schema[outputs[i]] = i, columnAt(branches, i)
	}
	union := &Union{Columns: slices.Sorted(maps.Keys(position))}
	var inputs []Operation
	for _, branch := range branches {
		sorted := make([]expr.ColumnID, len(union.Columns))
		for i, id := range union.Columns {
			sorted[i] = branch.Columns[position[id]]
		}
		union.Branches = append(union.Branches, Branch{Input: branch.Input, Columns: sorted})
		inputs = append(inputs, branch.Input)
	}
	union.properties = identify(KindUnion, inputs, idStrings(union.Columns)...)
	union.schema = schema
	return union, outputs
}

// columnAt describes the column that holds what any of the branches gives at a position.
func columnAt(branches []Branch, position int) Column {
	column := ScopeOf(branches[0].Input).column(branches[0].Columns[position])
	for _, branch := range branches[1:] {
		column.Nullable = column.Nullable || ScopeOf(branch.Input).column(branch.Columns[position]).Nullable
	}
	return column
}

// Wanted returns the branches with only the positions that give wanted columns, and those columns.
func (u *Union) Wanted(wanted ColumnSet) ([]Branch, []expr.ColumnID) {
	pick := func(columns []expr.ColumnID) []expr.ColumnID {
		var picked []expr.ColumnID
		for i, id := range u.Columns {
			if wanted[id] {
				picked = append(picked, columns[i])
			}
		}
		return picked
	}
	branches := make([]Branch, len(u.Branches))
	for i, branch := range u.Branches {
		branches[i] = Branch{Input: branch.Input, Columns: pick(branch.Columns)}
	}
	return branches, pick(u.Columns)
}

// Reads implements Operation.
func (u *Union) Reads(wanted ColumnSet) []ColumnSet {
	branches, _ := u.Wanted(wanted)
	return branchReads(branches)
}

func branchReads(branches []Branch) []ColumnSet {
	reads := make([]ColumnSet, len(branches))
	for i, branch := range branches {
		reads[i] = ColumnSet{}.Add(branch.Columns...)
	}
	return reads
}

// Over implements Operation.
func (u *Union) Over(inputs []Rewrite) Rewrite {
	return u.As(NewUnion(branchesOver(u.Branches, inputs)))
}

func branchesOver(branches []Branch, inputs []Rewrite) []Branch {
	over := make([]Branch, len(inputs))
	for i, input := range inputs {
		over[i] = Branch{Input: input.Op, Columns: input.Columns(branches[i].Columns)}
	}
	return over
}

// As returns the rewrite by which other stands for this union, given its column for each position of this one.
func (u *Union) As(other *Union, outputs []expr.ColumnID) Rewrite {
	return NewRewrite(u, other, func(id expr.ColumnID) expr.ColumnID { return outputs[slices.Index(u.Columns, id)] })
}

func (u *Union) narrow(wanted ColumnSet) Operation {
	branches, _ := u.Wanted(wanted)
	union, _ := NewUnion(branches)
	return union
}
