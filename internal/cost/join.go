package cost

import (
	"maps"
	"slices"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// JoinTree is an n-ary join as joins of two inputs. A leaf has a Role, and any other node First and Second.
type JoinTree struct {
	Role          flow.Role
	First, Second *JoinTree
	// Left marks a left join. Its Second is a leaf.
	Left bool
	// Keys are pairs of expressions, over First and over Second, that must be equal; Residual is the rest of
	// the condition. Both read the columns of the n-ary join, and leave out equalities that hold already.
	Keys     [][2]*expr.Expr
	Residual []*expr.Expr
	// Pairs estimates the matches on Keys alone, and Rows the result.
	Pairs, Rows float64

	roles []flow.Role
}

// Covers reports whether a column of the n-ary join comes from under this node.
func (t *JoinTree) Covers(id expr.ColumnID) bool { return slices.Contains(t.roles, flow.RoleOf(id)) }

// joinPlanner orders a join greedily: always the smallest result next, and a cross product only as a last resort.
type joinPlanner struct {
	stats   *statistics
	trees   []*JoinTree
	pending []*expr.Expr
}

func (e *Estimator) join(join *flow.Join) *statistics {
	stats := &statistics{columns: map[expr.ColumnID]domain{}, equal: flow.Equalities{}}
	planner := joinPlanner{stats: stats, pending: join.Conditions}
	var optional []flow.Side
	for _, side := range join.Sides {
		stats.absorb(side, e.of(side.Input))
		if side.Optional {
			optional = append(optional, side)
		} else {
			planner.trees = append(planner.trees, e.leaf(side))
		}
	}
	for len(planner.trees) > 1 {
		planner.joinSmallest()
	}
	tree := planner.trees[0]
	for len(optional) > 0 {
		next := slices.IndexFunc(optional, func(side flow.Side) bool {
			return expr.AllOf(side.On...).ReadsOnly(func(id expr.ColumnID) bool { return tree.Covers(id) || side.Role.Owns(id) })
		})
		tree = planner.pair(tree, e.leaf(optional[next]), optional[next].On)
		tree.Left, tree.Rows = true, max(tree.Rows, tree.First.Rows)
		optional = slices.Delete(optional, next, next+1)
	}
	stats.order, stats.rows = tree, tree.Rows
	return stats
}

func (e *Estimator) leaf(side flow.Side) *JoinTree {
	return &JoinTree{Role: side.Role, Rows: e.Rows(side.Input), roles: []flow.Role{side.Role}}
}

// absorb carries what is known of a side's input over to the join's columns.
func (s *statistics) absorb(side flow.Side, input *statistics) {
	for id, d := range input.columns {
		d.origin = string(side.Role) + "/" + d.origin
		s.columns[side.Role.Column(id)] = d
	}
	if side.Optional {
		return
	}
	for id, parent := range input.equal {
		s.equal[side.Role.Column(id)] = side.Role.Column(parent)
	}
	s.facts = append(s.facts, flow.RenameAll(input.facts, side.Role.Column)...)
}

func (p *joinPlanner) joinSmallest() {
	var best *JoinTree
	for i, first := range p.trees {
		for _, second := range p.trees[:i] {
			tree := p.pair(first, second, p.pending)
			if best == nil || keyed(tree) && !keyed(best) || keyed(tree) == keyed(best) && tree.Pairs < best.Pairs {
				best = tree
			}
		}
	}
	if best.First.Rows < best.Second.Rows { // Engines build on the second input.
		best = p.pair(best.Second, best.First, p.pending)
	}
	p.trees = slices.DeleteFunc(p.trees, func(tree *JoinTree) bool { return tree == best.First || tree == best.Second })
	p.trees = append(p.trees, best)
	p.pending = slices.DeleteFunc(slices.Clone(p.pending), func(condition *expr.Expr) bool {
		return condition.ReadsOnly(best.Covers)
	})
	for _, key := range best.Keys {
		if key[0].Op() == expr.Column && key[1].Op() == expr.Column {
			p.stats.equal.Equate(key[0].Column(), key[1].Column())
		}
	}
}

func keyed(tree *JoinTree) bool { return len(tree.Keys) > 0 }

// pair joins two trees under those of the conditions that read nothing else.
func (p *joinPlanner) pair(first, second *JoinTree, conditions []*expr.Expr) *JoinTree {
	tree := &JoinTree{First: first, Second: second, roles: slices.Concat(first.roles, second.roles)}
	var equal flow.Equalities
	var firstDomains, secondDomains []domain
	for _, condition := range conditions {
		if !condition.ReadsOnly(tree.Covers) {
			continue
		}
		key, isKey := keyOf(condition, first, second)
		if !isKey {
			tree.Residual = append(tree.Residual, condition)
			continue
		}
		if equal == nil {
			equal = maps.Clone(p.stats.equal)
		}
		if a, b, plain := flow.EquatedColumns(condition); !plain || equal.Equate(a, b) {
			tree.Keys = append(tree.Keys, key)
			firstDomains = append(firstDomains, p.stats.domainOf(key[0]))
			secondDomains = append(secondDomains, p.stats.domainOf(key[1]))
		}
	}
	tree.Pairs = min(first.Rows*second.Rows/keyValues(firstDomains, secondDomains), maxRows)
	tree.Rows = tree.Pairs * p.stats.selectivity(tree.Residual)
	return tree
}

// keyValues estimates how many values the key of a join takes. A key of several columns that is wholly of one
// origin, on both sides, is taken to refer to the smaller of them.
func keyValues(first, second []domain) float64 {
	mixed := func(domains []domain) bool {
		return slices.ContainsFunc(domains, func(d domain) bool { return d.origin != domains[0].origin })
	}
	if len(first) > 1 && !mixed(first) && !mixed(second) {
		return min(combinations(first), combinations(second))
	}
	return max(combinations(first), combinations(second))
}

func keyOf(condition *expr.Expr, first, second *JoinTree) ([2]*expr.Expr, bool) {
	if condition.Op() != expr.Equal || condition.Volatile() {
		return [2]*expr.Expr{}, false
	}
	a, b := condition.Args()[0], condition.Args()[1]
	if !a.ReadsOnly(first.Covers) {
		a, b = b, a
	}
	reads := func(e *expr.Expr, tree *JoinTree) bool { return len(expr.Columns(e)) > 0 && e.ReadsOnly(tree.Covers) }
	return [2]*expr.Expr{a, b}, reads(a, first) && reads(b, second)
}
