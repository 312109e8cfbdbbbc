package warehouse_test

import (
	"database/sql"
	"io"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/engine"
	"coal.dev/coal/internal/runner/warehouse"
)

func TestAnOpenFileKeepsItsRowsAndTheNewOneItsPermissions(t *testing.T) {
	f := newFolder(t)
	run, path := open(f.WithT, f, shop), filepath.Join(f.path, "sales.csv")
	run.load(target("sales"), "1")
	f.Expect(os.Chmod(path, 0o400)).To(Succeed())
	reader, err := os.Open(path)
	f.Expect(err).NotTo(HaveOccurred())

	run.load(target("sales"), "2")
	f.Expect(io.ReadAll(reader)).To(BeEquivalentTo("n\n1\n"))
	f.Expect(reader.Close()).To(Succeed())
	f.Expect(os.Stat(path)).To(HaveField("Mode()", os.FileMode(0o400)))
}

func TestCountsRecordsAndNotLines(t *testing.T) {
	f := newFolder(t)
	open(f.WithT, f, shop).load(target("notes", "n:text"), "\"two\nlines\"", "", `""`)
	f.Expect(f.read("notes.csv")).To(Equal("n\n\"two\nlines\"\n\n\"\"\n"))
}

func TestCountsParquetRows(t *testing.T) {
	f := newFolder(t)
	f.options = engine.Files{Format: engine.Parquet}
	run := open(f.WithT, f, shop)
	db, err := sql.Open("duckdb", "")
	f.Expect(err).NotTo(HaveOccurred())
	staging, err := run.Stage(t.Context(), target("sales"))
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(db.ExecContext(t.Context(), "copy (from range(3)) to ? (format parquet)", staging)).
		Error().NotTo(HaveOccurred())
	f.Expect(db.Close()).To(Succeed())

	f.Expect(run.publish(warehouse.Staged{Target: target("sales"), Rows: 4})).To(failing("sales", "but 3 arrived"))
	f.Expect(run.publish(warehouse.Staged{Target: target("sales"), Rows: 3})).To(BeEmpty())
	f.Expect(f.read("sales.parquet")).To(HavePrefix("PAR1"))
	f.Expect(run.publish(run.stage(target("sales"), "1"))).To(failing("sales", "count the staged rows"))
}

func TestStaysInsideItsFolder(t *testing.T) {
	f := newFolder(t)
	run := open(f.WithT, f, shop)
	f.Expect(os.Symlink("elsewhere", filepath.Join(f.path, "link.csv"))).To(Succeed())
	f.Expect(run.Stage(t.Context(), target("up/down"))).Error().To(
		MatchError(ContainSubstring("cannot be the name of a file")))
	f.Expect(run.Stage(t.Context(), target("link"))).Error().To(MatchError(ContainSubstring("not a regular file")))
}

func TestClearsTheFilesOfAKilledRun(t *testing.T) {
	f := newFolder(t)
	killed := open(f.WithT, f, shop)
	killed.stage(target("sales"), "1")
	// A copy has the staged file, and no process that holds its lock.
	after := newFolder(t)
	f.Expect(os.CopyFS(after.path, os.DirFS(f.path))).To(Succeed())
	f.Expect(after.stagingAreas()).To(HaveLen(1))
	open(f.WithT, after, shop)
	f.Expect(after.stagingAreas()).To(BeEmpty())
}
