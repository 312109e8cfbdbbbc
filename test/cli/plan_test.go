package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestPlanNeedsNoSecretAndShowsRefusals(t *testing.T) {
	p := newProject(t)
	p.remove("db.yaml")
	p.Expect(p.coal(0, "plan").Stdout).To(And(ContainSubstring("ids"), ContainSubstring("total")))

	p.require("typo", "select itmes from orders")
	said := p.coal(1, "plan", "-o", "json")
	p.Expect(said).To(complaining(`typo was refused: .*itmes`))
	var plan struct {
		Operations []struct {
			Kind         string
			Requirements []string
		}
		Requirements []struct{ Accepted bool }
	}
	p.Expect(json.Unmarshal([]byte(said.Stdout), &plan)).To(Succeed())
	p.Expect(plan.Operations).To(
		ContainElement(And(HaveField("Kind", "source"), HaveField("Requirements", ConsistOf("ids", "total")))))
	p.Expect(plan.Requirements).To(
		HaveExactElements(HaveField("Accepted", true), HaveField("Accepted", true), HaveField("Accepted", false)))
}

func TestPlanReadsStandardInput(t *testing.T) {
	p := newProject(t)
	p.Expect(p.start("plan", "-f", "-", "-f", p.path("total.yaml")).exits(0).Stdout).To(ContainSubstring("total"))
}

func TestAStoredDesignDecidesWhoHoldsATable(t *testing.T) {
	p, out := newProject(t), t.TempDir()
	p.coal(0, "export", "--format", "design", "--out", out)
	p.require("early", "select id from orders", "table: total")
	p.Expect(p.coal(1, "plan")).To(complaining("total was refused"))
	p.Expect(p.coal(1, "plan", "--from", filepath.Join(out, "design.json"))).To(complaining("early was refused"))
}

func TestExportWritesEachFormatWithoutCredentials(t *testing.T) {
	p := newProject(t)
	for format, file := range map[string]string{"design": "design.json", "kettle": "main.kjb", "sql": ".sql"} {
		paths := strings.Fields(p.coal(0, "export", "--format", format, "--out", filepath.Join(t.TempDir(), "new")).Stdout)
		p.Expect(paths).To(ContainElement(HaveSuffix(file)))
		for _, path := range paths {
			p.Expect(os.ReadFile(path)).To(And(Not(BeEmpty()), Not(ContainSubstring(password))))
		}
	}
}

func TestBadUsageExitsWith2(t *testing.T) {
	p := newProject(t)
	p.Expect(p.start("plan").exits(2)).To(complaining(`"filename" not set`))
	for cause, arguments := range map[string][]string{
		`unknown command "pln"`:     {"pln"},
		`unknown command "extra"`:   {"plan", "extra"},
		"unknown flag: --fast":      {"run", "--fast"},
		`want one of duckdb\|`:      {"run", "--engine", "steam"},
		`want one of json\|text`:    {"plan", "-o", "pdf"},
		`"noon" for "--at"`:         {"run", "--at", "noon"},
		`"out" not set`:             {"export"},
		"is for the engine DuckDB":  {"export", "--format", "sql", "--engine", "kettle", "--out", t.TempDir()},
		"absent.yaml: no such file": {"plan", "-f", "absent.yaml"},
		"ids.yaml: ":                {"plan", "--from", p.path("ids.yaml")},
	} {
		p.Expect(p.coal(2, arguments...)).To(And(complaining(cause), HaveField("Stdout", "")))
	}

	p.edit("design.yaml", "{connection: dw}", "{connection: nowhere}")
	p.Expect(p.coal(2, "run")).To(complaining(`design.yaml: EtlDesign "shop": .*nowhere`))
	p.edit("ids.yaml", "sql:", "query:")
	p.Expect(p.coal(2, "plan")).To(complaining(`ids.yaml: .*unknown field "spec.query"`))
}
