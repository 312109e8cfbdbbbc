package cost

import (
	"slices"

	"coal.dev/coal/internal/expr"
)

// The classic guesses at the share of rows that a predicate keeps.
const (
	rangeShare = 1.0 / 3
	likeShare  = 0.1
	nullShare  = 0.1
	otherShare = 0.5
)

// apply narrows the statistics by a filter. A filter that reads a weaker one keeps the rows that it would
// keep alone, not a share of a share.
func (s *statistics) apply(predicates []*expr.Expr) {
	before := s.selectivity(s.facts)
	s.facts = expr.Set(append(slices.Clone(s.facts), predicates...)...)
	for i := len(s.facts) - 1; i >= 0; i-- {
		if others := slices.Delete(slices.Clone(s.facts), i, i+1); expr.Implies(others, s.facts[i]) {
			s.facts = others
		}
	}
	if before > 0 {
		s.rows *= min(s.selectivity(s.facts)/before, 1)
	}
}

func (s *statistics) selectivity(predicates []*expr.Expr) float64 {
	share := 1.0
	for _, predicate := range predicates {
		share *= s.share(predicate)
	}
	return share
}

func (s *statistics) share(predicate *expr.Expr) float64 {
	args := predicate.Args()
	switch predicate.Op() {
	case expr.And:
		return s.selectivity(args)
	case expr.Or:
		none := 1.0
		for _, branch := range args {
			none *= 1 - s.share(branch)
		}
		return 1 - none
	case expr.Not:
		return 1 - s.share(args[0])
	case expr.Equal:
		return s.equalShare(args[0], args[1])
	case expr.NotEqual:
		return 1 - s.equalShare(args[0], args[1])
	case expr.In:
		return min(float64(len(args)-1)*s.equalShare(args[0], args[1]), 1-nullShare)
	case expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual:
		return rangeShare
	case expr.Like:
		return likeShare
	case expr.IsNull:
		return nullShare
	default:
		return otherShare
	}
}

func (s *statistics) equalShare(a, b *expr.Expr) float64 {
	return 1 / max(s.domainOf(a).values, s.domainOf(b).values, 2)
}
