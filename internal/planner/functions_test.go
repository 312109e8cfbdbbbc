package planner_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/test/shop"
)

func withScore(engine v1alpha1.Engine, change func(*v1alpha1.Function)) *v1alpha1.EtlDesign {
	score := v1alpha1.Function{
		Name: "score", Arguments: []v1alpha1.FunctionArgument{{Name: "n", Type: "integer"}}, Result: "integer",
		Deterministic: true, Body: v1alpha1.FunctionBody{SQL: "n * 424242", Java: "n * 424242"},
	}
	other := *score.DeepCopy()
	other.Name, other.Body = "other", v1alpha1.FunctionBody{SQL: "n", Java: "n"}
	change(&score)
	design := shop.Design(engine)
	design.Spec.Functions = []v1alpha1.Function{score, other}
	return design
}

func callers() requirements {
	return requirements{
		shop.SQL("a", "select id, score(items) from orders"), shop.SQL("b", "select status, score(items) from orders"),
		shop.SQL("c", "select other(items) from orders"), shop.SQL("d", "select score from warehouse.a"),
	}
}

func TestOnlyDeterministicCallsAreShared(t *testing.T) {
	for deterministic, want := range map[bool]int{true: 1, false: 2} {
		g := NewWithT(t)
		design := withScore(v1alpha1.EngineKettle, func(f *v1alpha1.Function) { f.Deterministic = deterministic })
		files, err := replan(t, design, nil, callers()...).Standalone()
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(strings.Count(string(files["flow.ktr"]), "n * 424242")).To(Equal(want))
	}
}

func TestChangingABodyLoadsItsCallersAgain(t *testing.T) {
	g := NewWithT(t)
	first := replan(t, withScore(v1alpha1.EngineDuckDB, func(*v1alpha1.Function) {}), nil, callers()...)
	changed := func(change func(*v1alpha1.Function)) (names []string) {
		for name, now := range fingerprintsOf(replan(t, withScore(v1alpha1.EngineDuckDB, change), first, callers()...)) {
			if now != fingerprintsOf(first)[name] {
				names = append(names, name)
			}
		}
		return names
	}
	g.Expect(changed(func(f *v1alpha1.Function) { f.Body.SQL = "n" })).To(ConsistOf("a", "b", "d"))
	g.Expect(changed(func(f *v1alpha1.Function) { f.CalledOnNull = true })).To(ConsistOf("a", "b", "d"))
	g.Expect(changed(func(f *v1alpha1.Function) { f.Body.Java = "n" })).To(BeEmpty())
}

func TestACallThatTheEngineCannotMakeIsRefused(t *testing.T) {
	for cause, design := range map[string]*v1alpha1.EtlDesign{
		"has no body.sql":  withScore(v1alpha1.EngineDuckDB, func(f *v1alpha1.Function) { f.Body.SQL = "" }),
		"has no body.java": withScore(v1alpha1.EngineKettle, func(f *v1alpha1.Function) { f.Body.Java = "" }),
		"Java reserves":    withScore(v1alpha1.EngineKettle, func(f *v1alpha1.Function) { f.Arguments[0].Name = "new" }),
		"-- coal:":         withScore(v1alpha1.EngineDuckDB, func(f *v1alpha1.Function) { f.Body.SQL = "n\n-- coal: drop" }),
	} {
		g, planned := NewWithT(t), replan(t, design, nil, callers()[1:3]...).Requirements()
		g.Expect(planned[0].Message).To(And(ContainSubstring("function score"), ContainSubstring(cause)))
		g.Expect(planned[1].Accepted).To(BeTrue())
	}
}

func TestASQLBodyStaysWithinItsFunction(t *testing.T) {
	for body, accepted := range map[string]bool{
		"n); SET TimeZone = 'Asia/Tokyo'; SELECT (1": false, "n) + (1": false, "n + 1;": false, "(n": false,
		"n /* open": false, "n || 'open": false, `"n`: false, "$$n": false, "n\x00) + (1": false,
		`len(');' || E'\')' || $q$;)$q$) + "n" /* ; /* ) */ */ -- ;)`:         true,
		"{'a': [n, 1_000][1:2]}.a[1] // 2 ** list_apply([n], lambda x: x)[1]": true,
	} {
		design := withScore(v1alpha1.EngineDuckDB, func(f *v1alpha1.Function) { f.Body.SQL = body })
		caller := replan(t, design, nil, callers()[0]).Requirements()[0]
		if caller.Accepted != accepted || !accepted && !strings.Contains(caller.Message, "not one expression") {
			t.Errorf("%q: accepted is %t: %s", body, caller.Accepted, caller.Message)
		}
	}
}

func TestABadFunctionIsTheDesignsFault(t *testing.T) {
	type function = v1alpha1.Function
	for cause, change := range map[string]func(*function){
		`"lower": its name is that of a built-in`: func(f *function) { f.Name = "lower" },
		`"sum": its name is that of a built-in`:   func(f *function) { f.Name = "sum" },
		`"rank": its name is that of a built-in`:  func(f *function) { f.Name = "rank" },
		`"coalesce": its name is a keyword`:       func(f *function) { f.Name = "coalesce" },
		`"select": its name is a keyword`:         func(f *function) { f.Name = "select" },
		"must be a lower-case letter":             func(f *function) { f.Name = "a(b" },
		`"other" is declared more than once`:      func(f *function) { f.Name = "other" },
		`result "jsonb"`:                          func(f *function) { f.Result = "jsonb" },
		`argument "n": type "money"`:              func(f *function) { f.Arguments[0].Type = "money" },
		"must be a letter":                        func(f *function) { f.Arguments[0].Name = "n, m" },
		`"n" is declared more than once`:          func(f *function) { f.Arguments = append(f.Arguments, f.Arguments...) },
		"needs body.sql, body.java or both":       func(f *function) { f.Body = v1alpha1.FunctionBody{} },
	} {
		design := withScore(v1alpha1.EngineDuckDB, change)
		NewWithT(t).Expect(planner.Plan(design, nil, nil)).Error().To(MatchError(ContainSubstring(cause)))
	}
}
