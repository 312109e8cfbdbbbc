package flows

import "fmt"

// inequalities joins values of every type by their order alone. Engines have other algorithms for one such
// condition, for two, and for a disjunction.
func inequalities() *Suite {
	s := newSuite()
	const side = "(select *, k / 7.0 as q from awkward)"
	s.awkward(40)
	conditions := []string{
		"a.n < b.q", "a.k >= b.u", "a.z <= b.z and a.z >= b.z", "a.f > b.f and a.s < b.s", "a.q < b.q and a.big > b.big",
		"a.z <> b.z", "a.s = b.s or a.s is null or b.s is null", "a.z is not distinct from b.z", "a.b", "b.b and a.d < b.d",
	}
	for i, condition := range conditions {
		for _, kind := range []string{"inner", "left"} {
			s.agree(fmt.Sprint(kind, i),
				fmt.Sprintf("select a.id, b.id as other from %s a %s join %[1]s b on %[3]s", side, kind, condition))
		}
	}
	return s
}
