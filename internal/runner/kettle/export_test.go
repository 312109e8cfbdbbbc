package kettle_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/api/v1alpha1"
)

// runExport does what docs/kettle.md tells a user to, on a JVM with an unhelpful zone, locale and charset.
func (b *bench) runExport() (output string, err error) {
	config, home := b.conn.Config(), scratch(b.t)
	files := b.plan().Files
	for _, connection := range []string{"origin", "dw"} {
		files[".kettle/kettle.properties"] = fmt.Appendf(files[".kettle/kettle.properties"],
			"coal.%s.host=%s\ncoal.%[1]s.port=%[3]d\n"+
				"coal.%[1]s.database=%[4]s\ncoal.%[1]s.user=%[5]s\ncoal.%[1]s.folder=%[6]s\n",
			connection, config.Host, config.Port, config.Database, config.User, b.endpoint.Folder)
	}
	b.Expect(os.Mkdir(filepath.Join(home, ".kettle"), 0o700)).To(Succeed())
	for name, content := range files {
		b.Expect(os.WriteFile(filepath.Join(home, name), content, 0o600)).To(Succeed())
	}
	kitchen := exec.CommandContext(b.t.Context(), filepath.Join(os.Getenv("PDI_HOME"), "kitchen.sh"), "-file=main.kjb")
	kitchen.Dir = home
	kitchen.Env = append(os.Environ(), "KETTLE_HOME="+home,
		"OPT=-Duser.timezone=Pacific/Chatham -Duser.language=tr -Duser.country=TR "+
			"-Dfile.encoding=ISO-8859-9 -DPENTAHO_METASTORE_FOLDER="+home)
	printed, err := kitchen.CombinedOutput()
	return string(printed), err
}

func TestExportRunsWithoutCoal(t *testing.T) {
	b := onKettle(t)
	b.table("t", `select i, (array['', 'ıi日', null])[i] as s, 1.50 as n,
		timestamptz '2024-09-28 14:15:00.5Z' as at from generate_series(1, 3) i`)
	const table, query = `Top "3" ${a}`, `select i, upper(s) as "S é", n, at, at < now() as past from t`
	b.reports[table] = query
	for range 2 {
		output, err := b.runExport()
		b.Expect(err).NotTo(HaveOccurred(), output)
		b.expectTable(table, query)
		b.sql("update t set n = n + 1")
	}
	b.Expect(b.lines(`select table_name || ' ' || column_name
		from information_schema.columns where table_schema = 'marts'`)).
		To(ConsistOf(table+" i", table+" S é", table+" n", table+" at", table+" past"))

	b.sql("create table marts.theirs as select 42 as i")
	b.reports["theirs"] = "select i from t"
	output, err := b.runExport()
	b.Expect(err).To(HaveOccurred())
	b.Expect(output).To(ContainSubstring("table marts.theirs exists, and this job did not make it"))
	b.expectTable("theirs", "select 42")
	b.Expect(b.lines("select distinct n::text from " + mart(table))).To(ConsistOf("2.50"))
}

func TestExportWritesFiles(t *testing.T) {
	b := onKettle(t)
	b.inFiles("dw", v1alpha1.FilesConnection{Encoding: "latin1"})
	b.table("t", "select 'é' as s, '' as empty")
	b.reports["out"] = "select s, empty from t"
	output, err := b.runExport()
	b.Expect(err).NotTo(HaveOccurred(), output)
	b.Expect(os.ReadFile(filepath.Join(b.endpoint.Folder, "out.csv"))).To(BeEquivalentTo("s,empty\n\xe9,\"\"\n"))
	b.Expect(os.ReadDir(b.endpoint.Folder)).To(HaveLen(1))
}
